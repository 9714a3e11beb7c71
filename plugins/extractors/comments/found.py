"""A comment together with its place in the page, and what the rules and the detector read alike."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, cast
from urllib.parse import quote

from msgspec import Struct

from crawl_and_count import Comment, Page

if TYPE_CHECKING:
    from turbohtml import Element, Node

PREVIEW = "[id*=preview i]:is([id*=comment i], [id*=live i]), .comment-preview"  # of what a reader is typing
_CUT = ("[...]", "[…]")
ELLIPSES = ("...", "…", *_CUT)
_CUT_BY_WORDPRESS = (*ELLIPSES, "….")
_PING_LABELS = ("Pingback", "Trackback")
_TO_AN_ARTICLE = re.compile(r"/(?:19|20)\d\d/\d|/\d{3,}\.html|[?&]p=\d").search  # by its date or its number
_PREFIX = string.ascii_letters + "-_"
_PLAIN_ANCHOR = re.compile(r"(?a)[\w-]+").fullmatch
_SCRIPTED_TIME = re.compile(r"new Date\((\d{9,10})\d{3}\)")  # for the reader's own time zone
_YEAR = re.compile(r"(?:19|20)\d\d[-/.]\d|\d(?:st|nd|rd|th)?[,./ ]+(?:\w+ )?(?:19|20)\d\d|\d[./]\d\d \d\d?:\d\d")


class Found(Struct):
    comment: Comment
    parts: Sequence[Element]  # one element, unless the markup puts none around a comment
    number: str = ""  # the site's own, by which its links name the comment
    depth: int | None = None  # where the markup states it
    when: str = ""  # its date, as written
    places: Places | None = None


class Places(Struct):
    """Where the general detector read a comment's fields. The survey makes selectors of them."""

    author: Element | None
    date: Element | None
    text: Element | None
    id: Element | None


def elements(nodes: Iterable[Node]) -> Iterator[Element]:
    from turbohtml import Element

    return (node for node in nodes if isinstance(node, Element))


def area_of(first: Element, last: Element) -> Element:
    """The least that holds these two and all between them."""
    around_last = set([*last.ancestors][:-1])  # the outermost is the document
    return cast("Element", next(filter(around_last.__contains__, first.ancestors), first))


def own_texts(element: Element) -> Iterator[str]:
    """The texts that stand in the element itself, and in none of its children."""
    from turbohtml import Text

    return (node.data for node in element if type(node) is Text)


def date_text(element: Element) -> str:
    """The most exact statement of a time that the element makes."""
    if stated := element.attr("datetime") or element.attr("content"):
        return stated if ":" in stated else f"{stated} {element.text}"
    if (title := element.attr("title") or element.attr("data-tippy-content")) and _YEAR.search(title):
        return title
    inner = element.select_one("time[datetime]:not([datetime='']), [content*=':'][content*='-']")
    if inner is not None:
        return date_text(inner)
    if "new Date(" in (text := element.text) and (scripted := _SCRIPTED_TIME.search(text)):
        return time_of_stamp(scripted[1])
    return text


def time_of_stamp(seconds: str) -> str:
    return f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%dT%H:%M:%SZ}"


def is_site_wide(number: str) -> bool:
    """In unknown markup, a short id may be no more than a place on the page."""
    return sum(map(str.isdigit, number)) >= 4


def number_in(written_id: str) -> str:
    number = written_id.lstrip(_PREFIX)
    return number if number.isdigit() else written_id


def site_id(written_id: str, number: str) -> str:
    """The same whichever rule finds the comment.

    A host's blog and its forum each number from 1. Blogs write `comment-12` or `c12`, and forums `post12` or `p12`.
    """
    is_blogs = "comment" in written_id or written_id == f"c{number}"
    return f"comment-{number}" if is_blogs else f"post-{number}"


def link_to(page: Page, anchor: str | None) -> str:
    if not anchor:
        return page.url
    return f"{page.url}#{anchor if _PLAIN_ANCHOR(anchor) else quote(anchor, safe=':/')}"


def links_to(page: Page, anchors: list[str]) -> list[str]:
    if all(anchors) and _PLAIN_ANCHOR("".join(anchors)):
        return [f"{page.url}#{anchor}" for anchor in anchors]
    return [link_to(page, anchor) for anchor in anchors]


def is_pingback(found: Found) -> bool:
    """Where no markup marks one, its byline does, or its text, which is an excerpt that is cut at both ends."""
    author, text = found.comment.author, found.comment.text
    is_excerpt = text.startswith(_CUT) and text.endswith(_CUT) and "\n" not in text
    is_named_so = author.startswith(_PING_LABELS) and author.split()[0].rstrip(":") in _PING_LABELS
    is_named_so |= " » " in author and any(cut in text for cut in _CUT)  # the title of another blog's page
    return is_excerpt or is_named_so or (text.endswith(_CUT_BY_WORDPRESS) and _has_trackback_title(found))


def _has_trackback_title(found: Found) -> bool:
    """WordPress prints its title in bold above the excerpt. It cuts the title too, or links to an article."""
    title, _, excerpt = found.comment.text.partition("\n")
    if not excerpt or "\n\n" in excerpt.lstrip():
        return False

    def holding(selector: str, text: str) -> list[Element]:
        return [each for part in found.parts for each in part.select(selector) if each.text.split() == text.split()]

    links = holding("a[href^=http]", found.comment.author) if holding("p > strong:first-child", title) else []
    is_cut = title.endswith(ELLIPSES) and excerpt.startswith("\n")
    return any(is_cut or _TO_AN_ARTICLE(link.attr("href") or "") for link in links)
