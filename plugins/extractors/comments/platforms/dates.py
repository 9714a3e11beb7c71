"""Reads the date of each item that a template has found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crawl_and_count import Page
from crawl_and_count.web import DateOrder, read_times, tells_time

from ..found import date_text, own_texts
from ..template import Template
from .items import first_in, first_in_each, heading_of, is_own

if TYPE_CHECKING:
    from turbohtml import Element


def dates_of(
    page: Page,
    parts: Sequence[Sequence[Element]],
    bylines: list[Element | None],
    template: Template,
    order: DateOrder | None,
) -> tuple[list[str], list[str | None]]:
    """Give them as they are written, and in ISO 8601."""
    for whens in _ways_to_date(parts, bylines, template):
        if all(times := read_times(whens, order, page.language)):
            break
    return whens, times


def _ways_to_date(
    parts: Sequence[Sequence[Element]], bylines: list[Element | None], template: Template
) -> Iterator[list[str]]:
    """The texts to read the dates from, by the quickest way first."""
    # One template printed them all, so the rest are first read in the way that suits the first.
    if template.date and (first := first_in(parts[0], template.any_date)) is not None:
        selector = next((each for each in template.date if first_in(parts[0], each) == first), template.any_date)
        if (inner := first.select_one("time[datetime]")) and date_text(inner) == date_text(first):
            selector = "time[datetime]" if first_in(parts[0], "time[datetime]") == inner else selector
        found = list(filter(None, first_in_each(parts, selector)))
        if len(set(found)) == len(parts):
            yield list(map(date_text, found))
    heads = {each[0] for each in parts}
    texts = [_own_date(each, template, heads) for each in parts]
    # Some themes print the date with the name.
    yield (
        texts
        if any(tells_time(text[:300]) for text in texts)
        else [byline.text if byline else "" for byline in bylines]
    )


def _own_date(parts: Sequence[Element], template: Template, items: set[Element]) -> str:
    when = first_in(parts, template.any_date)
    if not (when and (len(parts) > 1 or is_own(when, parts[0], items))):
        heading = heading_of(parts[0], template)
        when = heading and heading.select_one(template.any_date)
    if when is None and ":scope" in template.date:
        return next((text for text in own_texts(parts[0]) if tells_time(text[:300])), "") or parts[0].text[:300]
    return date_text(when) if when else ""
