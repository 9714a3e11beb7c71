"""The files in `OUT/counts/`, which are all that a report is made from."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..coverage import Coverage
from ..errors import Failure

SUMMARY = "summary.json"


class Row(Struct, omit_defaults=True, gc=False):
    key: str
    count: int | float
    group: str = ""
    url: str = ""
    first: str = ""
    last: str = ""
    spellings: list[str] = field(default_factory=list)  # commonest first, where there are several


class PageNote(Struct):
    text: str
    pages: int = 0
    example: str = ""


class Section(Struct, kw_only=True):
    """What is known of one extractor's counts as a whole."""

    name: str
    description: str = ""
    unit: str = "hits"
    total: int | float = 0
    rows: int = 0
    duplicates: int = 0
    rules: dict[str, int] = field(default_factory=dict)
    notes: list[PageNote] = field(default_factory=list)
    timeline: dict[str, int | float] = field(default_factory=dict)  # by YYYY-MM, or YYYY
    group_timelines: dict[str, dict[str, int | float]] = field(default_factory=dict)  # of the largest groups

    @property
    def advice(self) -> str:
        """What to try when nothing was found."""
        return (
            f"{self.name} found nothing on these pages. Check the coverage for pages that were missed. "
            "`crawl-and-count try SITE URL` shows what it finds on a page that should match, and "
            "a site file, which `crawl-and-count new NAME URL` starts, can give selectors that fit the site."
        )


class Summary(Coverage, kw_only=True):
    site: str
    title: str = ""
    url: str = ""
    counted: str = ""
    crawled: bool = True  # false for the output of `stream`, which has no pages
    stored: int = 0
    failed: int = 0
    forbidden: int = 0
    dead: int = 0
    skipped: int = 0
    extractors: list[Section] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        (folder / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")


class Results:
    def __init__(self, folder: Path, template: Path | None = None) -> None:
        self.folder = folder
        self.template = template  # the site's own, if it has one
        try:
            text = (folder / SUMMARY).read_text(encoding="utf-8-sig")
            self.summary = msgspec.json.decode(text, type=Summary)
        except FileNotFoundError:
            raise Failure(f"There are no counts in {folder}. Run `crawl-and-count count SITE` first.") from None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise self._damaged(SUMMARY, error) from None

    def rows(self, extractor: str) -> Iterator[Row]:
        """Largest first. There can be millions, so they are read as they are asked for."""
        decoder = msgspec.json.Decoder(Row)
        try:
            with (self.folder / f"{extractor}.jsonl").open(encoding="utf-8-sig") as file:
                while lines := file.readlines(2**20):
                    yield from decoder.decode_lines("".join(lines))
        except (msgspec.DecodeError, UnicodeError, FileNotFoundError) as error:
            raise self._damaged(f"{extractor}.jsonl", error) from None

    def _damaged(self, name: str, error: Exception) -> Failure:
        return Failure(f"{self.folder / name} cannot be read ({error}). Run `crawl-and-count count SITE` again.")


def holds_a_sites_counts(folder: Path) -> bool:
    try:
        return Results(folder).summary.crawled
    except Failure:
        return False
