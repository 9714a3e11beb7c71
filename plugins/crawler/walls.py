"""Tells a login or maintenance page that is served with a 200 from the pages that it stands in for."""

from crawl_and_count import Entry

PROBLEM = "now gives the same shorter page as several other URLs, such as a login; the stored copy is kept"
_MOST_ALIKE = 2
_SHORTER = 0.9


class Walls:
    def __init__(self) -> None:
        self._arrivals: dict[int, tuple[int, int | None]] = {}  # by new digest: how many, and the old one they share

    def hides(self, old: Entry, old_size: int, new: Entry, new_size: int) -> bool:
        """Call it for each page that is refreshed. Copies of one page change together, and are no wall."""
        count, shared = self._arrivals.get(hash(new.digest), (0, hash(old.digest)))
        shared = shared if shared == hash(old.digest) else None
        self._arrivals[hash(new.digest)] = count + 1, shared
        return count >= _MOST_ALIKE and shared is None and new_size < _SHORTER * old_size
