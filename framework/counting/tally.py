"""Turns the output of both passes into each extractor's rows, and the comments' records."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec

from ..extraction.extractor import COMMENT_FINDER, Extractor, Figure
from ..messages.errors import Failure
from ..results.results import COMMENTS, read_comments
from ..results.summary import PageNote, Section
from ..settings.key_rules import KeyRules
from ..settings.site import Site
from ..storage.coverage import Coverage, Outcome
from ..streaming.aggregate import aggregate
from ..streaming.sorting import SortedRuns
from ..streaming.workers import run_tasks
from .audit import audit_of, read_figure
from .comment_file import CommentFile
from .count_pass import map_records, tidy_comments
from .lines import Kind, Line, not_ours, read_lines, read_text
from .shortcut import Shortcut
from .table import Table
from .thread_pass import map_threads
from .values import Values

_MOST_REASONS = 50
_BYTES_WORTH_A_FORK = 2**19


class Tallies:
    """Takes the lines of a count, and then writes its results."""

    def __init__(self, site: Site, extractors: list[Extractor], shortcut: Shortcut) -> None:
        self._site, self._extractors, self._shortcut = site, extractors, shortcut
        self.by_name = {extractor.name: _Tally(site, extractor, shortcut) for extractor in extractors}
        self._share = shortcut.comment_share()

    def take(self, lines: Iterable[bytes]) -> None:
        for found in read_lines(lines):
            try:
                tally = self.by_name[found.extractor]
                if isinstance(found, Line):
                    tally.add(found.kind, found.fields, found.value)
                    continue
                tally.records += len(found)
                if found.kind == Kind.COMMENT:
                    self._share.add(*tidy_comments(found, tally.rules))
            except (ValueError, LookupError, TypeError, msgspec.DecodeError):
                raise not_ours(found) from None

    def take_both_passes(self, lines: Iterable[bytes]) -> None:
        """If `lines` are the first pass's alone, the second is run here."""

        def is_counted() -> bool:
            return any("records" in tally.read for tally in self.by_name.values())

        def saved_until_counted(lines: Iterator[bytes], file: IO[bytes]) -> Iterator[bytes]:
            for line in lines:
                yield line
                if is_counted():
                    break
                file.write(line + b"\n")
            yield from lines

        with tempfile.TemporaryFile(dir=self._shortcut.folder) as uncounted:
            self.take(saved_until_counted(iter(lines), uncounted))
            if not is_counted():
                uncounted.seek(0)
                self.take_blocks(map_records(self._site, self._extractors, (line[:-1] for line in uncounted)))

    def take_blocks(self, blocks: Iterable[bytes]) -> None:
        """Take a mapper's lines."""
        self.take(aggregate(blocks, self._shortcut.folder))

    def write(self, pages: int, counts: Path, records: Path) -> list[Section]:
        """Fill the two folders. If `records` has its file already, that is kept."""
        for tally in self.by_name.values():
            tally.check(pages)
        self._share.close()
        jobs: list[Callable[[], Any]] = []
        if (finder := self.by_name.get(COMMENT_FINDER)) and not (records / COMMENTS).exists():
            comments = CommentFile(self._shortcut.folder, finder.rules.fold)
            finder.table.spellings, finder.section.records = comments.spellings, comments.count
            if self._site.match_by_text is None:  # a sample of a large site seldom has both copies of a thread
                finder.section.surprises = sorted({*finder.section.surprises, *comments.facts.twins()})
            write = partial(comments.write, records / COMMENTS, by_text=bool(self._site.match_by_text))
            jobs = [write, partial(audit_of, finder.figures, comments.facts)]
        of_threads = [extractor for extractor in self._extractors if extractor.reads == "threads"]
        done = self._write_tables([each for each in self.by_name.values() if each.reads != "threads"], counts, jobs)
        if finder and jobs:
            finder.section.audit = done[1]

        def read_threads(extractor: Extractor) -> bytes:
            clues = self.by_name[extractor.name].clues
            return b"".join(
                map_threads(self._site, extractor, read_comments(records / COMMENTS), clues, self._shortcut)
            )

        size = (records / COMMENTS).stat().st_size if of_threads else 0
        self.take_blocks(_results_of([partial(read_threads, extractor) for extractor in of_threads], size))
        self._write_tables([self.by_name[extractor.name] for extractor in of_threads], counts, [])
        return [tally.section for tally in self.by_name.values()]

    def _write_tables(self, tallies: list["_Tally"], counts: Path, other_jobs: list[Callable[[], Any]]) -> list[Any]:
        """Give the results of the other jobs, which share the cores with this work."""
        shards, size = self._shortcut.shards, 0
        for tally in tallies:
            tally.table.close()
            size += sum(shard.size for shard in tally.table.files.shards)
        ranking = [partial(tally.table.rank, shard) for tally in tallies for shard in range(shards)]
        done = _results_of([*other_jobs, *ranking], size if shards > 1 else 0)
        for place, tally in enumerate(tallies):
            tally.table.finish(done[len(other_jobs) + place * shards :][:shards], counts)
            tally.finish()
        return done[: len(other_jobs)]


def _results_of(jobs: list[Callable[[], Any]], size: int) -> list[Any]:
    if size < _BYTES_WORTH_A_FORK or len(jobs) < 2:
        return [job() for job in jobs]
    return [result for _, result in sorted(run_tasks(lambda number: (number, jobs[number]()), len(jobs)))]


class _Tally:
    """One extractor's share of the output."""

    def __init__(self, site: Site, extractor: Extractor, shortcut: Shortcut) -> None:
        self.rules = KeyRules(site, extractor)
        self.section = Section(
            name=extractor.name,
            description=extractor.description,
            unit=extractor.unit,
            keys=extractor.keys,
            headings=extractor.headings,
            keys_repeat=extractor.keys_repeat,
        )
        self.table = Table(self.section, shortcut.folder, self.rules.fold, shortcut.shards)
        self.read = Counter[str]()
        self.records = self._on_sheets = 0
        self.clues: dict[str, list[str]] = {}
        self.figures: list[Figure] = []
        self.reads, self._reads_pages = extractor.reads, extractor.reads == "pages" or bool(extractor.clues)
        self._by_rule = Counter[str]()
        self._notes: dict[str, PageNote] = {}
        self._failures = SortedRuns(shortcut.folder / f"failures-{extractor.name}")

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
        elif kind == Kind.RULE:
            self._by_rule[fields[0]] += int(value)
        elif kind == Kind.DUPLICATES:
            self.section.duplicates += int(value)
        elif kind == Kind.READ:
            self.read[fields[0]] += int(value)
        elif kind == Kind.ON_SHEETS:
            self._on_sheets += int(value)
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
            self.figures.append(read_figure(value))
        elif kind == Kind.FAILED:
            self._failures.extend([msgspec.json.encode((fields[0], read_text(value))) + b"\n"])
        else:
            raise ValueError(kind)

    def check(self, pages: int) -> None:
        if self._on_sheets:
            raise Failure(
                f"The executor left {self._on_sheets:,} comments uncounted. One that gives `map_pages` the job's "
                "shortcut must run `map_sheets` too. Until it does, count with --executor local."
            )
        for what, expected in (("pages", pages * self._reads_pages), ("records", self.records)):
            if self.read[what] != expected:
                raise Failure(
                    f"The job read {self.read[what]:,} of {expected:,} {what}, so its counts "
                    "would be wrong. Run `crawl-and-count count SITE` again."
                )

    def finish(self) -> None:
        section = self.section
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
        if failed.reasons and failed.total(Outcome.FAILED) >= self.read[self.reads] and not self.section.rows:
            url, message = failed.reasons[0].examples[0], failed.reasons[0].reason.partition(": ")[2]
            raise Failure(f"The extractor '{name}' failed on every {self.reads[:-1]}. On {url}: {message}")
