"""Adds up the parts of each row, and writes the rows largest first, in bounded memory."""

import struct
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from heapq import heappush, heappushpop, nlargest
from itertools import groupby
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..results.summary import Leader, Row, Section, Timeline
from .parts import PartFiles, RowPart, added_up, parts_in

_MOST_HELD = 150_000
_MOST_SPELLINGS = 20
_LEADERS = 130
_LISTED_GROUPS = 2000
_GROUPS_WITH_TIMELINE = 60
_encode = msgspec.json.Encoder().encode


class ShardTotals(Struct):
    rows: int = 0
    total: int | float = 0
    has_values: bool = False
    timeline: Timeline = field(default_factory=dict)
    leaders: list[tuple[float, list[int], str, str]] = field(default_factory=list)  # a heap


class Table:
    """Spellings that `fold` makes equal are one key or one group, under the commonest."""

    def __init__(self, section: Section, scratch: Path, fold: Callable[[str], str] = str, shards: int = 1) -> None:
        self.section = section
        self.spellings: dict[str, list[str]] = {}  # by folded key, where they are settled already
        self.files = PartFiles(scratch, section.name, fold, shards)
        self._held: dict[tuple[str, str], RowPart] = {}
        self._uses = 0
        self._group_names: dict[str, str] = {}  # by the folded one, where that differs

    def row(self, group: str, key: str) -> RowPart:
        """Give a part to add to at once."""
        if self._uses >= _MOST_HELD:
            self._spill()
        self._uses += 1
        if (part := self._held.get((key, group))) is None:
            part = self._held[key, group] = RowPart("", "", key, group)
        return part

    def add(self, group: str, key: str, month: str, count: float) -> None:
        self.row(group, key).add(month, count)

    def _spill(self) -> None:
        self.files.write(self._held.values())
        self._held, self._uses = {}, 0

    def write(self, folder: Path) -> None:
        self.close()
        self.finish([self.rank(shard) for shard in range(len(self.files.shards))], folder)

    def close(self) -> None:
        """Take no more parts, and fill in the section's groups."""
        self._spill()

        def totals() -> Iterator[RowPart]:
            for parts in parts_in(self.files.groups):
                name, total = _commonest_first(parts)[0], _merged(parts)
                if name != total.folded_key:
                    self._group_names[total.folded_key] = name
                total.key = name
                yield total

        largest = nlargest(_LISTED_GROUPS, totals(), key=lambda total: (total.count, _earlier_is_greater(total.key)))
        self.section.groups = {total.key: total.count for total in largest}
        dated = [(total.key, dict(sorted(total.months.items()))) for total in largest if total.months]
        self.section.group_timelines = dict(dated[:_GROUPS_WITH_TIMELINE])

    def rank(self, shard: int) -> ShardTotals:
        """Make one shard's rows. A forked process may do this."""
        totals, lines = ShardTotals(), list[bytes]()
        leaders, keys_repeat = totals.leaders, self.section.keys_repeat
        for parts in parts_in(self.files.shards[shard]):
            rows = self._rows_of(parts)
            count: float = 0
            for row in rows:
                lines.append(b"%b%b\n" % (_descending(row.count), _encode(row)))
                count += row.count
                if row.months:
                    added_up(totals.timeline, row.months)
                if row.sum is not None:
                    totals.has_values = True
            totals.rows += len(rows)
            totals.total += count
            if len(leaders) < _LEADERS or count >= leaders[0][0] or count < 0:
                alone = [(row, row.count) for row in rows] if keys_repeat else [(rows[0], count)]
                for row, figure in alone:
                    leader = (figure, _earlier_is_greater(row.key), row.key, row.group * (len(alone) == len(rows)))
                    (heappush if len(leaders) < _LEADERS else heappushpop)(leaders, leader)
            if len(lines) > 2000:
                self.files.ranked.extend(lines)
                lines = []
        self.files.ranked.extend(lines)
        self.files.ranked.flush()
        return totals

    def _rows_of(self, parts: list[RowPart]) -> list[Row]:
        """`parts` are all those of one key."""
        settled = self.spellings.get(parts[0].folded_key) if self.spellings else None
        if len(parts) == 1:
            return [self._row(parts[0], settled or [parts[0].key])]
        spellings = settled or _commonest_first(parts)
        if parts[0].folded_group == parts[-1].folded_group:
            return [self._row(_merged(parts), spellings)]
        groups = (list(same) for _, same in groupby(parts, attrgetter("folded_group")))
        owns = ((same, [each for each in _commonest_first(same) if each != spellings[0]]) for same in groups)
        return [self._row(_merged(same), [spellings[0], *others]) for same, others in owns]

    def _row(self, part: RowPart, spellings: list[str]) -> Row:
        group = part.folded_group and self._group_names.get(part.folded_group, part.folded_group)
        row = Row(spellings[0], part.count, group, part.link, part.first, part.last)
        if len(spellings) > 1:
            row.spellings = spellings[:_MOST_SPELLINGS]
        if part.months:
            row.months = dict(sorted(part.months.items()))
        if part.values:
            part.values.fill(row)
        return row

    def finish(self, shards: list[ShardTotals], folder: Path) -> None:
        section = self.section
        with (folder / f"{section.name}.jsonl").open("wb") as file:
            file.writelines(line[16:] for line in self.files.ranked)
        for totals in shards:
            section.rows, section.total = section.rows + totals.rows, section.total + totals.total
            section.has_values |= totals.has_values
            section.timeline = dict(sorted(added_up(section.timeline, totals.timeline).items()))
        leaders = nlargest(_LEADERS, (leader for totals in shards for leader in totals.leaders))
        section.leaders = [Leader(key, count, group) for count, _, key, group in leaders]


def _merged(parts: list[RowPart]) -> RowPart:
    first = parts[0]
    for other in parts[1:]:
        first.merge(other)
    return first


def _commonest_first(parts: list[RowPart]) -> list[str]:
    if parts[0].key == parts[-1].key and parts[0].folded_group == parts[-1].folded_group:  # they are in order
        return [parts[0].key]
    counts = Counter[str]()
    for part in parts:
        counts.update({part.key: part.count})
    return sorted(counts, key=lambda spelling: (-counts[spelling], spelling))


def _earlier_is_greater(name: str) -> list[int]:
    """So that ties are in the order of the rows' file."""
    return [-byte for byte in _encode(name)]


@lru_cache(maxsize=10_000)
def _descending(count: float) -> bytes:
    """Sixteen characters that sort larger numbers first."""
    bits: int = struct.unpack(">Q", struct.pack(">d", count))[0]
    return b"%016x" % (bits if bits >> 63 else bits ^ (2**63 - 1))
