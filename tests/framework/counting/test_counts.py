import datetime
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Comment, Extractor, Failure, Hit, Passage, Site
from crawl_and_count.counting import counter, table
from crawl_and_count.testing import count, rows
from support.web import comment, page

AWKWARD = st.text("a|,%0A\t\r\n:\\\x00\x85\u2028é😀 ", min_size=1, max_size=5) | st.text(min_size=1)
DATES = st.sampled_from([None, "2019", "2020-03", "2020-03-01", "2021-01-01"])


@given(st.lists(st.tuples(AWKWARD, st.sampled_from(["", "g|\t1"]), st.none() | AWKWARD), max_size=12))
def test_any_key_survives_and_an_identity_counts_once(found):
    extractor = Extractor("any", lambda _: [Hit(key, name, group) for key, group, name in found], keys="exact")
    expected = Counter(hit[:2] for hit in set(found) if hit[2])
    expected.update(hit[:2] for hit in found * 2 if not hit[2])
    result = rows(extractor, "<p>", "<p>")
    assert {(row.key, row.group): row.count for row in result} == expected
    assert [row.count for row in result] == sorted(expected.values(), reverse=True)


@given(st.lists(st.lists(st.tuples(AWKWARD, st.none() | AWKWARD, DATES), max_size=5), min_size=1, max_size=4))
def test_running_short_of_memory_changes_no_row(pages):
    def extract(page):
        return [Hit(key, identity, date=date, anchor="a") for key, identity, date in pages[int(page.body) // 2]]

    bodies = list(map(str, range(2 * len(pages))))
    roomy = rows(extract, *bodies)
    with pytest.MonkeyPatch.context() as patch:
        for module, limit in ((counter, "_MOST_HELD"), (table, "_MOST_HELD")):
            patch.setattr(module, limit, 2)
        assert rows(extract, *bodies) == roomy


def test_identities_that_differ_only_in_line_breaks_or_escapes_stay_apart(cli):
    identities = ["a", "a\ra", "a\na", "a%0Da", "a%250Da", "a\ta", "a\ud800", "a\ud801"]
    extractor = f"Extractor('own', lambda page: [Hit('key', each) for each in {identities!r}])"
    cli.write("sites/blog.py", f"{MISBEHAVES.rpartition('return')[0]}return [{extractor}]")
    cli.count_files("blog", {"a.html": page("Ann"), "b.html": page("Bob")})
    assert cli.counts("own") == {"key": len(identities)}


def test_weights_dates_and_the_example_link():
    def extract(_):
        yield Hit("a", identity="x", weight=5, date="2020-03-01", anchor="one two")
        yield Hit("a", identity=7, weight=2, date=datetime.date(2019, 1, 2))
        yield Hit("a", weight=-1, date="2021")

    (row,) = rows(extract, "<p>", "<p>")
    assert (row.count, row.first, row.last) == (5, "2019-01-02", "2021")
    assert row.url.startswith("https://example.com/1.html")


SPELLINGS = "".join(
    comment(name, number)
    for number, name in enumerate(["zoë", "Zoe\u0308", "Zoë", " ZOË\u200b\n", "Bob", "Robert", "Spam"])
)


def test_spellings_are_one_row_under_the_commonest():
    first = rows("comment-authors", SPELLINGS)[0]
    assert (first.key, first.count, first.spellings) == ("Zoë", 4, ["Zoë", "ZOË", "zoë"])


def test_a_site_can_keep_case_and_name_aliases_and_names_to_ignore():
    site = Site(name="a", aliases={"Robert": ["bob"]}, ignore=["SPAM"])
    assert count("comment-authors", SPELLINGS, site=site) == {"Zoë": 4, "Robert": 2}
    assert count("comment-authors", SPELLINGS, site=Site(name="a", merge_case=False))["Zoë"] == 2


MISBEHAVES = """
import os, sys
from crawl_and_count import Extractor, Hit, hookimpl

def extract(page):
    print("LongValueSum:own|count||Forged|1\\t99")
    os.write(1, b"stray\\n")
    yield Hit("partial" if b"Bad" in page.body else "fine")
    if b"Bad1" in page.body:
        raise KeyError("boom")
    if b"Bad2" in page.body:
        sys.exit(0)
    if b"Bad3" in page.body:
        yield "a plain string"

@hookimpl
def register_extractors():
    return [Extractor("own", extract)]
"""


def test_a_page_that_fails_is_named_and_printing_changes_no_count(cli):
    cli.write("sites/blog.py", MISBEHAVES)
    said = cli.count_files(
        "blog", {f"{name}.html": page(name) for name in ("Ann", "Bob", "Bad1", "Bad2", "Bad3")}, code=3
    )
    assert "Bad1.html: the extractor own failed: KeyError: 'boom' (blog.py, line 10)" in said
    assert cli.counts("own") == {"fine": 2}
    assert cli.summary()["failed"] == 3


def test_an_extractor_that_kills_its_process_fails_the_run(cli):
    cli.write("sites/blog.py", MISBEHAVES.replace("sys.exit(0)", "os._exit(0)"))
    assert "A worker died" in cli.count_files("blog", {"a.html": page("Bad2")}, code=1)


def test_a_regex_that_never_finishes_is_stopped_and_reported(cli):
    cli.write("sites/blog.toml", "[extractors.slow]\nregex = '<p>((a+)+)!'")
    said = cli.count_files("blog", {"quick.html": "<p>aa!", "slow.html": "<p>" + "a" * 80}, code=3)
    assert "slow.html: the extractor slow failed: stopped after 10 s" in said
    assert cli.counts("slow") == {"aa": 1}


def test_one_comment_under_two_spellings_counts_once():
    assert sum(count("comment-authors", comment("Bob", 7), comment("BOB", 7), comment("bob", 7)).values()) == 1


@pytest.mark.parametrize("date", ["2020-13-05", "2021-02-29", "0000-00-00", "0000"])
def test_a_date_that_cannot_be_leaves_its_hit_undated(date):
    assert [(row.count, row.first) for row in rows(lambda _: [Hit("a", date=date)], "<p>")] == [(1, "")]


def test_a_date_in_another_format_blames_the_extractor():
    with pytest.raises(Failure, match="must be YYYY-MM-DD"):
        count(lambda _: [Hit("a", date="5 March")], "<p>")


def test_a_hit_that_is_returned_bare_gets_advice():
    with pytest.raises(Failure, match="Use yield"):
        count(lambda _: Hit("a"), "<p>")


def test_counts_are_kept_by_key_and_month():
    dates = ["2013-05-01", "2013-05-30", "2014", None]
    (row,) = rows(lambda _: [Hit("a", f"id {date}", date=date) for date in dates], "<p>", "<p>")
    assert (row.count, row.months) == (4, {"2013-05": 2, "2014": 1})


def test_a_key_has_one_spelling_in_every_group_and_one_total(cli):
    cli.write("sites/blog.toml", "[extractors.own]\nitem = 'p'\nkey = 'b'\ngroup = 'i'")
    pairs = [("Glyn", "A"), ("Glyn", "a"), ("glyn", "B"), ("Paul", "C"), ("Paul", "C")]
    said = cli.count_files("blog", {"a.html": "".join(f"<p><b>{key}</b><i>{group}</i>" for key, group in pairs)})
    assert [(row["key"], row["group"], row["count"]) for row in cli.rows("own")] == [
        ("Glyn", "A", 2),
        ("Paul", "C", 2),
        ("Glyn", "B", 1),
    ]
    assert "  3  Glyn\n  2  Paul (group: C)\n" in said
    assert "own: 5 matches in 3 rows" in cli("try", "blog", "saved/a.html")


def test_an_extractor_over_comments_reads_each_once_and_takes_its_date():
    lengths = Extractor("lengths", lambda each: [Hit(each.author, weight=len(each.text.split()))], reads="comments")
    html = comment("Ann", 1, "One two three.").replace("<p>", "<time>2013-05-01</time><p>") + comment("Ann", 2, "Four.")
    (row,) = rows(lengths, html, html)
    assert (row.count, row.months, row.url) == (4, {"2013-05": 3}, "https://example.com/1.html#comment-1")


def test_a_hit_on_a_comment_cannot_have_an_identity_of_its_own():
    with pytest.raises(Failure, match="takes no identity"):
        count(Extractor("own", lambda each: [Hit("a", each.thread)], reads="comments"), comment("Ann"))


def test_an_extractor_over_pages_gets_their_comments():
    def extract(page):
        return [Hit(each.text, each.id) for each in page.comments if isinstance(each, Comment)]

    assert count(extract, comment("Ann", 1, "Hello"), comment("Ann", 1, "Hello")) == {"Hello": 1}


def test_a_passage_is_split_after_it_is_kept_once():
    split = []
    own = Extractor(
        "own", lambda _: [Passage("a b a", "same")], split=lambda each: split.append(1) or each.text.split()
    )
    assert (count(own, "<p>", "<p>"), split) == ({"a": 2, "b": 1}, [1])


FIRST_PASS_ALONE = """
import tempfile
from pathlib import Path
from crawl_and_count import hookimpl, map_pages
from crawl_and_count.streaming import aggregate

class Own:
    name, description, stream = "own", "", None

    def count(self, job, context):
        blocks = map_pages(job.site, job.extractors, job.pages(job.entries[:LAST]))
        return aggregate(blocks, Path(tempfile.gettempdir()))

@hookimpl
def register_executors():
    return [Own()]
"""


def test_an_executor_may_leave_the_second_pass_to_us_but_no_page_out(cli):
    cli.write("sites/blog.py", FIRST_PASS_ALONE.replace("LAST", "None"))
    cli.count_files("blog", {"a.html": page("Ann", "Bob"), "b.html": page("Ann")}, "--executor", "own")
    assert cli.counts() == {"Ann": 1, "Bob": 1}
    cli.write("sites/blog.py", FIRST_PASS_ALONE.replace("LAST", "1"))
    assert "read 1 of 2 pages" in cli("count", "blog", "--out", cli.out, "--executor", "own", code=1)
    cli.write("sites/blog.py", FIRST_PASS_ALONE.replace("[:LAST])", "), job.shortcut"))
    assert "must run `map_sheets`" in cli("count", "blog", "--out", cli.out, "--executor", "own", code=1)
