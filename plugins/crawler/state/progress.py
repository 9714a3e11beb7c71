"""Keeps the archive and the frontier in step through one round of a crawl.

A round can span several runs. A page is written first and marked as done after, so whatever stops
a run, the next one finds either a finished page or a queued URL.
"""

import asyncio
from concurrent.futures import Future
from time import monotonic

import msgspec

from crawl_and_count import Entry, Page, Workspace
from crawl_and_count.storage import Coverage, ReasonKind

from .frontier import Frontier, QueuedUrl, SavedRound
from .statuses import CHALLENGED, State

_CHECKPOINT_SECONDS = 10
_SCOPE_SETTINGS = ("seeds", "hosts", "filters", "keep_params", "drop_params", "max_depth")


class Progress:
    def __init__(self, workspace: Workspace, frontier: Frontier) -> None:
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._frontier = frontier
        crawled = (entry for entry in self._archive.entries.values() if entry.is_crawled)
        self._unsound = {entry.guid for entry in crawled if entry.file not in self._archive.files}  # lost or damaged
        self._saved_at = -float("inf")
        self._unsaved = 0
        self._to_retry: list[str] = []
        self.pages = self.size = 0  # of the round
        self.pages_in_this_run = 0

    def begin(self) -> None:
        """Resume the unfinished round, or start a new one."""
        site, archive, frontier, last = self._site, self._archive, self._frontier, self._frontier.round
        settings = Entry.digest_of(msgspec.json.encode([getattr(site, name) for name in _SCOPE_SETTINGS]))
        store = archive.store.location.encode(errors="backslashreplace").decode()  # a path need not be UTF-8
        if not last.finished and last.store == store and archive.entries:
            self._replay()
            if last.settings == settings and self.pages and not self.reached_limit():
                self._console.say(f"Resuming the crawl: {self.pages:,} pages done, {frontier.queued:,} waiting.")
                return
            archive.save()
        self.pages, self.size, self._to_retry = 0, 0, []
        frontier.clear()
        frontier.round = SavedRound(store, settings, Coverage.now(), False, not_before=last.not_before)
        known = [entry for entry in archive.entries.values() if entry.is_crawled]
        if known:
            self._console.say(f"Refreshing {len(known):,} stored pages.")
        if site.max_depth is not None:
            known = [entry for entry in known if max(entry.depth, 1) <= site.max_depth]
        frontier.add([QueuedUrl(seed, 0) for seed in site.seeds])
        frontier.add([QueuedUrl(entry.url, max(entry.depth, 1)) for entry in known])
        frontier.save_round()

    def _replay(self) -> None:
        """Give the manifest what the frontier has recorded since its last checkpoint."""
        archive, frontier, again = self._archive, self._frontier, []
        for entry in frontier.entries():
            if entry.file not in archive.files:
                again.append(entry.url)
            elif entry.guid not in archive.entries or archive.entries[entry.guid].fetched <= entry.fetched:
                archive.entries[entry.guid] = entry
                self._to_retry += [entry.url] if entry.held else []
        for url, reason in list(frontier.details(State.FAILED)):
            (self._to_retry if reason == CHALLENGED else again).append(url)
        frontier.queue_again([State.ACTIVE], again)
        self.pages, self.size = frontier.stored()

    def retry_refused(self) -> bool:
        """Queue what earlier runs were refused. It comes last, so that it cannot keep a crawl from the rest."""
        urls, self._to_retry = self._to_retry, []
        self._frontier.queue_again(urls=urls)
        self.pages, self.size = self._frontier.stored()
        return bool(urls)

    def reached_limit(self) -> str | None:
        return self._site.limit_reached(self.pages, self.size)

    async def stored_page(self, url: str) -> tuple[Entry | None, Page | None]:
        """The entry is None unless its page is sound, so that a damaged one is fetched whole."""
        archive = self._archive
        if not (entry := archive.stored(archive.guid_for(url))):
            return None, None
        page = await asyncio.to_thread(archive.read, entry) if archive.store.remote else archive.read(entry)
        if not (page and entry.matches(page.body)):
            self._unsound.add(entry.guid)
            return None, page
        if archive.store.remote:
            archive.cache.add(entry.digest, page.body)
        return entry, page

    async def keep(self, entry: Entry, upload: Future[None] | None, size: int) -> None:
        """Mark a page as done, once it is in the store."""
        if upload:
            await asyncio.wrap_future(upload)
        if self._frontier.state_of(entry.url) is State.STORED:  # two redirects can lead to one page at once
            entry = self._archive.entries[entry.guid]
            return self._frontier.revise(entry.url, State.STORED, msgspec.json.encode(entry).decode())
        self._archive.entries[entry.guid] = entry
        if not entry.held:
            self._unsound.discard(entry.guid)
        self.pages_in_this_run += 1
        self._unsaved += 1
        # Each checkpoint writes the whole manifest, so they get rarer as it grows.
        is_due = monotonic() - self._saved_at > _CHECKPOINT_SECONDS and self._unsaved * 10 >= self.pages
        if is_due or self.pages_in_this_run == 1:
            self.checkpoint()
        self._frontier.settle(entry.url, State.STORED, msgspec.json.encode(entry).decode(), size)
        self.pages += 1
        self.size += size
        return None

    def checkpoint(self) -> None:
        ended = "the crawl was stopped before its end; the same command resumes it"
        started = self._frontier.round.started
        self._archive.coverage = Coverage(
            started=started, finished=Coverage.now(), ended=ended, complete=False, cut_short=True
        )
        self._archive.save()
        self._saved_at, self._unsaved = monotonic(), 0

    def end(self, why: str | None, cut_short: bool = False) -> None:
        """Write the manifest. `why` is None if nothing is left to fetch."""
        frontier, archive = self._frontier, self._archive
        if not why:
            self._give_up_unsound_pages()
        coverage = Coverage(
            started=frontier.round.started,
            finished=Coverage.now(),
            complete=not why,
            cut_short=cut_short,
            reasons=frontier.reasons(),
        )
        was_refused = coverage.of_kind(ReasonKind.BLOCKED) or coverage.of_kind(ReasonKind.HIDDEN_COMMENTS)
        coverage.ended = why or ("the site refused some pages" if was_refused else "every page in scope was visited")
        archive.coverage = coverage
        archive.save()
        frontier.round.finished = not why
        frontier.save_round()

    def _give_up_unsound_pages(self) -> None:
        """A page that is lost or damaged, and could not be fetched again, would fail every count."""
        for entry in filter(None, map(self._archive.entries.get, self._unsound)):
            self._archive.remove(entry)
            self._frontier.revise(
                entry.url, State.FAILED, "its file is lost or damaged, and it cannot be fetched again"
            )
