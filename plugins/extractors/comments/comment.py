"""Found comments, and the identities that make each count once."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct

from crawl_and_count import Hit, Page

from ..text import NOT_TEXT, digest, text_of

if TYPE_CHECKING:
    from turbohtml import Element, Node

_PREFIX = string.ascii_letters + "-_"
_YEAR = re.compile(r"(?:19|20)\d\d[-/.]\d|\d(?:st|nd|rd|th)?[,./ ]+(?:\w+ )?(?:19|20)\d\d")
_PASSING = re.compile(
    r"(?i)\b(?:\d+|an?) ?\w+ ago\b|\b(?:vor|il y a|hace) \d+ \w+|\b(?:just now|today|yesterday)\b"
    r"|\b\d+ (?:points?|likes?|votes?)\b|\b(?:posts|likes|thanks): ?[\d,.]+|\s"
)


class Comments(Struct):
    """Those of one page."""

    hits: list[Hit]
    parts: list[Sequence[Element]]  # for each hit one element, unless the markup puts none around a comment
    note: str = ""

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[tuple[Hit, Sequence[Element]]]:
        return zip(self.hits, self.parts, strict=True)


def elements(nodes: Iterable[Node]) -> Iterator[Element]:
    from turbohtml import Element

    return (node for node in nodes if isinstance(node, Element))


def date_text(element: Element) -> str:
    """The most exact statement of a date that the element makes."""
    if stated := element.attr("datetime") or element.attr("content"):
        return stated
    if (title := element.attr("title")) and _YEAR.search(title):
        return title
    inner = element.select_one("time[datetime]")
    return (inner and inner.attr("datetime")) or element.text


def is_site_wide(number: str) -> bool:
    """In unknown markup, a short id may be no more than a place on the page."""
    return sum(map(str.isdigit, number)) >= 4


def number_in(written_id: str) -> str:
    number = written_id.lstrip(_PREFIX)
    return number if number.isdigit() else written_id


def site_scopes(page: Page, written_ids: Iterable[str | None]) -> list[str]:
    """For each id the start of an identity that is unique on its host, the same whichever rule finds the comment.

    A host's blog and its forum each number from 1. Blogs write `comment-12`, and forums `post12` or `elComment_12`.
    """
    blog, forum = _scopes_of(page.host)
    return [blog if written and "comment" in written else forum for written in written_ids]


@lru_cache(maxsize=100)
def _scopes_of(host: str) -> tuple[str, str]:
    return digest(f"{host} blog")[:8], digest(f"{host} forum")[:8]


def thread_scope(page: Page) -> str:
    return digest(page.thread)


def words_digest(text: str) -> str:
    """The same for every copy of a comment, whenever it was fetched."""
    return digest(_PASSING.sub("", text))


def identify_by_content(page: Page, comments: Comments) -> Comments:
    """Give those without an identity one made of their thread and their words."""
    if all(map(attrgetter("identity"), comments.hits)):
        return comments
    skipped = {*page.dom.select(f"{NOT_TEXT}, form"), *chain(*comments.parts)}
    seen = Counter[str]()
    for hit, parts in comments:
        if not hit.identity:
            words = words_digest("".join(text_of(part, skipped) for part in parts))
            seen[words] += 1
            hit.identity = digest(f"{page.thread} {seen[words]} {words}")
    return comments
