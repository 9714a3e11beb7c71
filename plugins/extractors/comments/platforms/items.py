"""A platform's rule, and the elements of a page that are comments by it."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from ..found import elements, number_in

if TYPE_CHECKING:
    from turbohtml import Element


class Platform(Struct, frozen=True, dict=True, forbid_unknown_fields=True):
    """platforms.toml explains the fields."""

    item: str
    author: list[str]
    date: list[str]
    text: str | None = None
    topic: str | None = None
    indent: str | None = None
    paragraphs: bool = False
    forum: bool = False
    opener: str | None = None
    id: str | None = None
    heading: str | None = None
    id_from: str = "id"
    id_is: str | None = None
    or_if: str | None = None
    ids: Literal["site", "thread", "unsure"] = "site"
    siblings: bool = False
    unless: str | None = None

    @cached_property
    def id_pattern(self) -> re.Pattern[str] | None:
        return re.compile(self.id_is) if self.id_is else None

    @cached_property
    def any_date(self) -> str:
        return ", ".join(self.date)


class Item(Struct):
    element: Element
    number: str  # empty where it has none
    written_id: str


def find_items(matches: list[Element], platform: Platform) -> list[Item]:
    fits = platform.id_pattern.fullmatch if platform.id_pattern else None
    id_from, or_if, unless = platform.id_from, platform.or_if, platform.unless
    items = []
    seen: set[str] = set()
    for item in matches:
        written = item.attr(id_from) or _id_elsewhere(item, platform)
        if not fits:
            number = number_in(written or "")
        elif fitting := fits(written or ""):
            number = fitting[1]
        elif or_if and item.matches(or_if) and not _has_numbered_part(item, platform):
            number = ""
        else:
            continue
        if number and number in seen:  # a wrapper inside the comment, or a second copy of it
            continue
        seen.add(number)
        if unless and not (or_if and item.matches(or_if)) and re.search(unless, item.text):
            continue
        items.append(Item(item, number, written or ""))
    return items


def heading_of(item: Element, platform: Platform) -> Element | None:
    before = next(elements(item.previous_siblings), None) if platform.heading else None
    return before if before and before.matches(platform.heading or "") else None


def _has_numbered_part(item: Element, platform: Platform) -> bool:
    """Whether the id stands on an element inside, which is then an item itself."""
    inner = item.select_one(platform.item)
    return bool(inner and inner.tag != item.tag and re.fullmatch(platform.id_is or "", inner.attr("id") or ""))


def _id_elsewhere(item: Element, platform: Platform) -> str | None:
    holder = heading_of(item, platform) or (item.select_one(platform.id) if platform.id else None)
    return holder.attr(platform.id_from) if holder else None
