"""Reads the author, date and identity of each item that a platform's rule has found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress, islice, repeat, takewhile
from typing import TYPE_CHECKING

from crawl_and_count import Hit, Page, read_dates

from ..comment import (
    Comments,
    date_text,
    elements,
    identify_by_content,
    is_site_wide,
    site_scopes,
    thread_scope,
    words_digest,
)
from ..names import name_in
from .items import Items, Platform, heading_of

if TYPE_CHECKING:
    from turbohtml import Element


def read_items(page: Page, rule: str, platform: Platform, items: Items) -> Comments:
    bylines, names = _authors(page, items.elements, platform.author)
    parts: list[Sequence[Element]] = (
        [(item, *_rest(item)) for item in items.elements] if platform.siblings else [*zip(items.elements)]
    )
    dates = _dates(page, [each[-1] for each in parts] if platform.siblings else items.elements, platform)
    if not any(dates):  # some themes print the date with the name
        dates = read_dates([byline.text if byline else "" for byline in bylines])
    anchors = items.written_ids if platform.id_from in ("id", "name") else [None] * len(names)
    identities = _identities(page, platform, items)
    hits = list(map(Hit, names, identities, repeat(""), dates, repeat(1), anchors, repeat(rule)))
    if not all(names):
        hits, parts = list(compress(hits, names)), list(compress(parts, names))
    return Comments(hits, parts) if all(identities) else identify_by_content(page, Comments(hits, parts))


def _authors(page: Page, items: list[Element], selectors: list[str]) -> tuple[list[Element | None], list[str]]:
    """Each item's byline, and the name in it or an empty string."""
    # Judged on the whole page once, to spare every item the selectors that this theme does not use.
    while len(selectors) > 1 and ":scope" not in (best := selectors[0]):
        if items[0].select_one(best) or page.dom.select_one(best):
            break
        selectors = selectors[1:]
    best = selectors[0]
    bylines = [item.select_one(best) for item in items]
    names = ["" if byline is None else name_in(byline) for byline in bylines]
    if not all(names) or len(set(bylines)) < len(bylines):
        members, takers = set(items), Counter(bylines)
        for place, item in enumerate(items):
            if not names[place] or takers[bylines[place]] > 1:
                bylines[place], names[place] = _own_author(item, selectors, members)
    return bylines, names


def _own_author(item: Element, selectors: list[str], items: set[Element]) -> tuple[Element | None, str]:
    for selector in selectors:
        byline = item if selector == ":scope" else item.select_one(selector)
        if byline and _is_own(byline, item, items) and (name := name_in(byline)):
            return byline, name
    return None, ""


def _is_own(element: Element, item: Element, items: set[Element]) -> bool:
    """A guest's or a deleted comment must not borrow the author or date of a reply nested in it."""
    for above in element.ancestors:
        if above in items:
            return item in (above, element)
    return True


def _rest(item: Element) -> Iterator[Element]:
    return islice(takewhile(lambda sibling: sibling.tag != item.tag, elements(item.next_siblings)), 4)


def _dates(page: Page, items: list[Element], platform: Platform) -> list[str | None]:
    """One template printed them all, so the rest are first read in the way that suits the first."""
    if first := items[0].select_one(platform.any_date):
        selector = next(filter(first.matches, platform.date))
        found = [when for item in items if (when := item.select_one(selector)) is not None]
        is_plain = date_text(first) == first.text and not next(page.dom.iter_elements("time"), None)
        texts = [when.text for when in found] if is_plain else list(map(date_text, found))
        if len(set(found)) == len(items) and all(dates := read_dates(texts)):
            return dates
    members = set(items)
    return read_dates([_own_date(item, platform, members) for item in items])


def _own_date(item: Element, platform: Platform, items: set[Element]) -> str:
    when = item.select_one(platform.any_date)
    if not (when and _is_own(when, item, items)):
        heading = heading_of(item, platform)
        when = heading and heading.select_one(platform.any_date)
    return date_text(when) if when else ""


def _identities(page: Page, platform: Platform, items: Items) -> list[str | None]:
    """None where the number is missing, or may be no more than a place in its thread."""
    numbers = items.numbers
    scopes = [thread_scope(page)] * len(numbers) if platform.ids == "thread" else site_scopes(page, items.written_ids)
    identities = [scope + number if number else None for scope, number in zip(scopes, numbers, strict=True)]
    if platform.ids == "unsure":
        return [each if is_site_wide(number) else None for each, number in zip(identities, numbers, strict=True)]
    if platform.proof and min(map(len, numbers)) < 4 and platform.proof.encode() not in page.body:
        for place, (item, number) in enumerate(zip(items.elements, numbers, strict=True)):
            if 0 < len(number) < 4:
                identities[place] = f"{identities[place]} {words_digest((item.select_one('p') or item).text)}"
    return identities
