"""The elements of a page that are comments by a template."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from ..found import elements, number_in
from ..template import Template

if TYPE_CHECKING:
    from turbohtml import Element


class Item(Struct):
    element: Element
    number: str  # empty where it has none
    written_id: str


def find_items(matches: list[Element], template: Template) -> list[Item]:
    fits = template.id_pattern.fullmatch if template.id_pattern else None
    id_from, or_if, unless = template.id_from, template.or_if, template.unless
    items = []
    seen: set[str] = set()
    for item in matches:
        written = item.attr(id_from) or _id_elsewhere(item, template)
        if not fits:
            number = number_in(written or "")
        elif fitting := fits(written or ""):
            number = fitting[1]
        elif or_if and item.matches(or_if) and not _has_numbered_part(item, template):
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


def heading_of(item: Element, template: Template) -> Element | None:
    before = next(elements(item.previous_siblings), None) if template.heading else None
    return before if before and before.matches(template.heading or "") else None


def _has_numbered_part(item: Element, template: Template) -> bool:
    """Whether the id stands on an element inside, which is then an item itself."""
    inner = item.select_one(template.item)
    return bool(inner and inner.tag != item.tag and re.fullmatch(template.id_is or "", inner.attr("id") or ""))


def _id_elsewhere(item: Element, template: Template) -> str | None:
    inside = item.select_one(template.id) if template.id else None
    holder = heading_of(item, template) or inside or (item.closest(template.wrapper) if template.wrapper else None)
    return holder.attr(template.id_from) if holder else None


def is_own(element: Element, item: Element, items: set[Element]) -> bool:
    """A guest's or a deleted comment must not borrow the author or date of a reply nested in it."""
    for above in element.ancestors:
        if above in items:
            return item in (above, element)
    return True


def first_in(parts: Sequence[Element], selector: str) -> Element | None:
    if len(parts) == 1:
        return parts[0].select_one(selector)
    inside = (part if part.matches(selector) else part.select_one(selector) for part in parts)
    return next((element for element in inside if element is not None), None)


def first_in_each(parts: Sequence[Sequence[Element]], selector: str) -> list[Element | None]:
    return [each[0].select_one(selector) if len(each) == 1 else first_in(each, selector) for each in parts]
