"""Parts of rows. Any process may count some of a row's hits, and the parts are added up when the rows are written."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from ..results.summary import Timeline
from ..streaming.sorting import SortedRuns
from .values import Values


class RowPart(Struct, array_like=True, omit_defaults=True, gc=False):
    # These come first, so that the parts of one row are neighbours once their lines are sorted.
    folded_key: str
    folded_group: str
    key: str
    group: str
    count: int | float = 0
    link: str = ""  # the least, so that every executor picks the same example
    first: str = ""
    last: str = ""
    months: Timeline | None = None
    values: Values | None = None

    def add(self, month: str, count: float) -> None:
        self.count += count
        if month:
            self.months = self.months or {}
            self.months[month] = self.months.get(month, 0) + count

    def widen(self, link: str = "", first: str = "", last: str = "") -> None:
        if link and (link < self.link or not self.link):
            self.link = link
        if first and (first < self.first or not self.first):
            self.first = first
        if last > self.last:
            self.last = last

    def add_values(self, values: Values) -> None:
        self.values = self.values or Values()
        self.values.merge(values)

    def merge(self, other: "RowPart") -> None:
        self.count += other.count
        self.widen(other.link, other.first, other.last)
        if other.months:
            self.months = added_up(self.months or {}, other.months)
        if other.values:
            self.add_values(other.values)


def added_up(timeline: Timeline, other: Timeline) -> Timeline:
    """Add to the first, and give it."""
    shared = {month: timeline[month] + other[month] for month in timeline.keys() & other.keys()}
    timeline |= other
    timeline |= shared
    return timeline


class PartFiles:
    """One extractor's parts on disk. Those of one key go to the same shard, so that each core can take one."""

    def __init__(self, scratch: Path, extractor: str, fold: Callable[[str], str], shards: int) -> None:
        self._fold, folder = fold, scratch / f"parts-{extractor}"
        self.ranked = SortedRuns(folder / "ranked")  # the whole rows
        self.shards = [SortedRuns(folder / f"shard-{number}") for number in range(shards)]
        self.groups = SortedRuns(folder / "groups")

    def write(self, parts: Iterable[RowPart]) -> None:
        fold, shards = self._fold, [list[RowPart]() for _ in self.shards]
        groups: dict[str, RowPart] = {}
        for part in parts:
            part.folded_key = fold(part.key)
            shards[hash(part.folded_key) % len(shards)].append(part)  # a forked process has its parent's hashes
            if group := part.group:
                if (total := groups.get(group)) is None:
                    total = groups[group] = RowPart(fold(group), "", group, "")
                part.folded_group, total.count = total.folded_key, total.count + part.count
                total.months = added_up(total.months or {}, part.months) if part.months else total.months
        for runs, some in zip((*self.shards, self.groups), (*shards, list(groups.values())), strict=True):
            runs.extend(io.BytesIO(_encode_lines(some)).readlines())
            runs.flush()


def parts_in(runs: SortedRuns) -> Iterator[list[RowPart]]:
    """Give the parts of each folded key together."""
    same: list[RowPart] = []
    for block in runs.blocks():
        for part in _decode_lines(block):
            if same and part.folded_key != same[0].folded_key:
                yield same
                same = []
            same.append(part)
    if same:
        yield same


_encode_lines = msgspec.json.Encoder().encode_lines
_decode_lines = msgspec.json.Decoder(RowPart).decode_lines
