"""What the reducer's output says of one key, piece by piece, and the row that comes of it."""

from __future__ import annotations

from collections import Counter
from heapq import nlargest
from urllib.parse import quote

from msgspec import Struct, field

from .results import Row

_MOST_SPELLINGS = 20


class Facts(Struct, array_like=True, gc=False):
    count: int | float = 0
    example: str = ""  # a URL, then perhaps a space and an anchor
    first: str = ""
    last: str = ""
    spellings: list[tuple[str, str, int]] = field(default_factory=list)  # key, group and count

    def merge(self, other: Facts) -> Facts:
        self.count += other.count
        self.example = self.example or other.example
        self.spellings += other.spellings
        self.first = min(self.first or other.first, other.first or self.first)
        self.last = max(self.last, other.last)
        return self

    def row(self, key: str, group: str) -> Row:
        """`key` and `group` are the likeliest spelling, which has whatever the others leave of the count."""
        url, _, anchor = self.example.partition(" ")
        link = f"{url}#{quote(anchor, safe=':/')}" if anchor else url
        row = Row(key, self.count, group, link, self.first, self.last)
        if self.spellings:
            _choose_spelling(row, sorted(self.spellings))
        return row


def _choose_spelling(row: Row, spellings: list[tuple[str, str, int]]) -> None:
    if (rest := int(row.count) - sum(count for _, _, count in spellings)) > 0:
        spellings.append((row.key, row.group, rest))
    by_pair, by_key = Counter[tuple[str, str]](), Counter[str]()
    for key, group, count in spellings:
        by_pair[key, group] += count
        by_key[key] += count
    row.key, row.group = max(by_pair, key=by_pair.__getitem__)
    if len(by_key) > 1:
        row.spellings = nlargest(_MOST_SPELLINGS, by_key, key=by_key.__getitem__)
        row.key = row.spellings[0]
