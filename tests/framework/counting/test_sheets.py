"""The local executor shuffles only the comments that have copies. Its results must be those of the plain way."""

import random

import msgspec
import pytest

from crawl_and_count import Page, load_site
from crawl_and_count.counting import comment_file, sheets
from crawl_and_count.streaming.sorting import SortedRuns
from crawl_and_count.testing import comments, rows

NAMES = ["Ann", "ann", "Bob", "Bobby", "Spam", "Zoe\u0308", "Cy, | 100%"]
SITE = 'seeds = ["http://a.test/"]\nignore = ["Spam"]\n[aliases]\nBob = ["Bobby"]'


def random_pages(pick):
    """Some ids are a page's own, some recur as copies, some recur for other comments, and some are missing."""

    def item(number):
        own = random.Random(number)
        written = f' id="comment-{number % 1000}"' if number % 7 else ""
        when = f"<time>2013-0{own.randint(1, 3)}-05 10:1{own.randint(0, 1)}</time>" * bool(number % 5)
        return f'<li class="comment"{written}><cite class="fn">{own.choice(NAMES)}</cite>{when}<p>No. {number}</p></li>'

    pages = {}
    for place in range(30):
        thread = pick.randrange(20)
        numbers = [thread * 40 + each + 1000 * (pick.random() < 0.05) for each in pick.sample(range(40), 6)]
        link = f'<link rel="canonical" href="/t/{thread}">' * bool(thread % 3)
        pages[f"{place}.html"] = f"<meta charset=utf-8><title>T{thread}</title>{link}{''.join(map(item, numbers))}"
    return pages


@pytest.mark.parametrize("seed", range(3))
def test_records_and_rows_are_those_of_the_plain_way(cli, seed):
    pages, site = random_pages(random.Random(seed)), cli.write("site.toml", SITE)
    cli.count_files(site, pages, "--extract", "comment-authors", "--extract", "comment-words")
    fetched = {entry["url"]: entry["fetched"] for entry in cli.manifest()}
    given = [
        Page(url := f"http://a.test/{name}", html.encode(), None, fetched[url], True) for name, html in pages.items()
    ]
    assert len(cli.records()) > 100
    assert cli.records() == msgspec.to_builtins(comments(*given, site=load_site(site)))
    for name in ("comment-authors", "comment-words"):
        assert cli.rows(name) == msgspec.to_builtins(rows(name, *given, site=load_site(site)))


def test_repeated_identities_are_found_across_blocks_and_given_up_when_too_many(tmp_path, monkeypatch):
    def repeated():
        runs = SortedRuns(tmp_path / "runs")
        runs.extend([b'"%05d"\n' % number for number in (*range(5000), 1999, 4000)])
        return sheets._repeated(runs)

    assert repeated() == {"01999", "04000"}
    monkeypatch.setattr(sheets, "_MOST_COPIED", 1)
    assert repeated() is None


def test_a_thread_that_is_too_long_for_memory_has_the_same_order(tmp_path, monkeypatch):
    (tmp_path / "site.toml").write_text(SITE)
    site = load_site(tmp_path / "site.toml")
    pages = [Page(f"http://a.test/{name}", html.encode()) for name, html in random_pages(random.Random(1)).items()]
    in_memory = comments(*pages, site=site)
    monkeypatch.setattr(comment_file, "_LARGEST_IN_MEMORY", 0)
    assert comments(*pages, site=site) == in_memory
