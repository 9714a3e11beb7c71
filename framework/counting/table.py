"""Gathers what is known of each key, and writes the rows largest first, in bounded memory."""

from __future__ import annotations

import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from heapq import heappush, heappushpop, nlargest
from itertools import groupby
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..results.summary import Leader, Row, Section, Timeline
from ..streaming.sorting import LineSorter
from .values import Values

_MOST_HELD = 150_000
_MOST_SPELLINGS = 20
_LEADERS = 130
_LISTED_GROUPS = 2000
_GROUPS_WITH_TIMELINE = 60
_encode = msgspec.json.encode


class Totals(Struct, array_like=True, gc=False):
    """These are the figures of a row or of a group."""

    spellings: dict[str, int | float] = field(default_factory=dict)  # each with its share of the count
    months: Timeline = field(default_factory=dict)
    link: str = ""
    first: str = ""
    last: str = ""
    values: Values | None = None

    @property
    def count(self) -> int | float:
        return sum(self.spellings.values())

    def add(self, spelling: str, month: str, count: float) -> None:
        self.spellings[spelling] = self.spellings.get(spelling, 0) + count
        if month:
            self.months[month] = self.months.get(month, 0) + count

    def widen(self, link: str = "", first: str = "", last: str = "") -> None:
        self.link = min(self.link or link, link or self.link)
        self.first = min(self.first or first, first or self.first)
        self.last = max(self.last, last)

    def merge(self, other: Totals) -> None:
        for mine, theirs in ((self.spellings, other.spellings), (self.months, other.months)):
            for name, count in theirs.items():
                mine[name] = mine.get(name, 0) + count
        self.widen(other.link, other.first, other.last)
        if other.values:
            self.add_values(other.values)

    def add_values(self, values: Values) -> None:
        self.values = self.values or Values()
        self.values.merge(values)


class _TotalsByName:
    """A dictionary that goes to disk as it outgrows memory."""

    def __init__(self, scratch: Path) -> None:
        self._held: dict[tuple[str, str], Totals] = {}
        self._uses = 0
        self._spilled, self._has_spilled = LineSorter(scratch), False

    def at(self, name: tuple[str, str]) -> Totals:
        """To be added to at once."""
        if self._uses >= _MOST_HELD:
            self._spill()
        self._uses += 1
        if (totals := self._held.get(name)) is None:
            totals = self._held[name] = Totals()
        return totals

    def _spill(self) -> None:
        for name, totals in self._held.items():
            self._spilled.add(b"%b\t%b" % (_encode(name), _encode(totals)))
        self._held, self._uses, self._has_spilled = {}, 0, True

    def __iter__(self) -> Iterator[tuple[tuple[str, str], Totals]]:
        """Those with the same first part of their name are neighbours."""
        if not self._has_spilled:
            yield from sorted(self._held.items())
            return
        self._spill()
        decode = msgspec.json.Decoder(Totals).decode
        for name, lines in groupby((line.split(b"\t") for line in self._spilled), key=lambda parts: parts[0]):
            totals, *others = (decode(parts[1]) for parts in lines)
            for other in others:
                totals.merge(other)
            yield msgspec.json.decode(name), totals


class Table:
    """Spellings that `fold` makes equal are one key or one group, under the commonest."""

    def __init__(self, section: Section, scratch: Path, fold: Callable[[str], str] = str) -> None:
        self.section = section
        self.respelt: dict[str, str] = {}  # by folded key, a spelling that is settled already
        self._scratch = scratch
        self._fold = fold
        self._rows, self._groups = _TotalsByName(scratch), _TotalsByName(scratch)

    def row(self, group: str, key: str) -> Totals:
        return self._rows.at((self._fold(key), group and self._fold(group)))

    def add(self, group: str, key: str, month: str, count: float) -> None:
        self.row(group, key).add(key, month, count)
        if month:
            self.section.timeline[month] = self.section.timeline.get(month, 0) + count
        if group:
            self._groups.at((self._fold(group), "")).add(group, month, count)

    def write(self, folder: Path) -> None:
        section, ranked = self.section, LineSorter(self._scratch)
        group_names = self._list_groups()
        leaders: list[tuple[float, list[int], str, str]] = []
        for rows in self._rows_by_key(group_names):
            for row in rows:
                ranked.add(_descending(row.count) + _encode(row))
            key, count = rows[0].key, sum(row.count for row in rows)
            section.rows, section.total = section.rows + len(rows), section.total + count
            if len(leaders) < _LEADERS or count >= leaders[0][0]:
                leader = (count, _earlier_is_greater(key), key, rows[0].group if len(rows) == 1 else "")
                (heappush if len(leaders) < _LEADERS else heappushpop)(leaders, leader)
        with (folder / f"{section.name}.jsonl").open("wb") as file:
            file.writelines(line[16:] + b"\n" for line in ranked)
        section.leaders = [Leader(key, count, group) for count, _, key, group in sorted(leaders, reverse=True)]
        section.timeline = dict(sorted(section.timeline.items()))

    def _list_groups(self) -> dict[str, str]:
        """Fill in the section's groups. Gives the spelling of each group that folding has changed."""
        names: dict[str, str] = {}

        def named() -> Iterator[tuple[str, Totals]]:
            for (folded, _), totals in self._groups:
                if (name := _commonest_first([totals])[0]) != folded:
                    names[folded] = name
                yield name, totals

        largest = nlargest(_LISTED_GROUPS, named(), key=lambda pair: (pair[1].count, _earlier_is_greater(pair[0])))
        self.section.groups = {name: totals.count for name, totals in largest}
        dated = [(name, dict(sorted(totals.months.items()))) for name, totals in largest if totals.months]
        self.section.group_timelines = dict(dated[:_GROUPS_WITH_TIMELINE])
        return names

    def _rows_by_key(self, group_names: dict[str, str]) -> Iterator[list[Row]]:
        for folded, same in groupby(self._rows, key=lambda pair: pair[0][0]):
            groups = {group: totals for (_, group), totals in same}
            key = self.respelt.get(folded) or _commonest_first(groups.values())[0]
            rows = [_row(key, group_names.get(group, group), totals) for group, totals in groups.items()]
            yield from ([row] for row in rows) if self.section.keys_repeat else [rows]


def _row(key: str, group: str, totals: Totals) -> Row:
    others = [spelling for spelling in _commonest_first([totals]) if spelling != key]
    spellings = [key, *others][:_MOST_SPELLINGS] if others else []
    months = dict(sorted(totals.months.items()))
    row = Row(key, totals.count, group, totals.link, totals.first, totals.last, spellings, months)
    if totals.values:
        totals.values.fill(row)
    return row


def _commonest_first(figures: Iterable[Totals]) -> list[str]:
    first, *rest = figures
    if not rest and len(first.spellings) == 1:
        return list(first.spellings)
    counts = Counter[str]()
    for totals in (first, *rest):
        counts.update(totals.spellings)
    return sorted(counts, key=lambda spelling: (-counts[spelling], spelling))


def _earlier_is_greater(name: str) -> list[int]:
    """So that ties are in the order of the rows' file."""
    return [-byte for byte in _encode(name)]


def _descending(count: float) -> bytes:
    """Sixteen characters that sort larger numbers first."""
    bits: int = struct.unpack(">Q", struct.pack(">d", count))[0]
    return b"%016x" % (bits if bits >> 63 else bits ^ (2**63 - 1))
