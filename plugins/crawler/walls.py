"""Tells a login or maintenance page that is served with a 200 from the pages that it stands in for."""

from collections import deque
from typing import NamedTuple

from crawl_and_count import Entry

PROBLEM = "now gives the same shorter page as several other URLs, such as a login; the stored copy is kept"
_FEWEST_ALIKE = 3
_SHORTER = 0.9
_MOST_HELD = 8


class Arrival(NamedTuple):
    entry: Entry
    body: bytes | None  # None if the stored one still holds
    size: int


class Walls:
    """A wall shows only at its third URL, so a page that has shrunk is held back until more have come."""

    def __init__(self) -> None:
        self.held = deque[Arrival]()
        self._alike: dict[int, tuple[int, int | None]] = {}  # by new digest: how many, and the old one they share

    @property
    def is_crowded(self) -> bool:
        return len(self.held) > _MOST_HELD

    def hold_if_shrunk(self, arrival: Arrival, old: Entry, old_size: int) -> bool:
        """Call it for each page that is refreshed."""
        count, shared = self._alike.get(hash(arrival.entry.digest), (0, hash(old.digest)))
        self._alike[hash(arrival.entry.digest)] = count + 1, shared if shared == hash(old.digest) else None
        if has_shrunk := arrival.size < _SHORTER * old_size:
            self.held.append(arrival)
        return has_shrunk

    def is_wall(self, arrival: Arrival) -> bool:
        """Copies of one page change together, and are no wall."""
        count, shared = self._alike[hash(arrival.entry.digest)]
        return count >= _FEWEST_ALIKE and shared is None
