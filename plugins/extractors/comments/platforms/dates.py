"""Reads the date of each item that a template has found."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from crawl_and_count import Page
from crawl_and_count.web import DateOrder, any_word, read_times, tells_time

from ..found import date_text, own_texts, time_of_stamp
from ..names import LONGEST_BYLINE
from ..template import Template
from .items import first_in, first_in_each, heading_of, is_own

if TYPE_CHECKING:
    from turbohtml import Element

_CALLED_A_DATE = (
    ":is([class*=date i], [class*=time i])"
    ":not(:is(p, aside, blockquote) *, [class*=join i], [class*=reg i], [class*=update i], [class*=last i])"
)
_OTHER_DATE = re.compile(rf"\b{any_word('other_date')}\b")
_MILLISECONDS = re.compile(r"showComment=(\d{9,10})\d{3}\b")


def dates_of(
    page: Page,
    parts: Sequence[Sequence[Element]],
    bylines: list[Element | None],
    template: Template,
    order: DateOrder | None,
) -> tuple[list[str], list[str | None]]:
    """Give them as they are written, and in ISO 8601."""
    read = partial(read_times, order=order, language=page.language)
    if (whens := _as_the_first(parts, template)) and all(times := read(whens)):
        return whens, times
    heads = {each[0] for each in parts}
    whens = [_own_date(each, template, heads, template.any_date) for each in parts]
    if not any(times := read(whens)) and not any(read(whens, order=DateOrder.DAY_FIRST)):
        for others in _elsewhere(parts, bylines, template, heads):
            if sum(map(bool, read(others, order=DateOrder.DAY_FIRST))) * 2 > len(others):
                return others, read(others)
    return whens, times


def _as_the_first(parts: Sequence[Sequence[Element]], template: Template) -> list[str]:
    """One template printed them all, so the way that suits the first is tried on the rest. It is the quickest."""
    if not template.date or (first := first_in(parts[0], template.any_date)) is None:
        return []
    selector = next((each for each in template.date if first_in(parts[0], each) == first), template.any_date)
    if (inner := first.select_one("time[datetime]")) and date_text(inner) == date_text(first):
        selector = "time[datetime]" if first_in(parts[0], "time[datetime]") == inner else selector
    found = list(filter(None, first_in_each(parts, selector)))
    return list(map(date_text, found)) if len(set(found)) == len(parts) else []


def _elsewhere(
    parts: Sequence[Sequence[Element]], bylines: list[Element | None], template: Template, heads: set[Element]
) -> Iterator[list[str]]:
    """A theme may use a date's class for something else, or print the date with the name."""
    tried = first_in(parts[0], template.any_date)
    for selector in template.date:
        if selector != ":scope" and first_in(parts[0], selector) not in (None, tried):
            yield [_own_date(each, template, heads, selector) for each in parts]
    yield [byline.text if byline else "" for byline in bylines]
    yield [_text_around(when, heads) for when in first_in_each(parts, template.any_date)]  # which may be a time alone
    yield [_text_around(byline, heads) for byline in bylines]
    yield [_time_in_link(link) for link in first_in_each(parts, "a[href*='showComment=']")]
    if template.date:  # or else the site is known to print none
        called_so = (_own_date(each, template, heads, _CALLED_A_DATE) for each in parts)
        yield ["" if _OTHER_DATE.search(when) else when for when in called_so]


def _time_in_link(link: Element | None) -> str:
    """Blogger may print the time of day alone, but the link around it has the day too."""
    stamp = link and tells_time(link.text[:LONGEST_BYLINE]) and _MILLISECONDS.search(link.attr("href") or "")
    return time_of_stamp(stamp[1]) if stamp else ""


def _text_around(element: Element | None, items: set[Element]) -> str:
    line = element and element.closest("cite, p, small, h4, h5")
    return line.text if line and line not in items else ""


def _own_date(parts: Sequence[Element], template: Template, items: set[Element], selector: str) -> str:
    when = first_in(parts, selector)
    if not (when and (len(parts) > 1 or is_own(when, parts[0], items))):
        heading = heading_of(parts[0], template)
        when = heading and heading.select_one(selector)
    if when is None and ":scope" in template.date:
        dated = (text for text in own_texts(parts[0]) if tells_time(text[:LONGEST_BYLINE]))
        return next(dated, "") or parts[0].text[:LONGEST_BYLINE]
    return date_text(when) if when else ""
