"""Turns what `aggregate` made of the mapper's records into the files of `OUT/counts/`."""

from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path

import msgspec

from ..coverage import Coverage, Outcome
from ..errors import Failure
from ..extraction import Extractor
from ..site import Site
from .names import KeyRules
from .records import Kind, unescape
from .results import PageNote, Section, Summary
from .table import Table

_MOST_REASONS = 50


class _Tally:
    """One extractor's share of the output."""

    def __init__(self, site: Site, extractor: Extractor, scratch: Path) -> None:
        self.section = Section(name=extractor.name, description=extractor.description, unit=extractor.unit)
        self.table = Table(self.section, scratch, KeyRules(site, extractor))
        self.totals = Counter[str]()
        self.rules = Counter[str]()
        self.notes: dict[str, PageNote] = {}
        self.failures: list[tuple[str, str]] = []

    def add(self, kind: str, fields: list[str], value: str) -> None:
        if kind == Kind.COUNT:
            self.table.facts(fields[0], fields[1]).count += int(value) * int(fields[2])
        elif kind == Kind.URL:
            self.table.facts(*fields).example = value
        elif kind == Kind.FIRST:
            self.table.facts(*fields).first = value
        elif kind == Kind.LAST:
            self.table.facts(*fields).last = value
        elif kind == Kind.SPELLING:
            self.table.add_spelling(fields[0], fields[1], int(value) * int(fields[2]))
        elif kind == Kind.ORIGIN:
            group, month, rule, weight = fields
            if month:
                self.table.add_month(group, month, int(value) * int(weight))
            if rule:
                self.rules[rule] += int(value) * int(weight)
        elif kind == Kind.NOTE:
            self.notes.setdefault(fields[0], PageNote(fields[0])).pages = int(value)
        elif kind == Kind.NOTE_URL:
            self.notes.setdefault(fields[0], PageNote(fields[0])).example = value
        elif kind == Kind.FAILED:
            self.failures.append((fields[0], value))
        else:
            self.totals[kind] += int(value)

    def finish(self, summary: Summary, folder: Path) -> None:
        section, name = self.section, self.section.name
        if self.totals[Kind.PAGES] != summary.stored:
            raise Failure(
                f"The job read {self.totals[Kind.PAGES]} of {summary.stored} pages, so its counts "
                "would be wrong. Run `crawl-and-count count SITE` again."
            )
        self.failures.sort()
        if len(self.failures) == summary.stored:
            url, message = self.failures[0]
            raise Failure(f"The extractor '{name}' failed on every page. On {url}: {message}")
        for url, message in self.failures:
            cause = message if len(summary.reasons) < _MOST_REASONS else "other errors"
            summary.add(Outcome.FAILED, f"the extractor {name} failed: {cause}", url)
        self.table.write(folder)
        section.duplicates = self.totals[Kind.MATCHES] - int(section.total)
        # A hit stands twice under its rule if its copies differ in their dates.
        rules = sorted(self.rules.items(), key=lambda pair: (-pair[1], pair[0]))
        section.rules = {rule: min(count, int(section.total)) for rule, count in rules}
        section.notes = sorted(self.notes.values(), key=lambda note: (-note.pages, note.text))[:_MOST_REASONS]
        summary.extractors.append(section)


def write_counts(
    lines: Iterable[bytes], site: Site, extractors: list[Extractor], coverage: Coverage, pages: int, folder: Path
) -> None:
    tallies = {extractor.name: _Tally(site, extractor, folder.parent) for extractor in extractors}
    for line in lines:
        try:
            key, _, value = line.decode().partition("\t")
            name, kind, *fields = key.split("|")
            if "%" in key:
                fields = [unescape(field) for field in fields]
            tallies[name].add(kind, fields, unescape(value))
        except (ValueError, LookupError, TypeError):
            raise Failure(f"The job's output holds a line that the mapper did not print: {line[:200]!r}") from None
    summary = Summary(
        **msgspec.structs.asdict(deepcopy(coverage)),
        site=site.name,
        title=site.title or site.name,
        url=site.seeds[0] if site.seeds else "",
        counted=Coverage.now(),
        stored=pages,
    )
    for tally in tallies.values():
        tally.finish(summary, folder)
    for outcome in Outcome:
        setattr(summary, outcome.value, summary.total(outcome))
    summary.save(folder)
