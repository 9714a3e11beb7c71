"""What is queued and what became of each URL, in SQLite, so that a kill loses only what was in flight."""

import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from crawl_and_count import Entry, Failure
from crawl_and_count.storage import Outcome, Reason

from .statuses import KINDS, State

log = logging.getLogger(__name__)

_FILE = "frontier.sqlite"
_SCHEMA = """
PRAGMA page_size = 1024;  -- each stored page commits a few rows, and so rewrites several of these
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA wal_autocheckpoint = 10000;
PRAGMA cache_size = -16000;
CREATE TABLE IF NOT EXISTS urls (
    url TEXT NOT NULL UNIQUE, depth INTEGER NOT NULL, parent TEXT, is_sitemap INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued', detail TEXT NOT NULL DEFAULT '', size INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS queue ON urls (depth) WHERE state = 'queued';
CREATE TABLE IF NOT EXISTS refused (url TEXT PRIMARY KEY, reason TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS memo (only INTEGER PRIMARY KEY, json BLOB NOT NULL);
"""


class QueuedUrl(NamedTuple):
    url: str
    depth: int
    parent: str | None = None
    is_sitemap: bool = False


class SavedRound(Struct):
    """What the next run has to know about this round of the crawl."""

    store: str = ""
    settings: str = ""  # a digest of those that decide which URLs belong
    started: str = ""
    finished: bool = True
    seed_redirects: list[tuple[str, str]] = field(default_factory=list)
    cookie_pages: list[str] = field(default_factory=list)  # visited again, since cookies are never saved
    not_before: dict[str, float] = field(default_factory=dict)  # Retry-After, by origin


class Frontier:
    def __init__(self, state: Path) -> None:
        self._db = sqlite3.connect(state / _FILE)
        self._db.executescript(_SCHEMA)
        self._migrate()
        saved = self._db.execute("SELECT json FROM memo").fetchone()
        self.round = msgspec.json.decode(saved[0], type=SavedRound) if saved else SavedRound()
        self.queued = self._count_queued()

    def _migrate(self) -> None:
        """0.2.0 kept pages that had shrunk in a table until the round's end. They are fetched again."""
        if self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'held'").fetchone():
            self._db.executescript(
                "BEGIN; UPDATE urls SET state = 'queued', detail = '', size = 0 WHERE url IN (SELECT url FROM held); "
                "DROP TABLE held; DROP TABLE IF EXISTS shrunk; COMMIT"
            )

    def close(self) -> None:
        self._db.close()

    def commit(self) -> None:
        self._db.commit()

    def save_round(self) -> None:
        self._db.execute("REPLACE INTO memo VALUES (1, ?)", (msgspec.json.encode(self.round),))
        self.commit()

    def _count_queued(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM urls WHERE state = 'queued'").fetchone()[0])

    def clear(self) -> None:
        self._db.execute("DELETE FROM urls")
        self._db.execute("DELETE FROM refused")
        self.queued = 0

    def queue_again(self, states: Iterable[State] = (), urls: Iterable[str] = ()) -> None:
        for column, values in (("state", states), ("url", urls)):
            update = f"UPDATE urls SET state = 'queued', detail = '', size = 0 WHERE {column} = ?"
            self._db.executemany(update, [(value,) for value in values])
        self.queued = self._count_queued()

    def add(self, jobs: list[QueuedUrl], shorten: bool = False) -> None:
        """Queue those that are new. With `shorten`, one that is queued already takes the lesser depth."""
        insert = "INSERT OR IGNORE INTO urls (url, depth, parent, is_sitemap) VALUES (?, ?, ?, ?)"
        self.queued += max(self._db.executemany(insert, jobs).rowcount, 0)
        if shorten:
            update = "UPDATE urls SET depth = :depth WHERE url = :url AND state = 'queued' AND depth > :depth"
            self._db.executemany(update, [job._asdict() for job in jobs])

    def refuse(self, urls_and_reasons: list[tuple[str, str]]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO refused VALUES (?, ?)", urls_and_reasons)
        for url, reason in urls_and_reasons:
            log.info("%s is not followed: it is %s", url, reason)

    def take(self, deepest: int) -> QueuedUrl | None:
        """The next job, breadth first."""
        row = self._db.execute(
            "SELECT url, depth, parent, is_sitemap FROM urls WHERE state = 'queued' AND depth <= ? "
            "ORDER BY depth, rowid LIMIT 1",
            (deepest,),
        ).fetchone()
        if not row:
            return None
        self._db.execute("UPDATE urls SET state = 'active' WHERE url = ?", (row[0],))
        self.queued -= 1
        return QueuedUrl(*row)

    def claim(self, job: QueuedUrl) -> None:
        """Take on a URL that a redirect led to."""
        self._db.execute("INSERT OR IGNORE INTO urls VALUES (?, ?, ?, ?, 'active', '', 0)", job)

    def settle(self, url: str, state: State, detail: str = "", size: int = 0) -> None:
        if state is not State.STORED:
            log.info("%s is %s %s", url, state, detail and f"({detail})")
        self._db.execute(
            "UPDATE urls SET state = ?, detail = ?, size = ? WHERE url = ? AND state != 'stored'",
            (state, detail, size, url),
        )

    def revise(self, url: str, state: State, detail: str) -> None:
        """Unlike `settle`, this changes a stored page too."""
        self._db.execute("UPDATE urls SET state = ?, detail = ? WHERE url = ?", (state, detail, url))

    def look_up(self, url: str) -> tuple[State, str, str | None] | None:
        """A URL's state, the detail, and the page that led to it."""
        row = self._db.execute("SELECT state, detail, parent FROM urls WHERE url = ?", (url,)).fetchone()
        return row and (State(row[0]), row[1], row[2])

    def state_of(self, url: str) -> State | None:
        known = self.look_up(url)
        return known[0] if known else None

    def refusal(self, url: str) -> str | None:
        row = self._db.execute("SELECT reason FROM refused WHERE url = ?", (url,)).fetchone()
        return row and str(row[0])

    def details(self, state: State) -> Iterator[tuple[str, str]]:
        yield from self._db.execute("SELECT url, detail FROM urls WHERE state = ?", (state,))

    def entries(self) -> Iterator[Entry]:
        return (msgspec.json.decode(detail, type=Entry) for _, detail in self.details(State.STORED))

    def stored(self) -> tuple[int, int]:
        """This round's pages and bytes."""
        pages, size = self._db.execute("SELECT count(*), total(size) FROM urls WHERE state = 'stored'").fetchone()
        return pages, int(size)

    def reasons(self) -> list[Reason]:
        found: dict[tuple[str, str], Reason] = {}
        for state, reason, url in self._db.execute(
            "SELECT state, detail, url FROM urls WHERE state IN ('failed', 'forbidden', 'dead', 'skipped') "
            "UNION ALL SELECT 'skipped', reason, url FROM refused WHERE url NOT IN (SELECT url FROM urls)"
        ):
            if (state, reason) not in found:
                found[state, reason] = Reason(Outcome(state), reason, kind=KINDS.get(reason))
            found[state, reason].add(url)
        return sorted(found.values(), key=lambda reason: (list(Outcome).index(reason.outcome), -reason.count))


@contextmanager
def open_frontier(state: Path) -> Iterator[Frontier]:
    try:
        with closing(Frontier(state)) as frontier:
            yield frontier
    except (sqlite3.Error, msgspec.DecodeError) as error:
        is_disk = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY"))
        remedy = "Check the disk's free space" if is_disk else f"Delete {_FILE} there, which loses no page"
        raise Failure(
            f"Cannot use the crawl's queue in {state}: {error}. {remedy}, then run the same command."
        ) from None


@contextmanager
def read_frontier(state: Path) -> Iterator[Frontier]:
    """Change nothing in `state`, which may be read-only or absent."""
    if os.access(state, os.W_OK) and os.access(state / _FILE, os.W_OK):
        with open_frontier(state) as frontier:
            yield frontier
        return
    with tempfile.TemporaryDirectory() as scratch:  # SQLite writes beside a database even to read it
        for file in state.glob(f"{_FILE}*"):
            shutil.copyfile(file, Path(scratch, file.name))
        with open_frontier(Path(scratch)) as frontier:
            yield frontier
