"""Reads the figures that a site states: "12 comments", "Replies: 3"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from crawl_and_count import Page, normalise_url, without_paging
from crawl_and_count.extraction import Figure
from crawl_and_count.web import any_word, digest, first_page_of

from .embeds import remedy_for
from .found import Found

if TYPE_CHECKING:
    from turbohtml import Element

NOUN = re.compile(any_word("comments", "posts"))
STATED_IN_MARKUP = "[itemprop=commentCount]"
_NUMBER = r"(?<![\w#.,:/-])(?:\d{1,3}(?:[,. ]\d{3})+|\d{1,7})(?![\d]|[.,:/-]\d)"
_FIGURE = re.compile(
    rf"""(?x) (?<![Pp]age[ ])(?<![Pp]age[ ]\d[ ]of[ ])(?P<before>{_NUMBER}|^{any_word("one", "no")}(?=\s))
        \s?(?P<noun>{NOUN.pattern})(?![^\W\d])
      | (?<![^\W\d])(?P<label>{NOUN.pattern})(?:\s?[:：(\[（]\s?|\s(?=\d{{1,3}}$))
        (?P<after>{_NUMBER})(?!\s[^\W\d]+\b(?!\s?:))"""
)
_WITH_OPENER = re.compile(any_word("posts"))
_NONE = re.compile(any_word("no"))
_MORE = re.compile(any_word("more"))
_CUT = re.compile(r"\[(?:\.\.\.|…|&#8230;|&hellip;)\]".encode())
_LONGEST_TEXT = 300
_PINGS = ".pingback, .trackback, .pings > li, .pinglist > li, .trackbacklist > li, #trackbacks li, .comment.deleted"


class Stated(Struct, frozen=True):
    count: int
    counts_opener: bool
    elsewhere: str  # the URL of the thread, unless that is this page's


def read_figure(element: Element, page: Page, may_be_listed: bool = False) -> Stated | None:
    if element.matches(STATED_IN_MARKUP):
        figure = _figure_in(f"{element.attr('content') or element.text.strip()} comments")
    else:
        figure = _figure_in(text) if len(text := element.text) < 10 * _LONGEST_TEXT else None
    if not figure:
        return None
    link = element.closest("a[href]") or element.select_one("a[href*='#']")
    if not link and may_be_listed and (row := element.closest("li, tr, article")):
        links = row.select("a[href]") if row.tag != "article" else []
        link = row.select_one(":is(h1, h2, h3) a[href]") or max(links, key=lambda link: len(link.text), default=None)
    target = link and not (href := link.attr("href") or "").startswith("#") and page.resolve(href)
    url = first_page_of(normalise_url(target)) if target and target.startswith("http") else ""
    is_own = not url or _place(url) in (_place(page.url), _place(page.thread_url))
    return Stated(*figure, "" if is_own else url)


def _place(url: str) -> str:
    return without_paging(url).partition("/")[2].removesuffix("index.html").rstrip("/")


@lru_cache(maxsize=5000)
def _figure_in(text: str) -> tuple[int, bool] | None:
    text = " ".join(text.split())
    if len(text) > _LONGEST_TEXT or not (found := _FIGURE.search(text)):
        return None
    number = found["before"] or found["after"]
    digits = re.sub(r"\D", "", number)
    count = int(digits) if digits else int(not _NONE.fullmatch(number))
    return count, bool(_WITH_OPENER.fullmatch(found["noun"] or found["label"]))


def tells_of_replies(text: str, least: int) -> bool:
    return (figure := _figure_in(text)) is not None and figure[0] >= least and not figure[1]


def stated_by(selector: str, page: Page, found: Sequence[Found]) -> list[Stated]:
    """What stands in a comment counts its replies, or its author's posts."""
    parts = {part for each in found for part in each.parts} if (stating := page.select(selector)) else set()
    outside = [each for each in stating if parts.isdisjoint((each, *each.ancestors))]
    return [stated for each in outside if (stated := read_figure(each, page, not found))]


def own_figure(stated: list[Stated]) -> Stated | None:
    own = {each for each in stated if not each.elsewhere}
    return own.pop() if len(own) == 1 else None


def pings_on(page: Page) -> int:
    """Pingbacks and deleted comments, which a figure may include."""
    cuts = len(_CUT.findall(page.body))
    return max(len(page.select(_PINGS)), cuts // 2)


def figures_on(page: Page, selectors: list[str], found: Sequence[Found], service: str | None) -> Iterator[Figure]:
    own = None
    for selector in selectors:
        stated = stated_by(selector, page, found)
        own = own or own_figure(stated)
        for each in (each for each in stated if each.elsewhere):
            yield Figure(each.elsewhere, each.count, counts_opener=each.counts_opener, is_listed=True)
    if own and (found or not own.counts_opener):
        thread = found[0].comment.thread if found else page.thread_url
        figure = Figure(thread, own.count, len(found), counts_opener=own.counts_opener)
        if own.count > len(found):
            figure.others, figure.cause = pings_on(page), _cause(page, bool(found), service)
            figure.part = digest(text) if (text := "".join(each.text for each in page.select(_PINGS))) else ""
        yield figure


def _cause(page: Page, has_comments: bool, service: str | None) -> str:
    remedy = remedy_for(service or "")
    if service:
        return f"a script ({service}) loads them. {remedy}"
    controls = page.dom.select("a, button, [role=button], [class*=more], input[type=button], input[type=submit]")
    links = ((page.resolve(each.attr("href") or "") or "").partition("#")[0] for each in controls if has_comments)
    if any(
        url not in (first_page_of(url), page.url) and ("comment-page-" in url or _place(url) == _place(page.url))
        for url in links
    ):
        return (
            "they are on other pages of their threads, which are not stored. Crawl without a limit or filter on those"
        )
    if any(len(text := each.attr("value") or each.text) < 100 and _MORE.search(text) for each in controls):
        return f'a "Load more" button fetches them by script. {remedy}'
    return (
        "" if has_comments else "their markup is not recognised, or a script loads them. Give a template in a site file"
    )
