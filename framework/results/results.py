"""Reads the counts and the records, which are all that a report is made from."""

import math
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import asdict

from ..extraction.comment import Comment
from ..messages.errors import Failure, UsageError
from ..messages.wording import counted, number
from ..settings.sieve import Sieve
from ..settings.site import Site
from .summary import SUMMARY, Row, Section, Summary

T = TypeVar("T")

COMMENTS = "comments.jsonl"


class Results:
    """The results of a count are read from `OUT/counts/`, and from `OUT/records/` beside it."""

    def __init__(self, folder: Path, template: Path | None = None) -> None:
        self.folder = folder
        self.records = folder.with_name("records") / COMMENTS
        self.template = template  # the site's own, if it has one
        self.keywords: dict[str, list[str]] = {}  # that set each person apart, for a report where words were counted
        try:
            text = (folder / SUMMARY).read_text(encoding="utf-8-sig")
            self.summary = msgspec.json.decode(text, type=Summary)
        except FileNotFoundError:
            raise Failure(f"There are no counts in {folder}. Run `crawl-and-count count SITE` first.") from None
        except (msgspec.DecodeError, UnicodeError) as error:
            raise _damaged(folder / SUMMARY, error) from None

    def rows(self, extractor: str) -> Iterator[Row]:
        """Give an extractor's rows, largest first. There can be millions, so they are read as they are asked for."""
        return _read(self.folder / f"{self.section(extractor).name}.jsonl", Row)

    def section(self, extractor: str) -> Section:
        """Give what is known of an extractor's counts as a whole."""
        for section in (section for section in self.summary.extractors if section.name == extractor):
            return section
        counted_ones = ", ".join(section.name for section in self.summary.extractors)
        raise UsageError(f"'{extractor}' has not been counted, only {counted_ones}. Run `count --extract {extractor}`.")

    def comments(self) -> Iterator[Comment]:
        """Give each comment once, by thread and then by time. They are narrowed as the counts are."""
        return filter(self.is_taken, self.all_comments())

    def is_taken(self, comment: Comment) -> bool:
        """Tell whether the counts have this comment, as they are narrowed."""
        return not self.summary.narrowing or bool(self._sieve.takes(comment.time, comment.author))

    @cached_property
    def _sieve(self) -> Sieve:
        summary = self.summary
        return Sieve(Site(name=summary.site, merge_case=summary.merge_case, **asdict(summary.narrowing)))

    def all_comments(self) -> Iterator[Comment]:
        """Give every comment, however the counts are narrowed."""
        if not self.records.exists():
            raise Failure(
                f"There are no comments in {self.records.parent}. Run `count --extract comment-authors` first."
            )
        return read_comments(self.records)

    def check(self, section: Section) -> None:
        """Raise `Failure` unless the section's file holds the rows that the summary says it does."""
        rows, total = 0, 0.0
        for row in self.rows(section.name):
            rows, total = rows + 1, total + row.count
        if rows != section.rows or not math.isclose(total, section.total, abs_tol=1e-6):
            written = f"{counted(section.rows, 'rows')} that add up to {number(section.total)}"
            problem = f"it was written with {written}, and now has {rows:,} with {number(total)}"
            raise _damaged(self.folder / f"{section.name}.jsonl", problem)
        if section.records and (found := self._count_records()) != section.records:
            raise _damaged(
                self.records, f"it was written with {counted(section.records, 'comments')}, and now has {found:,}"
            )

    def _count_records(self) -> int:
        if not self.records.exists():
            return 0
        with self.records.open("rb", 2**18) as file:
            return sum(b"}" in line[-4:] for line in file)


def read_comments(path: Path) -> Iterator[Comment]:
    return _read(path, Comment)


def _read(path: Path, kind: type[T]) -> Iterator[T]:
    decoder = msgspec.json.Decoder(kind)
    try:
        with path.open("rb") as file:
            while block := file.read(2**16) + file.readline():
                yield from decoder.decode_lines(block.removeprefix(BOM_UTF8))
    except (msgspec.DecodeError, UnicodeError, FileNotFoundError) as error:
        raise _damaged(path, error) from None


def _damaged(path: Path, problem: object) -> Failure:
    return Failure(f"{path} cannot be used ({problem}). Run `crawl-and-count count SITE` again.")


def holds_a_sites_counts(folder: Path) -> bool:
    try:
        return Results(folder).summary.crawled
    except Failure:
        return False
