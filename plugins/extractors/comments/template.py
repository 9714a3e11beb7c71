"""The selectors that read one kind of page: a known platform's, a user's own, or those that the survey has learnt."""

import re
from functools import cached_property
from typing import Literal

from msgspec import Struct, field

from crawl_and_count.extraction import GENERAL

PART = "between-rules"  # the class of an element that is put around a comment which has none


class Template(Struct, frozen=True, dict=True, forbid_unknown_fields=True, omit_defaults=True):
    """The markup of one kind of page with comments. platforms.toml explains the fields."""

    item: str
    author: list[str]
    date: list[str] = field(default_factory=list)
    name: str = GENERAL
    text: str | None = None
    topic: str | None = None
    indent: str | None = None
    forum: bool = False
    opener: str | None = None
    id: str | None = None
    heading: str | None = None
    wrapper: str | None = None
    id_from: str = "id"
    id_is: str | None = None
    or_if: str | None = None
    ids: Literal["site", "thread", "unsure"] = "site"
    siblings: int = 0
    mail: bool = False
    unless: str | None = None

    def __post_init__(self) -> None:
        if not self.author:
            raise ValueError("`author` needs a selector")
        for pattern in filter(None, (self.id_is, self.unless)):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is no regular expression: {error}") from None
        check_selectors(
            self.item,
            *self.author,
            *self.date,
            self.text,
            self.topic,
            self.id,
            self.heading,
            self.wrapper,
            self.or_if,
            self.indent,
        )

    @cached_property
    def id_pattern(self) -> re.Pattern[str] | None:
        return re.compile(self.id_is) if self.id_is else None

    @property
    def has_dated_bylines(self) -> bool:
        return self.author == self.date

    @cached_property
    def any_date(self) -> str:
        return ", ".join(date for date in self.date if date != ":scope") or "time"


def for_divided_pages(templates: list[Template]) -> list[Template]:
    return [template for template in templates if PART in template.item]


def is_plain(selector: str) -> bool:
    """Whether it names no class, id or attribute of the site's."""
    return not re.search(r"[.#\[]", selector.replace(f".{PART}", ""))


def check_selectors(*selectors: str | None) -> None:
    import turbohtml

    empty = turbohtml.parse("")
    for selector in (selector for selector in selectors if selector is not None):
        try:
            empty.select_one(selector)
        except ValueError as error:
            raise ValueError(f"{selector!r} is no CSS selector: {error}") from None
