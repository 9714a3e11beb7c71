"""Mends a page whose theme leaves an element open in each comment, so that the parser's depth limit cuts it short."""

from __future__ import annotations

import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

from crawl_and_count import Failure, Page

from .found import elements

if TYPE_CHECKING:
    from turbohtml import Element, XPath

_LIMIT = 512  # of the parser, and of browsers. Deeper elements lose what they hold
_WORD = re.compile(r"[A-Za-z_-]+")
_STRIPES = re.compile("(?:odd|even|alt)")


def within_nesting_limit(page: Page) -> Page:
    if not (deepest := _too_deep(page)):
        return page
    chain = list(elements(deepest[0].ancestors))
    kinds = list(map(_start_tag_of, chain))
    counts = Counter(kinds)
    # Of the elements that repeat, the outermost starts a comment.
    kind = next(kind for kind in reversed(kinds) if counts[kind] * 2 > max(counts.values()))
    if len(places := [place for place, each in enumerate(kinds) if each == kind]) > 2:
        left_open = chain[places[-2] + 1 : places[-1] + 1]
        page = _closed_before_each(page, kind, "".join(f"</{element.tag}>" for element in left_open))
    if _too_deep(page):
        raise Failure(f"its elements are nested more than {_LIMIT} deep, so it cannot be read whole")
    return page


@cache
def _at_the_limit() -> XPath:
    from turbohtml import XPath

    return XPath("/*" * _LIMIT)


def _too_deep(page: Page) -> list[Element]:
    found = _at_the_limit()(page.dom)
    return list(elements(node for node in found if not isinstance(node, str))) if isinstance(found, list) else []


def _start_tag_of(element: Element) -> str:
    """A regex for the start tags of its like."""
    tag = rf"<{re.escape(element.tag)}\b"
    if name := _WORD.match(element.attr("class") or ""):
        return rf"""{tag}[^<>]*?\sclass=["']?{_STRIPES.sub(_STRIPES.pattern, name[0])}(?![A-Za-z_-])"""
    if name := _WORD.match(element.attr("id") or ""):
        return rf"""{tag}[^<>]*?\sid=["']?{name[0]}(?![A-Za-z_-])"""
    return rf"{tag}(?![^<>]*\s(?:class|id)=)"


def _closed_before_each(page: Page, start_tag: str, end_tags: str) -> Page:
    before, *pieces = re.split(f"(?i)(?={start_tag})", page.html)
    return Page(page.url, (before + end_tags.join(pieces)).encode(), "utf-8", page.fetched, page.imported)
