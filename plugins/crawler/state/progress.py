"""Keeps the store, its manifest and the frontier in step through one round of a crawl.

A round can span several runs. A page is written first and marked as done after, so whatever stops
a run, the next one finds either a finished page or a queued URL.
"""

import asyncio
from collections.abc import Sequence
from time import monotonic

import msgspec

from crawl_and_count import Entry, Page, Workspace
from crawl_and_count.storage import Coverage

from . import walls
from .departures import Departures
from .frontier import Frontier, QueuedUrl, SavedRound, State

_CHECKPOINT_SECONDS = 10
_SCOPE_SETTINGS = ("seeds", "hosts", "filters", "keep_params", "drop_params", "max_depth")


class Progress:
    def __init__(self, workspace: Workspace, frontier: Frontier) -> None:
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._frontier = frontier
        self._present = dict(self._archive.files)  # with their sizes
        self._lost = {guid for guid, entry in self._archive.entries.items() if entry.file not in self._present}
        self._saved_at = -float("inf")
        self._unsaved = 0
        self.pages = self.size = 0  # of the round
        self.pages_in_this_run = 0

    def begin(self) -> None:
        """Resume the unfinished round, or start a new one."""
        site, archive, frontier, round = self._site, self._archive, self._frontier, self._frontier.round
        settings = Entry.digest_of(msgspec.json.encode([getattr(site, name) for name in _SCOPE_SETTINGS]))
        if not round.finished and round.store == _printable(archive.store.location) and archive.entries:
            entries = list(frontier.entries())
            archive.entries |= {entry.guid: entry for entry in entries if entry.file in self._present}
            lost = [entry.url for entry in entries if entry.file not in self._present]
            frontier.queue_again((State.ACTIVE, State.FAILED), lost)
            self.pages, self.size = frontier.stored()
            if round.settings == settings and self.pages and not self.reached_limit():
                self._console.say(f"Resuming the crawl: {self.pages:,} pages done, {frontier.queued:,} waiting.")
                return
            archive.save()
        self.pages = self.size = 0
        frontier.clear()
        frontier.round = SavedRound(
            _printable(archive.store.location), settings, Coverage.now(), False, not_before=round.not_before
        )
        known = [entry for entry in archive.entries.values() if not entry.imported]
        if known:
            self._console.say(f"Refreshing {len(known):,} stored pages.")
        if site.max_depth is not None:
            known = [entry for entry in known if max(entry.depth, 1) <= site.max_depth]
        frontier.add([QueuedUrl(seed, 0) for seed in site.seeds])
        frontier.add([QueuedUrl(entry.url, max(entry.depth, 1)) for entry in known])
        frontier.save_round()

    def reached_limit(self) -> str | None:
        if self._site.max_pages and self.pages >= self._site.max_pages:
            return f"reached the limit of {self._site.max_pages:,} pages (--max-pages)"
        if self._site.max_bytes and self.size >= self._site.max_bytes:
            return f"reached the limit of {self._site.max_bytes:,} bytes (--max-bytes)"
        return None

    def guid_for(self, url: str) -> str:
        return self._archive.guid_for(url)

    def stored_entry(self, guid: str) -> Entry | None:
        entry = self._archive.entries.get(guid)
        return entry if entry and entry.file in self._present else None

    async def stored_page(self, entry: Entry) -> Page:
        store = self._archive.store
        body = await asyncio.to_thread(store.read, entry.file) if store.remote else store.read(entry.file)
        if store.remote:
            self._archive.cache.add(entry.digest, body)
        return Page(entry.url, body, entry.charset)

    async def keep(self, entry: Entry, body: bytes | None, size: int) -> None:
        """Write the body, unless the stored one still holds, and mark the page as done."""
        old = self.stored_entry(entry.guid)
        if body is not None and old and walls.has_shrunk(size, self._present[old.file]):
            if not self._is_done(entry):
                self._frontier.walls.hold(entry, body, old)
                self._count_as_done(old, size)
            return
        if body is not None:
            await self._write(entry, body)
        if self._is_done(entry):
            return
        self._archive.entries[entry.guid] = entry
        self._lost.discard(entry.guid)
        self.pages_in_this_run += 1
        self._unsaved += 1
        # Each checkpoint writes the whole manifest, so they get rarer as it grows.
        is_due = monotonic() - self._saved_at > _CHECKPOINT_SECONDS and self._unsaved * 10 >= self.pages
        if is_due or self.pages_in_this_run == 1:
            self.checkpoint()
        self._count_as_done(entry, size)

    async def _write(self, entry: Entry, body: bytes) -> None:
        details = {
            name: getattr(entry, name) for name in ("charset", "fetched", "etag", "last_modified", "depth", "nofollow")
        }
        if upload := self._archive.add(entry.url, body, **details)[1]:
            await asyncio.wrap_future(upload)

    def _is_done(self, entry: Entry) -> bool:
        """Two redirects can lead to one page at once."""
        return self._frontier.state_of(entry.url) is State.STORED

    def _count_as_done(self, entry: Entry, size: int) -> None:
        self._frontier.settle(entry.url, State.STORED, msgspec.json.encode(entry).decode(), size)
        self.pages += 1
        self.size += size

    async def settle_held(self) -> bool:
        """Store the pages that have shrunk, except for walls. False if none was held."""
        frontier, width = self._frontier, max(self._archive.writes_at_once, 1)
        if not frontier.walls.held(1):
            return False
        wall_digests = frontier.walls.digests()
        while batch := frontier.walls.held(width):
            await asyncio.gather(*(self._write(*held) for held in batch if held[0].digest not in wall_digests))
            for entry, _ in batch:
                frontier.walls.release(entry.url)
                if entry.digest in wall_digests:
                    frontier.revise(entry.url, State.FAILED, walls.PROBLEM)
                else:
                    frontier.revise(entry.url, State.STORED, msgspec.json.encode(entry).decode())
                    self._archive.entries[entry.guid] = entry
                    self.pages_in_this_run += 1
            frontier.commit()
        frontier.free_disk_space()
        self.pages, self.size = frontier.stored()
        return True

    def checkpoint(self) -> None:
        ended = "the crawl was stopped before its end; the same command resumes it"
        started = self._frontier.round.started
        self._archive.coverage = Coverage(
            started=started, finished=Coverage.now(), ended=ended, complete=False, cut_short=True
        )
        self._archive.save()
        self._saved_at, self._unsaved = monotonic(), 0

    def end(self, why: str | None, gone: Sequence[str] = (), cut_short: bool = False) -> None:
        """Write the manifest, without the URLs that are `gone`. `why` is None if nothing is left to fetch."""
        frontier, archive = self._frontier, self._archive
        removed = list(map(self.guid_for, gone))
        for guid in removed:
            archive.entries.pop(guid, None)
        if not why:
            self._forget_lost_pages()
        archive.coverage = Coverage(
            started=frontier.round.started,
            finished=Coverage.now(),
            ended=why or "every page in scope was visited",
            complete=not why,
            cut_short=cut_short,
            reasons=frontier.reasons(),
        )
        archive.save()
        # After the manifest, which must never list a missing file.
        for file in self._present.keys() & map(Entry.file_of, removed):
            archive.store.delete(file)
        frontier.round.finished = not why
        frontier.save_round()

    def _forget_lost_pages(self) -> None:
        """A page whose file is missing, and that could not be fetched again, would fail every count."""
        for guid in self._lost:
            if (entry := self._archive.entries.get(guid)) and not entry.imported:
                del self._archive.entries[guid]
                self._frontier.settle(entry.url, State.FAILED, "its file is lost, and it cannot be fetched again")

    def departures(self) -> Departures:
        crawled = (entry for entry in self._archive.entries.values() if not entry.imported)
        known = {entry.url for entry in crawled if entry.file in self._present or entry.guid in self._lost}
        return Departures(self._frontier, known)


def _printable(location: str) -> str:
    """A path need not be UTF-8."""
    return location.encode(errors="backslashreplace").decode()
