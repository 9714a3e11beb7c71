"""What is known of a site: what the survey has learnt, and what a site file says. docs/extractors.md has the keys."""

import re
from functools import lru_cache

from msgspec import Struct, field

from crawl_and_count import Page
from crawl_and_count.web import DateOrder

from .template import Template

_OF_ONE_PAGE = re.compile(r"[\d#]|(?:(?<=tag-)|(?<=category-)|(?<=author-)|(?<=term-)|(?<=^page-)).*")
_YEAR_OR_CLOCK = re.compile(r"(?:19|20)[0-9][0-9]|:[0-5][0-9]")


class Usual(Struct):
    """What the site's pages look like when they hold no comments in unknown markup."""

    classes: frozenset[str]
    dates: int

    def covers(self, page: Page) -> bool:
        return kinds_of_class(page.classes) <= self.classes and dates_on(page) <= self.dates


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
    return len(_YEAR_OR_CLOCK.findall(page.dom.text))


@lru_cache(maxsize=2000)
def kinds_of_class(classes: frozenset[str]) -> frozenset[str]:
    return frozenset(_OF_ONE_PAGE.sub("", name) for name in classes)
