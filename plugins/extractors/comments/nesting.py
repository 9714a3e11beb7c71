"""Mends a page whose theme leaves an element open in each comment, so that the parser's depth limit cuts it short."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from crawl_and_count import Failure, Page

from .found import elements

if TYPE_CHECKING:
    from turbohtml import Element

_LIMIT = 512  # of the parser, and of browsers. Deeper elements lose what they hold
_AT_THE_LIMIT = "/*" * _LIMIT


def within_nesting_limit(page: Page) -> Page:
    if not (deepest := _too_deep(page)):
        return page
    chain = list(elements(deepest[0].ancestors))
    kinds = [(element.tag, *(element.attr("class") or "").split()[:1]) for element in chain]
    counts = Counter(kinds)
    # Of the elements that repeat, the outermost starts a comment.
    kind = next(kind for kind in reversed(kinds) if counts[kind] * 2 > max(counts.values()))
    if len(places := [place for place, each in enumerate(kinds) if each == kind]) > 2:
        left_open = chain[places[-2] + 1 : places[-1] + 1]
        page = _closed_before_each(page, kind, "".join(f"</{element.tag}>" for element in left_open))
    if _too_deep(page):
        raise Failure(f"its elements are nested more than {_LIMIT} deep, so it cannot be read whole")
    return page


def _too_deep(page: Page) -> list[Element]:
    found = page.dom.xpath(_AT_THE_LIMIT)
    return list(elements(node for node in found if not isinstance(node, str))) if isinstance(found, list) else []


def _closed_before_each(page: Page, kind: tuple[str, ...], end_tags: str) -> Page:
    has_class = rf"""[^<>]*?\sclass=["']?\s*{re.escape(kind[1])}(?![\w-])""" if kind[1:] else r"(?![^<>]*\sclass=)"
    before, *pieces = re.split(rf"(?i)(?=<{re.escape(kind[0])}\b{has_class})", page.html)
    return Page(page.url, (before + end_tags.join(pieces)).encode(), "utf-8", page.fetched, page.imported)
