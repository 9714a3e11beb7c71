"""Turns the output of both passes into each extractor's rows, and the comments' records."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import msgspec

from ..extraction.extractor import COMMENT_FINDER, Extractor
from ..messages.errors import Failure
from ..results.results import COMMENTS, read_comments
from ..results.summary import PageNote, Section
from ..settings.key_rules import KeyRules
from ..settings.site import Site
from ..storage.coverage import Coverage, Outcome
from ..streaming.aggregate import aggregate
from ..streaming.sorting import LineSorter
from .audit import Auditor
from .comment_file import CommentFile
from .count_pass import map_records
from .lines import RECORD_KINDS, Kind, not_ours, read_lines, read_text
from .table import Table
from .thread_pass import map_threads
from .values import Values

_MOST_REASONS = 50


def write_counts(
    lines: Iterable[bytes], site: Site, extractors: list[Extractor], pages: int, counts: Path, records: Path
) -> list[Section]:
    """Fill the two folders. If `lines` are the first pass's alone, the second is run here."""
    scratch = counts.parent
    with (
        tempfile.TemporaryFile(buffering=2**20, dir=scratch) as spool,
        tempfile.TemporaryFile(dir=scratch) as uncounted,
    ):
        tallies = {extractor.name: _Tally(site, extractor, scratch) for extractor in extractors}
        finder = tallies.get(COMMENT_FINDER)
        comments = finder and CommentFile(finder.rules, spool, scratch, finder.auditor)

        def is_counted() -> bool:
            return any("records" in tally.read for tally in tallies.values())

        def take(lines: Iterable[bytes]) -> None:
            for found in read_lines(lines):
                try:
                    tally = tallies[found.extractor]
                    if found.kind not in RECORD_KINDS:
                        for value in found.values:
                            tally.add(found.kind, found.fields, value)
                        continue
                    tally.records += len(found.values)
                    if comments and found.kind == Kind.COMMENT:
                        comments.add(found.values)
                except (ValueError, LookupError, TypeError, msgspec.DecodeError):
                    raise not_ours(found) from None

        def saved_until_counted(lines: Iterator[bytes], file: IO[bytes]) -> Iterator[bytes]:
            for line in lines:
                yield line
                if is_counted():
                    break
                file.write(line + b"\n")
            yield from lines

        take(saved_until_counted(iter(lines), uncounted))
        if not is_counted():
            uncounted.seek(0)
            take(aggregate(map_records(site, extractors, (line[:-1] for line in uncounted)), scratch))
        if finder and comments:
            finder.table.respelt = comments.respelt
            finder.finish(pages, counts)
            comments.write(records / COMMENTS)
            finder.section.records, finder.section.audit = comments.count, finder.auditor.audit()
        for extractor in (extractor for extractor in extractors if extractor.reads == "threads"):
            clues = tallies[extractor.name].clues
            take(aggregate(map_threads(site, extractor, read_comments(records / COMMENTS), clues), scratch))
        for tally in tallies.values():
            if tally is not finder:
                tally.finish(pages, counts)
    return [tally.section for tally in tallies.values()]


class _Tally:
    """One extractor's share of the output."""

    def __init__(self, site: Site, extractor: Extractor, scratch: Path) -> None:
        self.rules = KeyRules(site, extractor)
        self.section = Section(
            name=extractor.name,
            description=extractor.description,
            unit=extractor.unit,
            keys=extractor.keys,
            headings=extractor.headings,
            keys_repeat=extractor.keys_repeat,
        )
        self.table = Table(self.section, scratch, self.rules.fold)
        self.read = Counter[str]()
        self.records = 0
        self.clues: dict[str, list[str]] = {}
        self.auditor = Auditor()
        self._reads, self._reads_pages = extractor.reads, extractor.reads == "pages" or bool(extractor.clues)
        self._by_rule = Counter[str]()
        self._notes: dict[str, PageNote] = {}
        self._failures = LineSorter(scratch)

    def add(self, kind: str, fields: list[str], value: bytes) -> None:
        if kind == Kind.COUNT:
            group, key, month = fields
            self.table.add(group, key, month, int(value))
        elif kind == Kind.LINK:
            self.table.row(*fields).widen(link=read_text(value))
        elif kind in (Kind.FIRST, Kind.LAST):
            self.table.row(*fields).widen(first=value.decode(), last=value.decode())
        elif kind in (Kind.VALUE_SUM, Kind.VALUE_MIN, Kind.VALUE_MAX):
            self.table.row(*fields[:2]).add_values(Values.read(kind, fields[2:], value))
            self.section.has_values = True
        elif kind == Kind.RULE:
            self._by_rule[fields[0]] += int(value)
        elif kind == Kind.DUPLICATES:
            self.section.duplicates += int(value)
        elif kind == Kind.READ:
            self.read[fields[0]] += int(value)
        elif kind == Kind.NOTE:
            self._notes.setdefault(fields[0], PageNote(fields[0])).pages += int(value)
        elif kind == Kind.NOTE_URL:
            self._notes.setdefault(fields[0], PageNote(fields[0])).example = read_text(value)
        elif kind == Kind.SURPRISE:
            self.section.surprises = sorted([*self.section.surprises, read_text(value)[4:]])
        elif kind == Kind.UNDATED:
            self.section.undated += int(value)
        elif kind == Kind.CLUE:
            self.clues.setdefault(fields[0], []).append(fields[1])
        elif kind == Kind.FIGURE:
            self.auditor.add_figure(value)
        elif kind == Kind.FAILED:
            self._failures.add(msgspec.json.encode((fields[0], read_text(value))))
        else:
            raise ValueError(kind)

    def finish(self, pages: int, folder: Path) -> None:
        section = self.section
        for what, expected in (("pages", pages * self._reads_pages), ("records", self.records)):
            if self.read[what] != expected:
                raise Failure(
                    f"The job read {self.read[what]:,} of {expected:,} {what}, so its counts "
                    "would be wrong. Run `crawl-and-count count SITE` again."
                )
        self.table.write(folder)
        self._list_failures()
        section.rules = dict(sorted(self._by_rule.items(), key=lambda pair: (-pair[1], pair[0])))
        section.notes = sorted(self._notes.values(), key=lambda note: (-note.pages, note.text))[:_MOST_REASONS]

    def _list_failures(self) -> None:
        name, failed = self.section.name, Coverage()
        for line in self._failures:
            url, message = msgspec.json.decode(line)
            cause = message if len(failed.reasons) < _MOST_REASONS else "other errors"
            failed.add(Outcome.FAILED, f"the extractor {name} failed: {cause}", url)
        self.section.failures = failed.reasons
        if failed.reasons and failed.total(Outcome.FAILED) >= self.read[self._reads] and not self.section.rows:
            url, message = failed.reasons[0].examples[0], failed.reasons[0].reason.partition(": ")[2]
            raise Failure(f"The extractor '{name}' failed on every {self._reads[:-1]}. On {url}: {message}")
