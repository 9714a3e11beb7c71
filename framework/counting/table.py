"""Gathers the facts about each key, and writes the rows largest first, in bounded memory."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import reduce
from heapq import nlargest
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import msgspec

from ..streaming.sorting import LineSorter
from .facts import Facts
from .names import KeyRules
from .results import Section

_KEYS_IN_MEMORY = 50_000
_GROUPS_WITH_TIMELINE = 60
_encode = msgspec.json.encode
_decode_facts = msgspec.json.Decoder(Facts).decode

Timeline = dict[str, int | float]


class Table:
    def __init__(self, section: Section, scratch: Path, rules: KeyRules | None = None) -> None:
        self.section = section
        self._scratch = scratch
        self._fold: Callable[[str], str] = rules.fold if rules else str
        self._unfold: Callable[[str], str] = rules.unfold if rules else str
        self._held: dict[tuple[str, str], Facts] = {}
        self._spilled: LineSorter | None = None
        self._months = LineSorter(scratch)

    def facts(self, group: str, key: str) -> Facts:
        """To be added to at once. The group and the key are folded."""
        if (facts := self._held.get((key, group))) is None:
            if len(self._held) == _KEYS_IN_MEMORY:
                self._spill()
            facts = self._held[key, group] = Facts()
        return facts

    def add_spelling(self, group: str, key: str, count: int) -> None:
        self.facts(self._fold(group), self._fold(key)).spellings.append((key, group, count))

    def add_month(self, group: str, month: str, count: float) -> None:
        timeline = self.section.timeline
        timeline[month] = timeline.get(month, 0) + count
        if group:
            self._months.add(b"%b\t%b" % (_encode(self._fold(group)), _encode((group, month, count))))

    def write(self, folder: Path) -> None:
        section = self.section
        ranked = LineSorter(self._scratch)
        for (key, group), facts in self._all_facts():
            section.rows += 1
            section.total += facts.count
            ranked.add(_descending(facts.count) + _encode(facts.row(self._unfold(key), self._unfold(group))))
        with (folder / f"{section.name}.jsonl").open("wb") as file:
            file.writelines(line[16:] + b"\n" for line in ranked)
        section.timeline = dict(sorted(section.timeline.items()))
        timelines = (_timeline(months) for _, months in _grouped(self._months))
        section.group_timelines = dict(
            nlargest(_GROUPS_WITH_TIMELINE, timelines, key=lambda pair: sum(pair[1].values()))
        )

    def _spill(self) -> LineSorter:
        self._spilled = self._spilled or LineSorter(self._scratch)
        for name, facts in self._held.items():
            self._spilled.add(b"%b\t%b" % (_encode(name), _encode(facts)))
        self._held.clear()
        return self._spilled

    def _all_facts(self) -> Iterator[tuple[tuple[str, str], Facts]]:
        if not self._spilled:
            return iter(self._held.items())
        return (
            (msgspec.json.decode(name), reduce(Facts.merge, map(_decode_facts, parts)))
            for name, parts in _grouped(self._spill())
        )


def _grouped(lines: LineSorter) -> Iterator[tuple[bytes, Iterator[bytes]]]:
    """Each first field, with the second fields of its lines."""
    second = itemgetter(1)
    for name, same in groupby((line.split(b"\t") for line in lines), key=itemgetter(0)):
        yield name, map(second, same)


def _timeline(lines: Iterator[bytes]) -> tuple[str, Timeline]:
    entries = [msgspec.json.decode(line) for line in lines]
    months = defaultdict[str, int | float](int)
    for _, month, count in entries:
        months[month] += count
    return entries[0][0], dict(sorted(months.items()))


def _descending(count: float) -> bytes:
    """Sixteen characters that sort larger numbers first."""
    bits: int = struct.unpack(">Q", struct.pack(">d", count))[0]
    return b"%016x" % (bits if bits >> 63 else bits ^ (2**63 - 1))
