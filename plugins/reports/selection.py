"""Picks the rows that fit in the page, in one pass over however many there are."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from crawl_and_count import Row, Section

_MOST_ROWS = 10_000
_ROWS_PER_GROUP = 20  # kept for each group, beyond the largest rows overall
_LONGEST_TEXT = 300
_LONGEST_URL = 8000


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


def select_rows(section: Section, rows: Iterable[Row], budget: int) -> Selection:
    """`budget` is in bytes of the page. Every total comes from the section, so none depends on what fits."""
    selection = Selection(words=[(shortened(each.key), each.count) for each in section.leaders if each.count > 0])
    shown: dict[str, int] = {}
    for row in rows:
        if budget <= 0 or (len(selection.rows) >= _MOST_ROWS and not section.groups):
            break
        is_listed = row.group in section.groups
        if is_listed:
            budget -= 0 if row.group in shown else 3 * _size(shortened(row.group)) + 60
            shown[row.group] = shown.get(row.group, 0) + 1
        if len(selection.rows) < _MOST_ROWS or (is_listed and shown[row.group] <= _ROWS_PER_GROUP):
            spellings, url = [shortened(spelling) for spelling in row.spellings], link_or_nothing(row.url)
            kept = Row(shortened(row.key), row.count, shortened(row.group), url, row.first, row.last, spellings)
            selection.rows.append(kept)
            budget -= 70 + _size("".join([kept.key, kept.group, url, *spellings]))
    if any(row.group != row.key for row in selection.rows):  # or else there is nothing to browse
        selection.groups = {shortened(group): total for group, total in section.groups.items() if group in shown}
    return selection


def _size(text: str) -> int:
    """As escaped JSON."""
    escaped = sum(map(text.count, "<>&'\"\\")) if text.isprintable() else len(text)
    return len(text.encode()) + 5 * escaped
