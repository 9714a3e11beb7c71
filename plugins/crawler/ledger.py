"""Keeps the store, its manifest and the frontier in step through one round of a crawl.

A round can span several runs. A page is written first and marked as done after, so whatever stops
a run, the next one finds either a finished page or a queued URL.
"""

import asyncio
import sys
from collections import Counter
from collections.abc import Sequence
from time import monotonic

import msgspec

from crawl_and_count import Coverage, Entry, Page, Workspace, page_guid

from ..uploads import Uploader
from . import walls
from .frontier import Frontier, Job, Memo, State

_CHECKPOINT_SECONDS = 10
_FEWEST_MASS_DEATHS = 10
_MASS_DEATH_SHARE = 0.8
_MASS_DEATH = (
    "is gone like nearly every stored page, which looks like a fault of the site, so its copy is kept; "
    "if they are gone for good, crawl into a new --out"
)
_SCOPE_SETTINGS = ("seeds", "hosts", "filters", "keep_params", "drop_params", "max_depth")


class Ledger:
    def __init__(self, workspace: Workspace, frontier: Frontier, uploader: Uploader) -> None:
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._frontier = frontier
        self._uploader = uploader
        self._present = dict(self._archive.store.list("pages/"))  # with their sizes
        self._lost = {guid for guid, entry in self._archive.entries.items() if entry.file not in self._present}
        self._walls = walls.Walls()
        self._saved_at = -float("inf")
        self._unsaved = 0
        self.pages = self.size = 0  # of the round
        self.pages_in_this_run = 0

    def begin(self) -> None:
        """Resume the unfinished round, or start a new one."""
        site, archive, frontier, memo = self._site, self._archive, self._frontier, self._frontier.memo
        settings = Entry.digest_of(msgspec.json.encode([getattr(site, name) for name in _SCOPE_SETTINGS]))
        if not memo.finished and memo.store == archive.store.location and archive.entries:
            entries = list(frontier.entries())
            archive.entries |= {entry.guid: entry for entry in entries if entry.file in self._present}
            lost = [entry.url for entry in entries if entry.file not in self._present]
            frontier.queue_again((State.ACTIVE, State.FAILED), lost)
            self.pages, self.size = frontier.stored()
            if memo.settings == settings and self.pages and not self.reached_limit():
                self._console.say(f"Resuming the crawl: {self.pages:,} pages done, {frontier.queued:,} waiting.")
                return
            archive.save()
        self.pages = self.size = 0
        frontier.clear()
        frontier.memo = Memo(archive.store.location, settings, Coverage.now(), False, not_before=memo.not_before)
        known = [entry for entry in archive.entries.values() if not entry.imported]
        if known:
            self._console.say(f"Refreshing {len(known):,} stored pages.")
        if site.max_depth is not None:
            known = [entry for entry in known if max(entry.depth, 1) <= site.max_depth]
        frontier.add([Job(seed, 0) for seed in site.seeds])
        frontier.add([Job(entry.url, max(entry.depth, 1)) for entry in known])
        frontier.save_memo()

    @property
    def pages_left(self) -> int:
        return (self._site.max_pages or sys.maxsize) - self.pages - len(self._walls.held)

    def reached_limit(self) -> str | None:
        if self.pages_left <= 0:
            return f"reached the limit of {self._site.max_pages:,} pages (--max-pages)"
        if self._site.max_bytes and self.size + sum(held.size for held in self._walls.held) >= self._site.max_bytes:
            return f"reached the limit of {self._site.max_bytes:,} bytes (--max-bytes)"
        return None

    def guid_for(self, url: str) -> str:
        guid = page_guid(url)
        entry = self._archive.entries.get(guid)
        # An imported page may be the only copy of what the site has since deleted.
        return page_guid(f"{url}#crawled") if entry and entry.imported else guid

    def stored_entry(self, guid: str) -> Entry | None:
        entry = self._archive.entries.get(guid)
        return entry if entry and entry.file in self._present else None

    async def stored_page(self, entry: Entry) -> Page:
        store = self._archive.store
        body = await asyncio.to_thread(store.read, entry.file) if store.remote else store.read(entry.file)
        if store.remote:
            self._archive.cache.add(entry.digest, body)
        return Page(entry.url, body, entry.charset)

    async def keep(self, arrival: walls.Arrival) -> None:
        old = self.stored_entry(arrival.entry.guid)
        if not (old and self._walls.hold_if_shrunk(arrival, old, self._present[old.file])):
            await self._store(*arrival)
        elif self._walls.is_crowded:
            await self._settle_oldest_held()

    async def settle_held(self) -> None:
        """Until then they count as in flight, so the next run fetches them again."""
        while self._walls.held:
            await self._settle_oldest_held()

    async def _settle_oldest_held(self) -> None:
        if self._walls.is_wall(arrival := self._walls.held.popleft()):
            self._frontier.settle(arrival.entry.url, State.FAILED, walls.PROBLEM)
        else:
            await self._store(*arrival)

    async def _store(self, entry: Entry, body: bytes | None, size: int) -> None:
        if body is not None and (writing := self._uploader.write(entry.file, body)):
            await asyncio.wrap_future(writing)
            self._archive.cache.add(entry.digest, body)
        known = self._frontier.look_up(entry.url)
        if known and known[0] is State.STORED:  # two redirects led here at once
            return
        self._archive.entries[entry.guid] = entry
        self._lost.discard(entry.guid)
        self.pages += 1
        self.pages_in_this_run += 1
        self.size += size
        self._unsaved += 1
        # Each checkpoint writes the whole manifest, so they get rarer as it grows.
        is_due = monotonic() - self._saved_at > _CHECKPOINT_SECONDS and self._unsaved * 10 >= self.pages
        if is_due or self.pages_in_this_run == 1:
            self.checkpoint()
        self._frontier.settle(entry.url, State.STORED, msgspec.json.encode(entry).decode(), size)

    def checkpoint(self) -> None:
        ended = "the crawl was stopped before its end; the same command resumes it"
        started = self._frontier.memo.started
        self._archive.coverage = Coverage(
            started=started, finished=Coverage.now(), ended=ended, complete=False, cut_short=True
        )
        self._archive.save()
        self._saved_at, self._unsaved = monotonic(), 0

    def end(self, why: str | None, gone: Sequence[str] = (), cut_short: bool = False) -> None:
        """Write the manifest. `why` is None if nothing is left to fetch."""
        frontier, archive = self._frontier, self._archive
        for guid in gone:
            archive.entries.pop(guid, None)
        if not why:
            self._forget_lost_pages()
        archive.coverage = Coverage(
            started=frontier.memo.started,
            finished=Coverage.now(),
            ended=why or "every page in scope was visited",
            complete=not why,
            cut_short=cut_short,
            reasons=frontier.reasons(),
        )
        archive.save()
        # After the manifest, which must never list a missing file.
        for file in self._present.keys() & map(Entry.file_of, gone):
            archive.store.delete(file)
        frontier.memo.finished = not why
        frontier.save_memo()

    def _forget_lost_pages(self) -> None:
        """A page whose file is missing, and that could not be fetched again, would fail every count."""
        for guid in self._lost:
            if (entry := self._archive.entries.get(guid)) and not entry.imported:
                del self._archive.entries[guid]
                self._frontier.settle(entry.url, State.FAILED, "its file is lost, and it cannot be fetched again")

    def doubt_mass_deaths(self) -> None:
        """Broken permalinks leave the home page up and turn the rest to 404. Those pages keep their copies."""
        dead = [url for url, _ in self._frontier.details(State.DEAD) if self.stored_entry(self.guid_for(url))]
        crawled = sum(not entry.imported and entry.file in self._present for entry in self._archive.entries.values())
        if len(dead) >= _FEWEST_MASS_DEATHS and len(dead) > _MASS_DEATH_SHARE * crawled:
            for url in dead:
                self._frontier.settle(url, State.FAILED, _MASS_DEATH)

    def gone(self) -> list[str]:
        """The GUIDs of stored pages that are dead, or have moved.

        Many that lead to one page, such as a login, have not moved.
        """
        redirects = dict(self._frontier.details(State.MOVED))
        ends = {url: _end_of(url, redirects) for url in redirects if self.stored_entry(self.guid_for(url))}
        arrivals = Counter(ends.values())
        gone = [url for url, _ in self._frontier.details(State.DEAD)]
        for url, end in ends.items():
            known = self._frontier.look_up(end)
            if arrivals[end] == 1 and known and known[0] in (State.STORED, State.DEAD):
                gone.append(url)
        return [guid for guid in map(self.guid_for, gone) if guid in self._archive.entries]


def _end_of(url: str, redirects: dict[str, str]) -> str:
    passed = set()
    while url in redirects and url not in passed:
        passed.add(url)
        url = redirects[url]
    return url
