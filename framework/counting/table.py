"""Merges facts about keys into rows, and writes them largest first, in bounded memory."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from heapq import nlargest
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from ..streaming.sorting import LineSorter
from .names import KeyRules
from .records import Kind
from .results import Row, Section

_GROUPS_WITH_TIMELINE = 60
_MOST_SPELLINGS = 20
_encode = msgspec.json.encode


class Table:
    def __init__(self, section: Section, scratch: Path, rules: KeyRules | None = None) -> None:
        self.section = section
        self._scratch = scratch
        self._fold: Callable[[str], str] = rules.fold if rules else str
        self._unfold: Callable[[str], str] = rules.unfold if rules else str
        self._facts = LineSorter(scratch)
        self._months = LineSorter(scratch)

    def add(self, group: str, key: str, kind: str, value: str | float) -> None:
        """`kind` is COUNT, SPELLING, URL, FIRST or LAST."""
        row = _encode((self._fold(key), group and self._fold(group)))
        self._facts.add(b"%b\t%b" % (row, _encode((kind, key, group, value))))

    def add_month(self, group: str, month: str, count: float) -> None:
        timeline = self.section.timeline
        timeline[month] = timeline.get(month, 0) + count
        if group:
            self._months.add(b"%b\t%b" % (_encode(self._fold(group)), _encode((group, month, count))))

    def write(self, folder: Path) -> None:
        section = self.section
        ranked = LineSorter(self._scratch)
        for facts in _grouped(self._facts):
            row = _merge(facts, self._unfold)
            section.rows += 1
            section.total += row.count
            ranked.add(_descending(row.count) + _encode(row))
        with (folder / f"{section.name}.jsonl").open("wb") as file:
            file.writelines(line[16:] + b"\n" for line in ranked)
        section.timeline = dict(sorted(section.timeline.items()))
        section.group_timelines = self._largest_timelines()

    def _largest_timelines(self) -> dict[str, dict[str, int | float]]:
        def timeline(facts: list[Any]) -> tuple[str, dict[str, int | float]]:
            months = defaultdict[str, int | float](int)
            for _, month, count in facts:
                months[month] += count
            return facts[0][0], dict(sorted(months.items()))

        timelines = map(timeline, _grouped(self._months))
        return dict(nlargest(_GROUPS_WITH_TIMELINE, timelines, key=lambda pair: sum(pair[1].values())))


def _grouped(lines: LineSorter) -> Iterator[list[Any]]:
    pairs = (line.split(b"\t") for line in lines)
    for _, same in groupby(pairs, key=lambda pair: pair[0]):
        yield [msgspec.json.decode(fact) for _, fact in same]


def _merge(facts: list[Any], unfold: Callable[[str], str]) -> Row:
    row = Row("", 0)
    spelt: dict[tuple[str, str], float] = {}
    for kind, key, group, value in facts:
        if kind == Kind.COUNT:
            row.key, row.group, row.count = unfold(key), unfold(group), row.count + value
        elif kind == Kind.SPELLING:
            spelt[key, group] = spelt.get((key, group), 0) + value
        elif kind == Kind.URL:
            row.url = min(row.url or value, value)
        elif kind == Kind.FIRST:
            row.first = min(row.first or value, value)
        else:
            row.last = max(row.last, value)
    if spelt:
        _choose_spelling(row, spelt)
    url, _, anchor = row.url.partition(" ")
    row.url = f"{url}#{quote(anchor, safe=':/')}" if anchor else url
    return row


def _choose_spelling(row: Row, spelt: dict[tuple[str, str], float]) -> None:
    """The row comes with the likeliest spelling, which has whatever the others leave of the count."""
    if (rest := row.count - sum(spelt.values())) > 0:
        spelt[row.key, row.group] = spelt.get((row.key, row.group), 0) + rest
    row.key, row.group = max(spelt, key=spelt.__getitem__)
    if len(spelt) > 1:
        by_key = defaultdict[str, float](int)
        for (key, _), count in spelt.items():
            by_key[key] += count
        if len(by_key) > 1:
            row.spellings = nlargest(_MOST_SPELLINGS, by_key, key=by_key.__getitem__)
            row.key = row.spellings[0]


def _descending(count: float) -> bytes:
    """Sixteen characters that sort larger numbers first."""
    bits: int = struct.unpack(">Q", struct.pack(">d", count))[0]
    return b"%016x" % (bits if bits >> 63 else bits ^ (2**63 - 1))
