"""Reads the words of each item that a template has found."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from crawl_and_count import Page

from ..own_words import plain_paragraphs, without_quoted_mail, words_among, words_in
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
    heads = [each[0] for each in parts]
    members = set(heads)

    def from_whole(place: int) -> str:
        unwanted = bylines[place], heads[place] if template.siblings else None
        return words_among(page, parts[place], unwanted, members, template.any_date)

    body_here = page.shortened(template.text) if template.text else ""
    if body_here and any(first_in(each, body_here) for each in (*parts[:3], parts[-1])):
        bodies = first_in_each(parts, body_here)
        is_shared, item_here = len(set(bodies)) < len(bodies), page.shortened(template.item)

        def holds_only_its_words(body: Element, place: int) -> bool:
            """A theme may give a body's class to an element that holds the byline or the replies too."""
            if is_shared and not is_own(body, heads[place], members):
                return False
            if (byline := bylines[place]) is not None and byline.closest(body_here) == body:
                return False
            return not (body.select_one(item_here) and body.select_one(template.author[0]))

        return [
            words_in(body, page) if body is not None and holds_only_its_words(body, place) else from_whole(place)
            for place, body in enumerate(bodies)
        ]
    plain = plain_paragraphs(heads) if template.paragraphs else []
    # One template printed them all, so the quick way is right for all if it is for one.
    tried = next((place for place, text in enumerate(plain) if text), None)
    if tried is None or plain[tried] != from_whole(tried):
        return list(map(from_whole, range(len(parts))))
    return [text or from_whole(place) for place, text in enumerate(plain)]
