"""Takes one queued URL, through any redirects, to its outcome."""

import re
from concurrent.futures import Future

from msgspec.structs import replace

from crawl_and_count import Entry, Page, Workspace, normalise_url, origin_of, resolve_url
from crawl_and_count.storage import Coverage
from crawl_and_count.web import BadBody, looks_like_html, read_content_type

from .discovery import Discovery
from .http.exchange import CrawlHalted, Reply
from .http.fetcher import problem_of
from .http.robots import RobotsUnreachable
from .platforms import PlatformSpotter
from .scope.links import says_nofollow
from .scope.scope import OTHER_HOST
from .scope.sitemaps import MAX_SITEMAP_BYTES
from .session import Session
from .state.frontier import QueuedUrl
from .state.progress import Progress
from .state.statuses import CHALLENGED, FORBIDDEN_BY_ROBOTS, REDIRECTS, REFUSALS, SUCCESSES, State

_MOST_REDIRECTS = 20
_MOST_COOKIE_PAGES = 5
_LOGIN = re.compile(r"(?i)\b(?:log|sign)[-_]?(?:in|on)\b")


class Visitor:
    def __init__(self, workspace: Workspace, session: Session, progress: Progress, discovery: Discovery) -> None:
        self.archive, self.console = workspace.archive, workspace.console
        self.scope, self.credentials, self.frontier = session.scope, session.credentials, session.frontier
        self.fetcher, self.robots = session.fetcher, session.robots
        self.progress, self.discovery = progress, discovery
        self.spotter = PlatformSpotter(workspace, session.gate)

    async def visit(self, job: QueuedUrl) -> None:
        hops: list[tuple[str, State, str]] = []  # settled last, so that a kill repeats the whole chain
        address = self.scope.normalise(job.url)  # as it is asked for, with any session id that the site wants
        if address != job.url:
            hops.append((job.url, State.MOVED, address))
        first = job
        while True:
            job = job._replace(url=self.scope.normalise(address))
            if hops and not self._may_go_on(job, hops):
                break
            known, old = (None, None) if job.is_sitemap else await self.progress.stored_page(job.url)
            reply = await self._fetch(job, address, known)
            if reply is None:
                break
            if reply.set_new_cookie:
                self._remember_cookie_page(first.url)
            if reply.status not in REDIRECTS or not reply.location:
                await self._conclude(job, reply, known, old)
                break
            address = resolve_url(address, reply.location) or ""
            if problem := self._redirect_problem(job, address, len(hops)):
                hops.append((job.url, *problem))
                break
            hops.append((job.url, REDIRECTS[reply.status], self.scope.normalise(address)))
            address = address.partition("#")[0] if origin_of(address) == origin_of(hops[-1][2]) else hops[-1][2]
        for url, state, detail in hops:
            if url != job.url or state not in REDIRECTS.values():
                self.frontier.settle(url, state, detail)
        self.frontier.commit()

    async def is_alive(self, url: str) -> bool:
        """Ask for a page again, without storing it."""
        for _ in range(_MOST_REDIRECTS):
            try:
                if self.scope.refusal(self.scope.normalise(url)) or not await self.robots.allows(url):
                    break
            except RobotsUnreachable:
                break
            known = self.archive.stored(self.archive.guid_for(url))
            headers = {} if url in self.frontier.round.cookie_pages else _validators(known)
            reply = await self.fetcher.get_page(url, headers, self.robots.allows)
            if reply.status not in REDIRECTS:
                return reply.status in (*SUCCESSES, 304) and not reply.is_challenge
            url = resolve_url(url, reply.location) or ""
        return False

    def _remember_cookie_page(self, url: str) -> None:
        pages = self.frontier.round.cookie_pages
        if len(pages) < _MOST_COOKIE_PAGES and url not in pages:
            pages.append(url)
            self.frontier.save_round()

    def _may_go_on(self, job: QueuedUrl, hops: list[tuple[str, State, str]]) -> bool:
        """Whether to follow a redirect now. A page that is stored or queued needs no second visit."""
        if self.frontier.state_of(job.url) in (State.STORED, State.QUEUED, State.READ):
            return False
        self.frontier.claim(job._replace(parent=hops[-1][0]))
        return True

    def _redirect_problem(self, job: QueuedUrl, address: str, hops: int) -> tuple[State, str] | None:
        if hops >= _MOST_REDIRECTS:
            return State.FAILED, f"a redirect loop, or over {_MOST_REDIRECTS} redirects"
        if not address.startswith(("http://", "https://")):
            return State.SKIPPED, "redirects to something that is not an http or https URL"
        if job.depth == 0:
            self._follow_seed(job.url, normalise_url(address))
        target = self.scope.normalise(address)
        if not (refusal := self.scope.refusal(target, any_folder=job.is_sitemap)):
            return None
        if job.depth > 0:
            return State.SKIPPED, f"redirects to a URL that is {refusal}"
        if _LOGIN.search(target.split("/", 3)[-1]):
            return State.FAILED, f"redirects to a login at {target.partition('?')[0]}. Give a member's --cookies"
        if refusal == OTHER_HOST:
            refusal = f"on another host (--host {origin_of(target).partition('://')[2]} allows it)"
        return State.FAILED, f"redirects to {target}, which is {refusal}"

    def _follow_seed(self, seed: str, target: str) -> None:
        folder = self.scope.follow_seed(seed, target)
        if (seed, target) not in self.frontier.round.seed_redirects:
            self.frontier.round.seed_redirects.append((seed, target))
            self.frontier.save_round()
        if folder:
            self.console.say(f"{seed} redirects, so the crawl covers {folder}")
        if folder and self.credentials.has_secrets and not self.credentials.is_own(target):
            self.console.say(f"Your credentials are not sent there. If it needs them, use {target} as the seed.")

    async def _fetch(self, job: QueuedUrl, address: str, known: Entry | None) -> Reply | None:
        """There is no reply if the URL may not be fetched, and is settled."""
        try:
            if refusal := self.scope.refusal(job.url, any_folder=job.is_sitemap):
                self.frontier.settle(job.url, State.SKIPPED, refusal)
            elif not await self.robots.allows(address):
                self.frontier.settle(job.url, State.FORBIDDEN, FORBIDDEN_BY_ROBOTS)
            elif job.is_sitemap:
                return await self.fetcher.get(address, MAX_SITEMAP_BYTES)
            else:
                return await self.fetcher.get_page(address, _validators(known), self.robots.allows)
        except RobotsUnreachable as error:
            if self.scope.is_home(job.url):
                raise CrawlHalted(str(error)) from None
            self.frontier.settle(job.url, State.FAILED, str(error))
        return None

    async def _conclude(self, job: QueuedUrl, reply: Reply, known: Entry | None, old: Page | None) -> None:
        is_html, charset = read_content_type(reply.header("Content-Type"))
        if reply.status in (*SUCCESSES, 304) and not job.is_sitemap:
            self.spotter.look_at(job.url, reply, old.body if old else b"")
        if reply.status == 304 and known and old:
            await self._keep(job, replace(known, fetched=Coverage.now(), depth=job.depth, held=""), old, reply)
        elif reply.is_challenge:
            held = known and self.archive.hold(known, CHALLENGED)
            if held and old and not self.archive.accepts_losses:
                await self._keep(job, held, old, Reply())
            else:
                self.frontier.settle(job.url, State.FAILED, CHALLENGED)
        elif reply.error or reply.status not in SUCCESSES:
            self.frontier.settle(
                job.url, REFUSALS.get(reply.status, reply.state), self.archive.secrets.hide_text(problem_of(reply))
            )
        elif job.is_sitemap and not (looks_like_html(reply.body) and not self.scope.refusal(job.url)):
            try:
                self.frontier.settle(job.url, *self.discovery.follow_sitemap(reply.body, job))
            except BadBody as error:
                self.frontier.settle(job.url, State.FAILED, str(error))
        elif is_html is False or (is_html is None and not looks_like_html(reply.body)):
            self.frontier.settle(job.url, State.SKIPPED, "not HTML")
        elif not reply.body:
            self.frontier.settle(job.url, State.FAILED if old else State.SKIPPED, "an empty reply")
        else:
            await self._store(job, reply, charset, old)

    async def _store(self, job: QueuedUrl, reply: Reply, charset: str | None, old: Page | None) -> None:
        entry, upload = self.archive.add(
            job.url,
            reply.body,
            charset=charset,
            etag=reply.header("ETag") or None,
            last_modified=reply.header("Last-Modified") or None,
            depth=job.depth,
            nofollow=says_nofollow(reply.all_headers("X-Robots-Tag")),
            old=old,
        )
        if entry.held and old:  # the links of a login page or a parked domain lead nowhere that is wanted
            await self._keep(job, entry, old, Reply())
        else:
            page = reply.page if reply.page and reply.page.url == job.url else Page(job.url, reply.body, charset)
            await self._keep(job, entry, page, reply, upload)

    async def _keep(
        self, job: QueuedUrl, entry: Entry, page: Page, reply: Reply, upload: Future[None] | None = None
    ) -> None:
        self.discovery.follow_page(page, job, reply, entry.nofollow)
        del page.dom  # an upload can take a while, and the tree is the larger part
        await self.progress.keep(entry, upload, len(page.body))


def _validators(entry: Entry | None) -> dict[str, str]:
    headers = {"If-None-Match": entry.etag, "If-Modified-Since": entry.last_modified} if entry else {}
    return {name: value for name, value in headers.items() if value and value.isprintable()}
