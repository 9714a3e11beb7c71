"""The captures that the index lists, and what has become of each URL, in SQLite, so that a run can be resumed."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from crawl_and_count.storage import Coverage, Outcome

from .index import Capture, Query

FILE = "wayback.sqlite"
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS captures (
    page, url, timestamp, kind, status, digest, length, PRIMARY KEY (page, timestamp, digest)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS pages (page PRIMARY KEY, url, is_done DEFAULT 0, outcome, reason);
CREATE TABLE IF NOT EXISTS stored (page PRIMARY KEY, captures, guid);
CREATE TABLE IF NOT EXISTS memo (only INTEGER PRIMARY KEY, json);
"""


class Round(Struct):
    setting: str = ""  # a digest of all that decides which captures belong
    started: str = ""
    queries: list[Query] = msgspec.field(default_factory=list)  # that are still to be asked
    layout: tuple[str, str] | None = None
    finished: bool = True


class WorkList:
    def __init__(self, state: Path) -> None:
        self._db = sqlite3.connect(state / FILE)
        self._db.executescript(_SCHEMA)
        saved = self._db.execute("SELECT json FROM memo").fetchone()
        self.round = msgspec.json.decode(saved[0], type=Round) if saved else Round()

    def close(self) -> None:
        self._db.close()

    def commit(self) -> None:
        self._db.execute("REPLACE INTO memo VALUES (1, ?)", (msgspec.json.encode(self.round),))
        self._db.commit()

    def begin(self, setting: str, queries: list[Query]) -> None:
        """Resume the unfinished round, in which what failed is tried again, or start a new one."""
        if self.round.finished or self.round.setting != setting:
            self._db.execute("DELETE FROM captures")
            self._db.execute("DELETE FROM pages")
            self.round = Round(setting, Coverage.now(), queries, finished=False)
        self._db.execute("UPDATE pages SET is_done = 0 WHERE outcome = 'failed'")

    def add(self, captures: Iterable[tuple[str, Capture]]) -> None:
        """Each comes with the name of its page."""
        for page, capture in captures:
            self._db.execute("INSERT OR IGNORE INTO pages (page, url) VALUES (?, ?)", (page, capture.url))
            self._db.execute("INSERT OR IGNORE INTO captures VALUES (?, ?, ?, ?, ?, ?, ?)", (page, *capture))

    def waiting(self) -> list[str]:
        return [page for (page,) in self._db.execute("SELECT page FROM pages WHERE NOT is_done ORDER BY page")]

    def captures_of(self, page: str) -> list[Capture]:
        rows = self._db.execute("SELECT * FROM captures WHERE page = ? ORDER BY timestamp", (page,))
        return [Capture(*row[1:]) for row in rows]

    def settle(self, page: str, outcome: Outcome | None = None, reason: str = "") -> None:
        self._db.execute(
            "UPDATE pages SET is_done = 1, outcome = ?, reason = ? WHERE page = ?", (outcome, reason, page)
        )

    def stored_for(self, page: str) -> tuple[str, str]:
        """Give a digest of the captures that the stored page was chosen from, and its GUID."""
        row = self._db.execute("SELECT captures, guid FROM stored WHERE page = ?", (page,)).fetchone()
        return (row[0], row[1]) if row else ("", "")

    def note_stored(self, page: str, captures: str, guid: str) -> None:
        self._db.execute("REPLACE INTO stored VALUES (?, ?, ?)", (page, captures, guid))

    def guids(self) -> set[str]:
        return {guid for (guid,) in self._db.execute("SELECT guid FROM stored")}

    def misses(self) -> Iterator[tuple[Outcome, str, str]]:
        query = "SELECT outcome, reason, url FROM pages WHERE is_done AND outcome NOT NULL"
        for outcome, reason, url in self._db.execute(query):
            yield Outcome(outcome), reason, url
