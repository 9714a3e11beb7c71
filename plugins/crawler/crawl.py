"""One run of the crawler: keeps visits going until the queue is empty or a limit is reached."""

import asyncio
import sys
from contextlib import suppress

from crawl_and_count import Failure, UsageError, Workspace, origin_of
from crawl_and_count.messages import counted

from .discovery import Discovery
from .explain import outcome_of
from .http.exchange import CrawlHalted
from .session import Session, open_session
from .speedometer import Speedometer
from .state.progress import Progress
from .state.review import Review
from .state.statuses import State
from .visit import Visitor


def crawl(workspace: Workspace) -> None:
    site = workspace.site
    if not site.seeds:
        raise UsageError(
            f"The site '{site.name}' has no seeds to crawl from. Give it one with --seed URL, or put saved "
            f"pages in its store: crawl-and-count import {site.name} PATH"
        )
    with open_session(workspace) as session:
        _Run(workspace, session).run()


class _Run:
    def __init__(self, workspace: Workspace, session: Session) -> None:
        self._workspace, self._session = workspace, session
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._scope, self._frontier = session.scope, session.frontier
        self._progress = Progress(workspace, session.frontier)
        hosts = len({origin_of(seed) for seed in self._site.seeds}) + len(self._site.hosts)
        self._width = self._site.concurrency * min(hosts, 8) + workspace.archive.writes_at_once
        self._visits: dict[asyncio.Task[None], int] = {}  # with the depth of each
        self._limit: str | None = None
        self._speedometer = Speedometer()

    def run(self) -> None:
        progress, frontier = self._progress, self._frontier
        progress.begin()
        for seed, target in frontier.round.seed_redirects:
            self._scope.follow_seed(seed, target)
        try:
            self._session.engine.run(self._work)
        except CrawlHalted as halt:
            if not progress.pages_in_this_run:
                raise Failure(f"{halt}. The store is unchanged. Check the URL, or try again later.") from None
            progress.end(f"{halt}; the same command resumes the crawl", cut_short=True)
            return
        except KeyboardInterrupt:
            if progress.pages_in_this_run:
                with suppress(Failure):
                    progress.checkpoint()
            raise
        if not progress.pages:
            seed = self._site.seeds[0]
            cause = self._limit or outcome_of(seed, frontier)
            raise Failure(f"No page could be fetched from {seed}: {cause}. The store is unchanged.")
        frontier.queue_again([State.ACTIVE])
        progress.end(self._limit if frontier.queued else None)
        skipped = (self._archive.stored(self._archive.guid_for(url)) for url, _ in frontier.details(State.SKIPPED))
        if strays := sum(1 for entry in skipped if entry and not entry.held):
            self._console.say(
                f"The count includes {counted(strays, 'stored pages')} that this crawl skipped. "
                "To leave those out, crawl into a new --out."
            )

    async def _work(self) -> None:
        site, frontier, session = self._site, self._frontier, self._session
        discovery = Discovery(site, self._scope, frontier)
        session.robots.add_sitemap = discovery.add_sitemap
        visitor = Visitor(self._workspace, session, self._progress, discovery)
        try:
            async with asyncio.timeout(site.max_time or None):
                for url in list(frontier.round.cookie_pages):
                    await visitor.is_alive(url)  # for its cookies
                await self._keep_visiting(visitor)
                if not self._limit and self._progress.retry_refused():
                    await self._keep_visiting(visitor)
                if self._progress.pages:
                    await self._review(visitor)
        except TimeoutError:
            self._limit = f"{site.out_of_time}; the same command resumes it"
        finally:
            for visit in self._visits:
                visit.cancel()
            await asyncio.gather(*self._visits, return_exceptions=True)

    async def _keep_visiting(self, visitor: Visitor) -> None:
        progress, frontier, visits = self._progress, self._frontier, self._visits
        finished = asyncio.Queue[asyncio.Task[None]]()
        while True:
            self._limit = progress.reached_limit()
            while not self._limit and self._has_room() and (job := frontier.take(self._deepest())):
                visit = asyncio.create_task(visitor.visit(job))
                visit.add_done_callback(finished.put_nowait)
                visits[visit] = job.depth
            if not visits:
                return
            visit = await finished.get()
            del visits[visit]
            visit.result()
            waiting = min(frontier.queued + len(visits), (self._site.max_pages or sys.maxsize) - progress.pages)
            done = f"{progress.pages:,} pages, {progress.size / 1e6:,.1f} MB, {frontier.queued:,} waiting"
            self._console.progress(f"Crawling: {done}, {self._speedometer.tick(waiting)}")

    async def _review(self, visitor: Visitor) -> None:
        """Pages are taken out only if one that this round stored is still there: all of a site can turn to 404."""
        review = Review(self._archive, self._frontier)
        control = next((entry for entry in self._frontier.entries() if not entry.held), None)
        if review.has_departures and control and not await visitor.is_alive(control.url):
            self._frontier.queue_again([State.DEAD])
            self._frontier.commit()
            raise CrawlHalted(f"{control.url} was there and now is not, so the site seems to be down")
        review.settle_departures()
        review.mark_missing_comments()

    def _has_room(self) -> bool:
        pages_left = (self._site.max_pages or sys.maxsize) - self._progress.pages
        return len(self._visits) < min(self._width, pages_left)

    def _deepest(self) -> int:
        """Seeds go first, since they can move the scope. Under a depth limit, each level waits for the last."""
        if not self._visits or (self._site.max_depth is None and 0 not in self._visits.values()):
            return sys.maxsize
        return min(self._visits.values())
