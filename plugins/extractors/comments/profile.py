"""What is known of a site: what the survey has learnt, and what a site file says. docs/extractors.md has the keys."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING
from zlib import crc32

from msgspec import Struct, field

from crawl_and_count import Page
from crawl_and_count.web import DateOrder

from .names import NameFrame
from .template import Template

if TYPE_CHECKING:
    from turbohtml import Element, Node

_OF_ONE_PAGE = re.compile(r"(?:(?<=tag-)|(?<=category-)|(?<=author-)|(?<=term-)|(?<=^page-)).*")
_YEARS_AND_CLOCKS = [re.compile(each) for each in ("19[0-9][0-9]", "20[0-9][0-9]", ":[0-5][0-9]")]  # quicker apart


class Usual(Struct):
    """What the site's pages look like when they hold no comments in unknown markup."""

    classes: frozenset[str]
    dates: int
    shapes: frozenset[int] = frozenset()  # of those with more dates, such as lists of topics

    def covers(self, page: Page, opener: Element | None) -> bool:
        if not kinds_of_class(page.classes) <= self.classes:
            return False
        dates = dates_in(page.dom) - (dates_in(opener) if opener else 0)
        return dates <= self.dates or (bool(self.shapes) and not opener and self.shapes.issuperset(shapes_on(page)))


class Profile(Struct, kw_only=True, omit_defaults=True):
    platforms: bool = True
    general: bool = True
    templates: list[Template] = field(default_factory=list)
    templates_together: bool = False
    rules: list[str] = field(default_factory=list)
    divided: list[str] = field(default_factory=list)
    mail: bool = False
    not_comments: list[str] = field(default_factory=list)
    name_frames: list[NameFrame] = field(default_factory=list)
    theme_lines: frozenset[str] = frozenset()
    figures: list[str] = field(default_factory=list)
    title: str | None = None
    title_frame: tuple[str, str] = ("", "")
    date_order: DateOrder | None = None
    skip_second_views: bool = False
    only_copies: frozenset[str] = frozenset()
    usual: Usual | None = None


def dates_in(node: Node) -> int:
    """Count its years and times of day, roughly."""
    text = node.text
    return sum([len(pattern.findall(text)) for pattern in _YEARS_AND_CLOCKS])


def shapes_on(page: Page) -> Iterable[int]:
    """Give a checksum of the tags on the way to each element. Markup with no class of its own still has these."""
    shapes: dict[Node | None, int] = {page.dom: 0}
    for element in page.dom.iter_elements():
        shapes[element] = crc32(element.tag.encode(), shapes.get(element.parent, 0))
    return shapes.values()


@lru_cache(maxsize=2000)
def kinds_of_class(classes: frozenset[str]) -> frozenset[str]:
    return frozenset(map(_kind_of_class, classes))


@lru_cache(maxsize=20_000)
def _kind_of_class(name: str) -> str:
    return _OF_ONE_PAGE.sub("", name)
