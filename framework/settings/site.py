"""A site's settings. docs/site-files.md describes each."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from ..extraction.rules import Rule
from .narrowing import Narrowing

NAME_PATTERN = r"^\w[\w.-]{0,119}\Z"  # a name becomes a file's name

Name = Annotated[str, Meta(pattern=NAME_PATTERN)]
Positive = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class Site(Struct, frozen=True, kw_only=True):
    """A site has the settings of a site file, under the same names."""

    name: Name
    title: str = ""
    description: str = ""

    source: str = "crawler"
    sources: dict[str, dict[str, Any]] = field(default_factory=dict)
    spider: Any = None  # a Scrapy spider's class, or its name
    seeds: list[str] = field(default_factory=list)
    hosts: list[str] = field(default_factory=list)
    filters: list[str] = field(default_factory=list)
    keep_params: list[str] = field(default_factory=list)
    drop_params: list[str] = field(default_factory=list)
    max_depth: Annotated[int, Meta(ge=0)] | None = None
    max_pages: Positive | None = None
    max_bytes: Positive | None = None
    max_time: Seconds | None = None

    delay: Seconds = 0.25
    concurrency: Annotated[int, Meta(ge=1, le=256)] = 4
    timeout: Annotated[float, Meta(gt=0, le=1e9)] = 60

    headers: dict[str, str] = field(default_factory=dict)
    cookies: str | None = None
    auth: str | None = None
    proxy: str | None = None
    secrets: dict[str, str] = field(default_factory=dict)

    extract: list[str] = field(default_factory=list)
    extractors: dict[Name, Rule] = field(default_factory=dict)
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    merge_case: bool = True
    match_by_text: bool | None = None
    aliases: dict[str, list[str]] = field(default_factory=dict)
    ignore: list[str] = field(default_factory=list)
    since: str = ""
    until: str = ""
    author: list[str] = field(default_factory=list)

    template: str | None = None

    @property
    def narrowing(self) -> Narrowing:
        return Narrowing(self.since, self.until, self.author)

    def limit_reached(self, pages: int, size: int, unit: str = "pages") -> str | None:
        """Say which limit a source has reached with so many pages and bytes, if it has."""
        if self.max_pages and pages >= self.max_pages:
            return f"reached the limit of {self.max_pages:,} {unit} (--max-pages)"
        if self.max_bytes and size >= self.max_bytes:
            return f"reached the limit of {self.max_bytes:,} bytes (--max-bytes)"
        return None

    @property
    def out_of_time(self) -> str:
        """What a source says when `max_time` is over."""
        return f"reached the limit of {self.max_time:g} s (--max-time)"

    def sources_with(self, source: str, options: dict[str, Any]) -> dict[str, dict[str, Any]]:
        """Give `sources`, with these options of one source laid over its own."""
        return self.sources | {source: self.sources.get(source, {}) | options}

    def matching_by_text(self, is_needed: bool) -> "Site":
        """Give it with `match_by_text` on, if that is needed and the site does not say either way."""
        return replace(self, match_by_text=True) if is_needed and self.match_by_text is None else self

    def for_counting(self) -> "Site":
        """The settings that a mapper needs. No secret is among them."""
        needed = (
            "name",
            "extractors",
            "options",
            "merge_case",
            "match_by_text",
            "aliases",
            "ignore",
            "since",
            "until",
            "author",
        )
        return Site(**{name: getattr(self, name) for name in needed})
