"""Reads comments by the rules in platforms.toml."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import islice, takewhile
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from crawl_and_count import Hit, Page, read_dates

from .comment import (
    Comment,
    date_text,
    elements,
    identify_by_content,
    is_site_wide,
    site_scope,
    thread_scope,
    words_digest,
)
from .names import name_in

if TYPE_CHECKING:
    from turbohtml import Element

_PREFIX = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"


class Platform(Struct, frozen=True, forbid_unknown_fields=True):
    item: str
    author: list[str]
    date: str
    id: str | None = None
    heading: str | None = None
    id_from: str = "id"
    id_is: str | None = None
    or_if: str | None = None
    ids: Literal["site", "thread", "unsure"] = "site"
    siblings: bool = False
    proof: str | None = None
    unless: str | None = None


@cache
def platforms() -> dict[str, Platform]:
    return msgspec.toml.decode((files(__package__) / "platforms.toml").read_bytes(), type=dict[str, Platform])


def read_platforms(page: Page) -> tuple[list[Comment], bool]:
    """The comments, and whether a rule accounted for most of its items."""
    best: list[Comment] = []
    for name, platform in platforms().items():
        if items := list(_items(page, platform)):
            comments = _comments(page, name, platform, items)
            if len(comments) * 3 >= len(items) * 2:
                return comments, True
            best = max(best, comments, key=len)
    return best, False


def _items(page: Page, platform: Platform) -> Iterator[tuple[Element, str, str | None]]:
    """Each comment's element, its id, and the anchor to link to."""
    fits = re.compile(platform.id_is).fullmatch if platform.id_is else None
    id_from, or_if, unless = platform.id_from, platform.or_if, platform.unless
    is_anchor = id_from in ("id", "name")
    seen: set[str] = set()
    for item in page.dom.select(platform.item):
        written = item.attr(id_from) or _id_elsewhere(item, platform)
        if fits and (found := fits(written or "")):
            number = found[1]
        elif not fits:
            number = written.lstrip(_PREFIX) if written else ""
            number = number if number.isdigit() else written or ""
        elif or_if and item.matches(or_if) and not _has_numbered_part(item, platform):
            number = ""
        else:
            continue
        if number in seen:  # a wrapper inside the comment, or a second copy of it
            continue
        if number:
            seen.add(number)
        if unless and not (or_if and item.matches(or_if)) and re.search(unless, item.text):
            continue
        yield item, number, written if is_anchor else None


def _has_numbered_part(item: Element, platform: Platform) -> bool:
    """Whether the id stands on an element inside, which is then an item itself."""
    inner = item.select_one(platform.item)
    return bool(inner and inner.tag != item.tag and re.fullmatch(platform.id_is or "", inner.attr("id") or ""))


def _heading(item: Element, platform: Platform) -> Element | None:
    before = next(elements(item.previous_siblings), None) if platform.heading else None
    return before if before and before.matches(platform.heading or "") else None


def _id_elsewhere(item: Element, platform: Platform) -> str | None:
    holder = _heading(item, platform) or (item.select_one(platform.id) if platform.id else None)
    return holder.attr(platform.id_from) if holder else None


def _comments(page: Page, name: str, platform: Platform, items: list[tuple[Element, str, str | None]]) -> list[Comment]:
    scope = thread_scope(page) if platform.ids == "thread" else site_scope(page, name)
    selectors = platform.author
    # Judged on the whole list once, to spare every item the selectors that this theme does not use.
    while len(selectors) > 1 and ":scope" not in selectors[0] and not page.dom.select_one(selectors[0]):
        selectors = selectors[1:]
    members = {item for item, _, _ in items}
    are_nested = len({item.parent for item in members}) > 1
    date_selector, has_siblings, is_unsure = platform.date, platform.siblings, platform.ids == "unsure"
    comments, dates, bylines = [], [], []
    for item, number, anchor in items:
        for selector in selectors:
            byline = item if selector == ":scope" else item.select_one(selector)
            if byline and (not are_nested or _is_own(byline, item, members)) and (author := name_in(byline)):
                break
        else:
            continue
        identity = scope + number if number else None
        if identity and (is_unsure or len(number) < 4):
            identity = _doubted(identity, number, item, page, platform)
        parts = [item, *_rest(item)] if has_siblings else (item,)
        comments.append(Comment(Hit(author, identity, "", None, 1, anchor, name), parts))
        when = parts[-1].select_one(date_selector) or _date_in_heading(item, platform)
        dates.append(date_text(when) if when else "")
        bylines.append(byline)
    found = read_dates(dates)
    if not any(found):  # some themes print the date with the name
        found = read_dates([byline.text for byline in bylines])
    for comment, date in zip(comments, found, strict=True):
        comment.hit.date = date
    identify_by_content(page, comments)
    return comments


def _doubted(identity: str, number: str, item: Element, page: Page, platform: Platform) -> str | None:
    """The identity for an id that may be no more than a place in its thread."""
    if platform.ids == "unsure":
        return identity if is_site_wide(number) else None
    if platform.proof and platform.proof.encode() not in page.body:
        return f"{identity} {words_digest((item.select_one('p') or item).text)}"
    return identity


def _is_own(element: Element, item: Element, items: set[Element]) -> bool:
    """A guest's or a deleted comment must not borrow the author of a reply nested in it."""
    for above in element.ancestors:
        if above in items:
            return item in (above, element)
    return True


def _rest(item: Element) -> Iterator[Element]:
    return islice(takewhile(lambda sibling: sibling.tag != item.tag, elements(item.next_siblings)), 4)


def _date_in_heading(item: Element, platform: Platform) -> Element | None:
    heading = _heading(item, platform)
    return heading and heading.select_one(platform.date)
