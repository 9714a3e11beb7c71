"""What is known of a site: what the survey has learnt, and what a site file says. docs/extractors.md has the keys."""

from msgspec import Struct, field

from crawl_and_count.web import DateOrder

from .template import Template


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
