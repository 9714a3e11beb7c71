"""Tells a login or maintenance page that is served with a 200 from the pages that it stands in for.

A wall shows only at its third URL, so a page that has shrunk is held here until the round's end.
"""

import sqlite3

import msgspec

from crawl_and_count import Entry, without_paging

PROBLEM = (
    "now gives the same shorter page as several other URLs, such as a login, so its copy is kept; "
    "if that page is right, crawl into a new --out"
)
_FEWEST_THREADS = 3
_SHORTER = 0.9
_SCHEMA = """
CREATE TABLE IF NOT EXISTS shrunk (url TEXT PRIMARY KEY, thread TEXT, digest TEXT, old_digest TEXT);
CREATE TABLE IF NOT EXISTS held (url TEXT PRIMARY KEY, entry BLOB, body BLOB);
"""


def has_shrunk(size: int, old_size: int) -> bool:
    return size < _SHORTER * old_size


class Walls:
    """It shares the frontier's database, and so its transactions."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        db.executescript(_SCHEMA)

    def clear(self) -> None:
        self._db.execute("DELETE FROM shrunk")
        self._db.execute("DELETE FROM held")

    def hold(self, entry: Entry, body: bytes, old: Entry) -> None:
        url = entry.url
        self._db.execute(
            "REPLACE INTO shrunk VALUES (?, ?, ?, ?)", (url, without_paging(url), entry.digest, old.digest)
        )
        self._db.execute("REPLACE INTO held VALUES (?, ?, ?)", (url, msgspec.json.encode(entry), body))

    def held(self, most: int) -> list[tuple[Entry, bytes]]:
        rows = self._db.execute("SELECT entry, body FROM held LIMIT ?", (most,))
        return [(msgspec.json.decode(entry, type=Entry), body) for entry, body in rows]

    def release(self, url: str) -> None:
        self._db.execute("DELETE FROM held WHERE url = ?", (url,))

    def digests(self) -> set[str]:
        """Those of the walls. Copies of one page change together, as do the pages of one thread, and are none."""
        rows = self._db.execute(
            "SELECT digest FROM shrunk GROUP BY digest "
            "HAVING count(DISTINCT thread) >= ? AND count(DISTINCT old_digest) > 1",
            (_FEWEST_THREADS,),
        )
        return {digest for (digest,) in rows}
