"""One run of `--source wayback`: lists a site's captures, and stores the best one of each URL."""

import asyncio
import re
import sqlite3
from contextlib import closing, suppress

from crawl_and_count import Entry, Failure, Refused, Workspace, resolve_url
from crawl_and_count.messages import counted
from crawl_and_count.registry import Client
from crawl_and_count.storage import Coverage, Outcome

from .index import Capture, WebArchive
from .pages import PageFetcher, candidates_among
from .queries import address_of, queries_for
from .work_list import FILE, WorkList

_RESUMES = "the same command resumes it"
_INTERRUPTED = f"the reading of the archive was stopped before its end; {_RESUMES}"
_MOST_FAILURES = 8  # in a row


def rebuild(workspace: Workspace) -> None:
    archive = workspace.archive
    if workspace.options.prefer_imported and archive.entries and "wayback" not in archive.accounts:
        return workspace.console.say("The store has pages already, so the archive is not asked. Another --out would.")
    archive.use_account("wayback")
    try:
        with closing(WorkList(workspace.state)) as work_list:
            return _Run(workspace, work_list).run()
    except sqlite3.Error as error:
        remedy = f"Check the disk's free space, or delete {FILE} there, which loses no page"
        raise Failure(f"Cannot use the list of captures in {workspace.state}: {error}. {remedy}.") from None


class _Run:
    def __init__(self, workspace: Workspace, work_list: WorkList) -> None:
        self._workspace, self._site, self._archive = workspace, workspace.site, workspace.archive
        self._address, self._list = address_of(workspace), work_list
        self._pages = self._bytes = self._failures = 0
        self._limit = self._until = ""

    def run(self) -> None:
        site = self._site
        queries, until = queries_for(self._workspace)
        self._until = queries[0].until if queries else ""
        decisive = (self._archive.store.location, self._address, until, site.seeds, site.hosts, site.filters)
        self._list.begin(Entry.digest_of(ascii((*decisive, site.max_depth)).encode()), queries)
        try:
            self._workspace.fetch(self._work)
        except Refused as refusal:
            if not self._has_pages():
                self._list.commit()
                raise Failure(
                    f"The archive at {self._address} cannot be read: {refusal}. The store is unchanged."
                ) from None
            return self._save(f"the archive stopped, since {refusal}; {_RESUMES}", cut_short=True)
        except KeyboardInterrupt:
            with suppress(Failure):
                self._save(_INTERRUPTED, cut_short=True)
            raise
        if not self._has_pages():
            causes = "".join(
                f" {url}: {reason}." for _, (_, reason, url) in zip(range(3), self._list.misses(), strict=False)
            )
            raise Failure(
                f"The archive at {self._address} gave no page under {site.seeds[0]}{until and f' up to {until}'}."
                f"{causes} {self._limit or 'Check the URL, and any --until'}."
            )
        self._list.round.finished = not self._limit
        for entry in filter(None, map(self._archive.entries.get, self._list.guids())):
            if re.sub(r"\D", "", entry.fetched) > self._until:  # an earlier run had a later bound
                self._archive.remove(entry)
        return self._save(self._limit or "every page that the archive lists was looked at")

    def _has_pages(self) -> bool:
        return not self._list.guids().isdisjoint(self._archive.entries)

    async def _work(self, client: Client) -> None:
        web = WebArchive(self._address, client, self._list.round.layout)
        try:
            async with asyncio.timeout(self._site.max_time or None):
                await self._read_index(web, client)
                waiting, fetcher = self._list.waiting()[::-1], PageFetcher(web, client, self._workspace, self._until)
                workers = [
                    asyncio.create_task(self._fetch_all(waiting, fetcher)) for _ in range(self._site.concurrency)
                ]
                try:
                    await asyncio.gather(*workers)
                finally:
                    for worker in workers:
                        worker.cancel()
        except TimeoutError:
            self._limit = f"{self._site.out_of_time}; {_RESUMES}"

    async def _read_index(self, web: WebArchive, client: Client) -> None:
        round_, listed = self._list.round, 0
        while round_.queries:
            captures, more = await web.captures(round_.queries[0])
            named = ((_page_of(capture, client), capture) for capture in captures)
            self._list.add((page, capture) for page, capture in named if page)
            round_.queries[:1], round_.layout = more, web.layout
            self._list.commit()
            listed += len(captures)
            self._workspace.console.progress(f"Reading the archive's index: {counted(listed, 'captures')}")

    async def _fetch_all(self, waiting: list[str], fetcher: PageFetcher) -> None:
        while waiting and not self._limit:
            if limit := self._site.limit_reached(self._pages, self._bytes):
                self._limit = limit
                return
            self._pages += 1
            is_stored = await self._fetch(waiting.pop(), fetcher)
            self._pages -= not is_stored
            self._workspace.console.progress(f"Rebuilding: {self._pages:,} pages, {len(waiting):,} URLs waiting")
            if is_stored and self._archive.is_checkpoint_due:
                self._save(_INTERRUPTED, cut_short=True)

    async def _fetch(self, page: str, fetcher: PageFetcher) -> bool:
        archive, captures = self._archive, self._list.captures_of(page)
        candidates = candidates_among(captures)
        if refusal := fetcher.why_not(captures, candidates):
            self._list.settle(page, Outcome.SKIPPED, refusal)
            return False
        choice = Entry.digest_of(ascii(candidates).encode())
        chosen_from, guid = self._list.stored_for(page)
        if not ((known := archive.stored(guid)) and chosen_from == choice and archive.is_intact(known)):
            best, problem = await fetcher.best_of(candidates)
            self._failures = self._failures + 1 if problem and not best else 0
            if self._failures >= _MOST_FAILURES:
                raise Refused(problem)
            if best:
                entry, _ = archive.add(best.url, best.body, charset=best.charset, fetched=best.fetched, imported=True)
                self._list.note_stored(page, "" if problem else choice, entry.guid)
                self._bytes += len(best.body)
                if known and known.guid != entry.guid and not problem:
                    archive.remove(known)
            if problem or not best:
                outcome = Outcome.FAILED if problem else Outcome.DEAD
                self._list.settle(page, outcome, problem or "the archive lists it, but replays no page")
                return bool(best)
        self._list.settle(page)
        return True

    def _save(self, why: str, cut_short: bool = False) -> None:
        """Write the manifest first, so that the list never names a page that the store lacks."""
        round_ = self._list.round
        coverage = Coverage(
            started=round_.started,
            finished=Coverage.now(),
            ended=why,
            complete=round_.finished,
            cut_short=cut_short,
            lower_bound=True,
        )
        for miss in () if why == _INTERRUPTED else self._list.misses():
            coverage.add(*miss)
        if self._archive.entries:
            self._archive.coverage = coverage
            self._archive.save()
        self._list.commit()


def _page_of(capture: Capture, client: Client) -> str | None:
    """Give what the captures of one page share, whether they have `www.`, https, `:80` or a tracking parameter."""
    url = resolve_url("http://invalid/", capture.url) if "://" in capture.url else None
    return url and client.normalise(url).partition("://")[2].removeprefix("www.")
