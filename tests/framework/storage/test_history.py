import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Archive, Catalog, Page, Site
from crawl_and_count.plugins.extractors.comments import find_comments
from crawl_and_count.storage.reading import read_pages
from support.command import wait_until
from support.web import article, page

SITE = Site(name="blog", seeds=["http://b.test/"])
REPLIES = st.sampled_from(["<p>Please log in", "<h1>Database error</h1>", "gone", "accept", "reopen"]) | st.lists(
    st.sampled_from(["Ann", "Bob", "Cy", "Di"]), unique=True
)


def opened(location):
    archive = Archive(Catalog.installed().open_store(str(location)), SITE)
    archive.find_comments = find_comments
    return archive


@given(st.lists(st.tuples(st.integers(1, 2), REPLIES), max_size=12))
def test_every_comment_that_was_ever_stored_can_still_be_read(tmp_path_factory, replies):
    folder = tmp_path_factory.mktemp("store")
    archive, ever = opened(folder), set()

    def readable(pattern):
        return {
            each.text for file in folder.glob(pattern) for each in find_comments(Page("file:///", file.read_bytes()))
        }

    for number, reply in replies:
        url = f"http://b.test/{number}"
        if reply == "accept":
            archive.accepts_losses = True
            archive.drop_held()
        elif reply == "reopen":
            archive = opened(folder)
        elif reply != "gone":
            archive.add(url, (reply if isinstance(reply, str) else article(number, reply)).encode())
        elif entry := archive.stored(archive.guid_for(url)):
            archive.remove(entry)
        archive.save()
        ever |= readable("pages/*")
        assert readable("*/*.html") == ever
        assert {f"pages/{file.name}" for file in folder.glob("pages/*")} == {
            each.file for each in archive.entries.values()
        }


def test_a_capture_in_the_history_has_its_url_and_charset_beside_it(tmp_path):
    archive = opened(tmp_path)
    for names in (["Ann", "Bob"], ["Ann"]):
        archive.add("http://b.test/1", article(1, names).encode(), charset="koi8-r")
    (about,) = (json.loads(file.read_bytes()) for file in tmp_path.glob("history/*.json"))
    assert (about["url"], about["charset"]) == ("http://b.test/1", "koi8-r")


@pytest.fixture(params=["disk", "s3"])
def location(request, tmp_path, monkeypatch):
    if request.param == "disk":
        return tmp_path / "store"
    monkeypatch.setenv("AWS_ENDPOINT_URL", request.getfixturevalue("s3_server"))
    return request.getfixturevalue("bucket").url


@pytest.mark.parametrize("import_writes_first", [False, True])
@pytest.mark.parametrize("import_saves_first", [False, True])
def test_a_crawl_and_an_import_of_one_url_at_once_are_both_kept(location, import_writes_first, import_saves_first):
    writers = [(opened(location), "Ann", False), (opened(location), "Bob", True)]
    for archive, name, imported in writers[:: -1 if import_writes_first else 1]:
        archive.add("http://b.test/", page(name).encode(), imported=imported)
    for archive, _, _ in writers[:: -1 if import_saves_first else 1]:
        archive.save()
    final = opened(location)
    stored = {each.body.decode(): each.imported for each in read_pages(final.store, final.entries.values())}
    assert stored == {page("Ann"): False, page("Bob"): True}
    assert all(map(final.is_intact, final.entries.values()))


def test_an_import_during_a_crawl_into_one_s3_prefix_is_not_dropped(cli, site, bucket):
    expected, imported = site.blog(5), threading.Event()
    last = site.pages["/4"]
    site.pages["/4"] = lambda _: imported.wait(60) and last
    crawl = cli.start(site.url, "--out", cli.out, "--delay", "0", "--store", bucket.url)
    wait_until(lambda: "manifest.jsonl" in bucket.names())
    cli("import", site.url, cli.write("old.html", page("Old")), "--out", "other", "--store", bucket.url)
    imported.set()
    assert "every page in scope" in cli.finish(crawl)
    assert cli.counts() == expected | {"Old": 1}
