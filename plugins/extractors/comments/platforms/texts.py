"""Reads the words of each item that a template has found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from crawl_and_count import Page

from ..own_words import without_quoted_mail, words_among, words_in
from ..template import Template
from .items import first_in, first_in_each, is_own

if TYPE_CHECKING:
    from turbohtml import Element

_LONGEST_DATE = 60


def texts_of(
    page: Page, parts: Sequence[Sequence[Element]], bylines: list[Element | None], whens: list[str], template: Template
) -> list[str]:
    texts = _words(page, parts, bylines, template)
    if template.mail:
        return list(map(without_quoted_mail, texts))
    return list(map(_without_date, texts, whens)) if ":scope" in template.date else texts


def _without_date(text: str, when: str) -> str:
    """No element holds a date that is bare text, so it is among the words."""
    if len(when := " ".join(when.split())) > _LONGEST_DATE:
        return text
    return text.removeprefix(when).removesuffix(when).strip()


def _words(
    page: Page, parts: Sequence[Sequence[Element]], bylines: list[Element | None], template: Template
) -> list[str]:
    bodies = _bodies(page, parts, bylines, template)
    if not (whole := [each for each, body in zip(parts, bodies, strict=True) if body is None]):
        return [words_in(body, page) for body in filter(None, bodies)]
    unwanted = {*filter(None, bylines), *(each[0] for each in parts)}
    if template.siblings:
        whole = [[part for part in each if part not in unwanted] for each in whole]
    elif ":scope" in template.author:
        all_byline = set(bylines)
        whole = [() if each[0] in all_byline else each for each in whole]
    texts = iter(words_among(page, whole, unwanted, template.any_date))
    return [next(texts) if body is None else words_in(body, page) for body in bodies]


def _bodies(
    page: Page, parts: Sequence[Sequence[Element]], bylines: list[Element | None], template: Template
) -> list[Element | None]:
    """For each item, the element that holds its words and nothing else, if it has one."""
    body_here = page.shortened(template.text) if template.text else ""
    if not body_here or not any(first_in(each, body_here) for each in (*parts[:3], parts[-1])):
        return [None] * len(parts)
    bodies = first_in_each(parts, body_here)
    members = {each[0] for each in parts} if len(set(bodies)) < len(bodies) else None
    item_here = page.shortened(template.item)

    def holds_only_its_words(body: Element, place: int) -> bool:
        """A theme may give a body's class to an element that holds the byline or the replies too."""
        if members and not is_own(body, parts[place][0], members):
            return False
        if (byline := bylines[place]) is not None and byline.closest(body_here) == body:
            return False
        return not (body.select_one(item_here) and body.select_one(template.author[0]))

    return [body if body and holds_only_its_words(body, place) else None for place, body in enumerate(bodies)]
