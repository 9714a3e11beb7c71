"""Narrowing, what has changed, keywords and comparisons."""

import datetime
import math
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import open_results
from crawl_and_count.results.keyness import keywords
from crawl_and_count.settings.narrowing import Narrowing
from support.command import report_of
from support.community import COMMENTS, EVERY_EXTRACTOR, pages

SITE = "http://a.test/"


@pytest.mark.parametrize(
    ("options", "counts", "undated"),
    [
        (["--since", "2013", "--until", "2013"], {"Ann Lindqvist": 2, "Søren": 1}, 1),
        (["--until", "May 2013", "--author", "SØREN"], {"Søren": 1}, 1),
        (
            ["--since", "2013-06", "--author", "ann  lindqvist", "--author", "=Bobbin"],
            {"Ann Lindqvist": 1, "=Bobbin": 1},
            0,
        ),
    ],
)
def test_a_count_is_narrowed_and_says_so(cli, options, counts, undated):
    said = cli.count_files(SITE, pages(), *options)
    assert {name.title(): n for name, n in cli.counts().items()} == counts
    assert f"Left out: {undated} comment" in said
    assert len(cli.records()) == 6
    cli("report", SITE, "--out", cli.out)
    assert (cli.total(), "Narrowed to" in report_of(cli.out)) == (sum(counts.values()), True)


def test_every_extractor_is_narrowed(cli):
    cli.count_files(SITE, pages(), "--extract", EVERY_EXTRACTOR, "--author", "Søren", "--since", "2013")
    assert cli.counts("threads") == {"On rye": 1}
    assert cli.counts("replies") == cli.counts("mentions") == {"Ann Lindqvist": 1}
    assert cli.counts("words") == cli.counts("comment-words")
    assert "oven" in cli.counts("words") and "porridge" not in cli.counts("words")


@pytest.mark.parametrize(("merge_case", "expected"), [("true", 3), ("false", 1)])
def test_the_library_gives_the_comments_that_a_narrowed_count_took(cli, merge_case, expected):
    names = ["O’Brien", "O’Brien", "o'brien"]
    cli.write("sites/a.toml", f'seeds = "{SITE}"\nmerge_case = {merge_case}')
    cli.count_files("a", pages([(n, "t", name, "", None, "Hi") for n, name in enumerate(names)]), "--author", "o'brien")
    assert len(list(open_results(cli.out).comments())) == cli.total() == expected


def test_a_wrong_date_or_name_is_explained(cli):
    assert "Did you mean 'Søren'" in cli.count_files(SITE, pages(), "--author", "Soren")
    assert "--since: '04/06/2014'" in cli("count", SITE, "--out", cli.out, "--since", "04/06/2014", code=2)
    assert "Swap" in cli("count", SITE, "--out", cli.out, "--since", "2014", "--until", "2013-12", code=2)


@given(st.lists(st.dates(datetime.date(2012, 1, 1), datetime.date(2014, 12, 31)), min_size=3, max_size=3), st.data())
def test_both_ends_are_included(days, data):
    day, since, until = (each.isoformat() for each in days)
    since, until = (each[: data.draw(st.sampled_from([4, 7, 10]))] for each in (since, until))
    assert Narrowing(since, until).covers(f"{day}T10:00") == (day[: len(since)] >= since and day[: len(until)] <= until)


def test_a_date_that_is_too_vague_is_not_guessed():
    assert [Narrowing("2013-05").covers(time) for time in ("2013", "2014", "2012", "")] == [None, True, False, None]


def test_a_refresh_says_what_is_new_and_what_is_gone(cli, site):
    def serve(comments):
        site.pages = {f"/{name}": html for name, html in pages(comments).items()}
        site.pages["/"] = "".join(f'<a href="{path}">Post</a>' for path in site.pages)

    serve(COMMENTS)
    assert "last run" not in cli.crawl(site.url)
    assert "none is new, and none is gone" in cli.crawl(site.url, "--since", "2014")
    serve([*COMMENTS[:5], (9107, "rye", "Di", "2015-01-01", None, "New"), (9108, "rye", "Søren", "", None, "More")])
    said = cli.crawl(site.url)
    cli("count", site.url, "--out", cli.out, "--extract", "threads")
    cli("count", site.url, "--out", cli.out, "--since", "2013")
    cli("report", site.url, "--out", cli.out)
    for text in (said, report_of(cli.out)):
        assert "2 new comments, and 1 new person" in text
        assert all(part in text for part in ("New here: Di (1)", "On rye (2)", "Gone: 1 comment, most by Søren"))


def test_another_apostrophe_makes_no_new_person(cli):
    cli.count_files(SITE, pages([(1, "rye", "O’Brien", "2013-01-01", None, "Hi")]))
    assert "0 new people" in cli.count_files(SITE, pages([(2, "oats", "O'Brien", "2013-01-02", None, "Ho")]))


def test_a_name_that_is_now_ignored_has_not_gone(cli):
    cli.write("sites/a.toml", "")
    cli.count_files("a", pages(COMMENTS[:3]))
    cli.write("sites/a.toml", 'ignore = "Ann Lindqvist"')
    said = cli.count_files("a", {"oats.html": pages()["oats.html"]})
    assert "2 new comments" in said and "Gone" not in said
    cli.write("sites/a.toml", "")
    assert "new comments" not in cli("count", "a", "--out", cli.out)


def test_counts_whose_file_is_deleted_leave_the_report(cli):
    cli.count_files(SITE, pages(), "--extract", "comment-authors,mentions")
    (cli.out / "counts" / "mentions.jsonl").unlink()
    cli("report", SITE, "--out", cli.out)
    assert [each["name"] for each in cli.summary()["extractors"]] == ["comment-authors"]
    assert "add --out out" in cli("report", "out", code=2)


def test_an_xpath_that_searches_the_whole_page_is_pointed_out(cli):
    cli.write(
        "sites/a.toml",
        'extractors.who = { item = "li", key = "//cite" }\nextractors.on = { item = "li", key = "//title" }',
    )
    assert cli.count_files("a", pages()).count("To search within each item, write './/") == 1
    assert "takes a hit only if" in cli("count", "a", "--out", cli.out, "--author", "Søren", "--extract", "on")


def test_what_a_resumed_crawl_adds_is_not_called_new(cli):
    cli("demo", "--out", cli.out, "--max-pages", "5")
    said = cli("demo", "--out", cli.out)
    assert "which was unfinished" in said
    assert "New here" not in said


def test_a_narrowing_says_what_each_extractor_left_out(cli):
    cli.write("sites/a.toml", '[extractors.bold]\nitem = "b"')
    html = "<li id=comment-1><cite class=fn>Ann</cite><time>2013-05-05</time><p><b>One</b> <b>two</b>"
    said = cli.count_files("a", {"p.html": html}, "--extract", "comment-authors,bold", "--since=2013", "--until=2013")
    assert "written in 2013. Left out: 2 matches with no clear date." in said


def test_keyness_is_the_log_likelihood():
    (found,) = keywords(Counter(rye=30, the=70), Counter(rye=40, the=960), most=5)
    assert (found.word, found.uses_elsewhere) == ("rye", 10)
    assert found.keyness == pytest.approx(2 * (30 * math.log(30 / 4) + 10 * math.log(10 / 36)))


def test_keywords_set_a_person_or_a_year_apart(cli):
    said = [(n, "t", "Ann", "2013-01-01", None, "bread rye") for n in range(20)]
    said += [(n, "t", "Bob", "2014-01-01", None, "bread oats") for n in range(20, 40)]
    cli.count_files(SITE, pages(said))
    assert cli("keywords", SITE, "--out", cli.out, "--by", "year") == "2013: rye\n2014: oats\n"
    assert cli("keywords", SITE, "--out", cli.out, "--author", "bob").split()[-1] == "oats"


def test_sites_are_compared_by_name_or_folder(cli):
    cli.count_files(SITE, pages())
    cli.write(
        "other/p.html",
        pages([(1, "p", "SØREN", "2015-02-03", None, "Hi"), (2, "p", "<i>Cy", "", None, "Ho")])["p.html"],
    )
    cli("import", "http://b.test/", "other")
    said = cli("compare", cli.out, "http://b.test/", "--out", "both")
    assert all(text in said for text in ("a.test: 6 comments", "b.test: 2 comments", "On more than one site: 1"))
    page = report_of(cli.folder / "both")
    assert '"Søren",2,1' in page and "&lt;i&gt;Cy" in page and page.count("from 2012-12 to 2015-02") == 2
    cli("compare", cli.out, "http://b.test/", "--out", "both", "--pseudonyms")
    assert re.search(r'"Person \w+",2,1', page := report_of(cli.folder / "both")) and "søren" not in page.lower()
    assert f"{cli.out}: 'replies' has not" in cli("compare", cli.out, cli.out, "--extract", "replies", code=2)
    assert "would be replaced" in cli("compare", cli.out, "http://b.test/", "--out", cli.out, code=2)
    assert "has not been counted" in cli("compare", cli.out, "http://c.test/", "--out", "both", code=1)


def test_a_count_that_is_only_narrowed_anew_reads_no_page_and_gives_the_same(cli):
    extract = ("--extract", "threads,comment-words", "--out", cli.out)
    cli("demo", *extract)

    def counted():
        return [
            *map(cli.rows, ("comment-authors", "threads", "comment-words")),
            cli.summary()["extractors"],
            cli.records(),
        ]

    year = min(each["time"][:4] for each in cli.records() if "time" in each)
    said = cli("count", "demo", *extract, "--until", year, "--verbose")
    assert "Only the narrowing has changed" in said
    quick = counted()
    assert "Only the narrowing" not in cli("count", "demo", *extract, "--until", year, "--verbose")
    assert counted() == quick


def test_a_site_s_own_finder_of_authors_is_run_again_for_a_narrowing(cli):
    cli.write("sites/a.toml", '[extractors.comment-authors]\nitem = "p"\nkey = "b"\ndate = "i"')
    cli.count_files("a", {"p.html": "<p><b>Ann</b><i>2012-01-05</i><p><b>Bob</b><i>2014-01-05</i>"})
    cli("count", "a", "--out", cli.out, "--since", "2013")
    assert cli.counts() == {"Bob": 1}


def test_damaged_records_are_written_anew_for_a_narrowing(cli):
    cli.count_files(SITE, pages())
    records = cli.out / "records/comments.jsonl"
    records.write_bytes(records.read_bytes().replace(b'"author":', b'"author"', 1))
    cli("count", SITE, "--out", cli.out, "--author", "Søren")
    assert (cli.total(), len(cli.records())) == (2, 6)


def test_an_extractor_of_threads_gets_what_its_survey_has_learnt(cli):
    cli.write(
        "sites/a.py",
        """from crawl_and_count import Extractor, Hit, hookimpl

def label(thread, *, name: str = "default"):
    yield Hit(name)

@hookimpl
def register_extractors():
    return [Extractor("label", label, reads="threads", survey=lambda pages, urls, **_: {"name": "learnt"})]
""",
    )
    cli.count_files("a", pages())
    assert list(cli.counts("label")) == ["learnt"]


def test_a_secret_that_is_given_later_leaves_the_records_and_stays_out(cli):
    cli.write("sites/a.toml", f'seeds = "{SITE}"')
    cli.count_files("a", pages([(1, "t", "Ann", "2014-01-01", None, "Try k3y-9x7q2m")]))
    for secrets in ('secrets = { key = "k3y-9x7q2m" }', ""):
        cli.write("sites/a.toml", f'seeds = "{SITE}"\n{secrets}')
        cli("export", "a", "all.csv", "--out", cli.out)
        assert "Try hidden-key" in (cli.folder / "all.csv").read_text()
