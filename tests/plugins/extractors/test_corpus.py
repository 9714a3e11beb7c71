"""Real pages with known, model-labelled answers."""

import json
from collections import Counter

import pytest

from crawl_and_count import Site
from crawl_and_count.testing import count
from support import needs

TRUTH = needs.shared_json("corpus/pages/truth.json", {})
GENERAL_ALONE = Site(name="test", options={"comment-authors": {"platforms": False}})


def found(name, site=None):
    return needs.folded(count("comment-authors", needs.shared(f"corpus/pages/{name}"), site=site))


@pytest.mark.parametrize("name", TRUTH)
def test_a_page_is_exact(name):
    assert found(name) == needs.folded(TRUTH[name]["authors"])


def test_the_general_detector_alone_is_good_and_silent_on_traps():
    needs.shared("corpus/pages")
    scores = []
    for name, truth in TRUTH.items():
        got, wanted = set(found(name, GENERAL_ALONE).items()), set(needs.folded(truth["authors"]).items())
        assert wanted or not got, name
        scores += [2 * len(got & wanted) / (len(got) + len(wanted))] if wanted else []
    assert sum(scores) / len(scores) >= 0.9


@pytest.mark.parametrize("name", ["legendofrandom", "legendofrandom_forum", "openenergymonitor"])
def test_an_imported_site_is_exact(cli, corpus_site, name):
    truth = json.loads(needs.shared(f"corpus/sites/{name}.truth.json").read_bytes())
    if name == "openenergymonitor":
        openers = json.loads(needs.shared(f"corpus/sites/{name}.openers.json").read_bytes())
        truth = {"authors": Counter(truth["authors"]) + Counter(openers["authors"]), "comments": 42_660}
    cli("import", "http://archive.test/", corpus_site(name), "--out", cli.out)
    cli("count", "http://archive.test/", "--out", cli.out)
    assert needs.folded(cli.counts()) == needs.folded(truth["authors"])
    assert cli.summary()["extractors"][0]["total"] == len({each["id"] for each in cli.records()}) == truth["comments"]
