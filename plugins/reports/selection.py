"""Picks the rows that fit in the page, in one pass over however many there are."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from crawl_and_count import Row

_MOST_ROWS = 10_000
_MOST_GROUPS = 2000
_ROWS_PER_GROUP = 20  # kept for each group, beyond the largest rows overall
_TOTALLED_KEYS = 5000
_LONGEST_TEXT = 300
_LONGEST_URL = 2000
CLOUD_WORDS = 130


@dataclass
class Selection:
    rows: list[Row] = field(default_factory=list)
    groups: dict[str, float] = field(default_factory=dict)  # with their totals, largest first
    words: list[tuple[str, float]] = field(default_factory=list)  # for the cloud, summed over groups

    def as_data(self) -> dict[str, Any]:
        rows = [[row.key, row.count, row.group, row.url, row.first, row.last, row.spellings] for row in self.rows]
        return {"rows": rows, "words": self.words}


def shortened(text: str, length: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def link_or_nothing(url: str) -> str:
    return url if url.startswith(("http://", "https://")) and len(url) <= _LONGEST_URL else ""


def select_rows(rows: Iterable[Row], budget: int) -> Selection:
    """`budget` is in bytes of the page."""
    kept: list[Row] = []
    totals: dict[str, float] = {}
    groups: dict[str, float] = {}
    shown: dict[str, int] = {}
    for row in rows:
        if row.key in totals or len(totals) < _TOTALLED_KEYS:
            totals[row.key] = totals.get(row.key, 0) + row.count
        wanted = len(kept) < _MOST_ROWS
        if row.group and (row.group in groups or (len(groups) < _MOST_GROUPS and budget > 0)):
            budget -= 0 if row.group in groups else 3 * _size(shortened(row.group)) + 60
            groups[row.group] = groups.get(row.group, 0) + row.count
            shown[row.group] = shown.get(row.group, 0) + 1
            wanted = wanted or shown[row.group] <= _ROWS_PER_GROUP
        if wanted and budget > 0:
            spellings = [shortened(spelling) for spelling in row.spellings]
            url = link_or_nothing(row.url)
            kept.append(Row(shortened(row.key), row.count, shortened(row.group), url, row.first, row.last, spellings))
            budget -= 70 + _size("".join([kept[-1].key, kept[-1].group, url, *spellings]))
        elif not groups:
            break
    if all(row.group == row.key for row in kept):  # nothing to browse
        groups = {}
    return Selection(
        kept, dict(_largest_first(groups)), [pair for pair in _largest_first(totals)[:CLOUD_WORDS] if pair[1] > 0]
    )


def _largest_first(totals: dict[str, float]) -> list[tuple[str, float]]:
    return [(shortened(name), total) for name, total in sorted(totals.items(), key=lambda pair: -pair[1])]


def _size(text: str) -> int:
    """As escaped JSON."""
    escaped = sum(map(text.count, "<>&'\"\\")) if text.isprintable() else len(text)
    return len(text.encode()) + 5 * escaped
