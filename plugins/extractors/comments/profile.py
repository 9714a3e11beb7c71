"""What is known of a site: what the survey has learnt, and what a site file says. docs/extractors.md has the keys."""

import re
from functools import lru_cache

from msgspec import Struct, field

from crawl_and_count import Page
from crawl_and_count.web import DateOrder

from .template import Template

_OF_ONE_PAGE = re.compile(r"(?:(?<=tag-)|(?<=category-)|(?<=author-)|(?<=term-)|(?<=^page-)).*")
_YEARS_AND_CLOCKS = [re.compile(each) for each in ("19[0-9][0-9]", "20[0-9][0-9]", ":[0-5][0-9]")]  # quicker apart


class Usual(Struct):
    """What the site's pages look like when they hold no comments in unknown markup."""

    classes: frozenset[str]
    dates: int
    # The same for the pages with a class that none with comments has, such as lists of topics. The rarest is first.
    dates_with: list[tuple[str, int]] = field(default_factory=list)

    def knows_classes_of(self, page: Page) -> bool:
        return kinds_of_class(page.classes) <= self.classes

    def covers(self, page: Page) -> bool:
        if not self.knows_classes_of(page):
            return False
        own = kinds_of_class(page.classes)
        return dates_on(page) <= max(self.dates, next((dates for name, dates in self.dates_with if name in own), 0))


class Profile(Struct, kw_only=True, omit_defaults=True):
    platforms: bool = True
    general: bool = True
    templates: list[Template] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    divided: list[str] = field(default_factory=list)
    mail: bool = False
    not_comments: list[str] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    title: str | None = None
    date_order: DateOrder | None = None
    skip_second_views: bool = False
    only_copies: frozenset[str] = frozenset()
    usual: Usual | None = None


def dates_on(page: Page) -> int:
    """Count its years and times of day, roughly."""
    text = page.dom.text
    return sum([len(pattern.findall(text)) for pattern in _YEARS_AND_CLOCKS])


@lru_cache(maxsize=2000)
def kinds_of_class(classes: frozenset[str]) -> frozenset[str]:
    return frozenset(map(_kind_of_class, classes))


@lru_cache(maxsize=20_000)
def _kind_of_class(name: str) -> str:
    return _OF_ONE_PAGE.sub("", name)
