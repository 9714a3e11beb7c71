"""Picks the rows that fit in the page, in one pass over however many there are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from heapq import heappush, heappushpop
from typing import Any

import msgspec

from crawl_and_count import Row, Section

_MOST_ROWS = 10_000
_ROWS_PER_GROUP = 60  # kept for each group, beyond the largest rows overall
_KEYS_PER_YEAR = 130
_LONGEST_TEXT = 300
_LONGEST_URL = 8000
_BYTES_PER_MONTH = 7

Months = Mapping[str, float]


@dataclass
class Group:
    total: float
    rows: int = 0
    months: Counter[str] = field(default_factory=Counter)


@dataclass
class Selection:
    """Every total comes from all the rows, so none depends on which of them fit."""

    rows: list[Row] = field(default_factory=list)
    groups: dict[str, Group] = field(default_factory=dict)  # the largest first
    words: list[tuple[str, float]] = field(default_factory=list)  # for the cloud, summed over groups
    keys: dict[str, Months] = field(default_factory=dict)  # each year's largest, summed over groups
    rows_by_year: Counter[str] = field(default_factory=Counter)

    def as_data(self, timeline: Months) -> dict[str, Any]:
        places = {month: place for place, month in enumerate(timeline)}

        def packed(months: Months) -> list[float]:
            return [figure for month, count in months.items() if month in places for figure in (places[month], count)]

        return {
            "calendar": list(timeline),
            "timeline": packed(timeline),
            "rows": [
                [row.key, row.count, row.group, row.url, row.first, row.last, row.spellings, packed(row.months)]
                for row in self.rows
            ],
            "words": self.words,
            "keys": [[key, packed(months)] for key, months in self.keys.items()],
            "groups": [[name, group.total, group.rows, packed(group.months)] for name, group in self.groups.items()],
            "rowsByYear": self.rows_by_year,
        }


def shortened(text: str, length: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def link_or_nothing(url: str) -> str:
    return url if url.startswith(("http://", "https://")) and len(url) <= _LONGEST_URL else ""


def size_in_page(*values: object) -> int:
    """As escaped JSON."""
    text = msgspec.json.encode(values)
    return len(text) + 5 * sum(map(text.count, (b"<", b">", b"&", b"'")))


def select_rows(section: Section, rows: Iterable[Row], budget: int) -> Selection:
    """`budget` is in bytes of the page."""
    selection = Selection(words=[(shortened(each.key), each.count) for each in section.leaders if each.count > 0])
    has_groups = bool(section.groups) and not section.keys_repeat
    groups = {name: Group(total) for name, total in section.groups.items()} if has_groups else {}
    by_key, leaders, shown = defaultdict[str, Counter[str]](Counter), _YearlyLeaders(), Counter[str]()
    left, spare = budget * 0.85, budget * 0.15
    for place, row in enumerate(rows):
        selection.rows_by_year.update({month[:4] for month in row.months})
        if group := groups.get(row.group):
            group.rows += 1
            group.months.update(row.months)
        if left > 0 and (place < _MOST_ROWS or (group and shown[row.group] < _ROWS_PER_GROUP)):
            selection.rows.append(kept := _for_the_page(row))
            left -= _size(kept) + (0 if shown[row.group] or not group else 2 * size_in_page(kept.group) + 150)
            shown[row.group] += bool(group)
        elif row.months and not has_groups:
            leaders.add(row)
        elif not section.timeline and not has_groups:
            break
        if row.months and has_groups:
            by_key[row.key].update(row.months)
    for key, months in by_key.items():
        leaders.add(Row(key, 0, months=dict(months)))
    # Someone who led one year must be there, however little that was in all.
    for row in map(_for_the_page, leaders.rows()):
        if (spare := spare - _size(row)) > 0 and has_groups:
            selection.keys[row.key] = row.months
        elif spare > 0:
            selection.rows.append(row)
    selection.rows.sort(key=lambda row: -row.count)
    if any(row.group != row.key for row in selection.rows):  # or else there is nothing to browse
        selection.groups = {shortened(name): group for name, group in groups.items() if shown[name]}
    return selection


def _for_the_page(row: Row) -> Row:
    spellings, url = [shortened(spelling) for spelling in row.spellings], link_or_nothing(row.url)
    return Row(shortened(row.key), row.count, shortened(row.group), url, row.first, row.last, spellings, row.months)


def _size(row: Row) -> int:
    return 40 + size_in_page(row.key, row.group, row.url, row.spellings) + 2 * _BYTES_PER_MONTH * len(row.months)


class _YearlyLeaders:
    def __init__(self) -> None:
        self._heaps = defaultdict[str, list[tuple[float, int, Row]]](list)
        self._added = 0

    def add(self, row: Row) -> None:
        self._added += 1
        years = defaultdict[str, float](int)
        for month, count in row.months.items():
            years[month[:4]] += count
        for year, count in years.items():
            heap = self._heaps[year]
            (heappush if len(heap) < _KEYS_PER_YEAR else heappushpop)(heap, (count, -self._added, row))

    def rows(self) -> list[Row]:
        """Every year's first, then every year's second, and so on."""
        ranked = (enumerate(sorted(heap, reverse=True)) for heap in self._heaps.values())
        turns = sorted(
            ((rank, added, row) for year in ranked for rank, (_, added, row) in year), key=lambda each: each[:2]
        )
        return list({added: row for _, added, row in turns}.values())
