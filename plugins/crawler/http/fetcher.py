"""Requests that are tried again after a passing fault, and given up when the site is down."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from time import monotonic

from crawl_and_count import Workspace, origin_of
from crawl_and_count.web import MAX_PAGE_BYTES, read_content_type

from ..state.statuses import REDIRECTS, WAY_IN, problem_of_status
from .challenges import is_challenge
from .exchange import LONGEST_WAIT, CrawlHalted, Download, Order, Reply

_TRIES = 3
_TRIES_WHEN_ASKED_TO_WAIT = 6
_LEAST_PATIENCE = 15
_MOST_CHALLENGES = 12
_MAY_BE_CHALLENGES = (401, 403, 405, 429, 503)

Permission = Callable[[str], Awaitable[bool]]  # whether robots.txt allows a URL


@dataclass
class _Health:
    """Of one origin."""

    good_url: str | None = None
    good_at: float = 0
    has_failed: bool = False
    challenges: int = 0  # in a row


def problem_of(reply: Reply) -> str:
    return reply.error or problem_of_status(reply.status)


class Fetcher:
    def __init__(self, workspace: Workspace, download: Download) -> None:
        self._site, self._archive = workspace.site, workspace.archive
        self._download = download
        self._health: dict[str, _Health] = {}
        self._started = monotonic()

    async def get_page(self, url: str, headers: dict[str, str], allows: Permission) -> Reply:
        """Like `get`, but a page is only blamed once it has failed on a site that is known to be up."""
        health = self._health.setdefault(origin_of(url), _Health())
        tries = 1 if health.has_failed and not health.good_url else _TRIES  # a site that is down is soon given up
        reply, last_try = await self._get(self._page_order(url, headers), tries)
        health.has_failed |= reply.is_transient
        if reply.is_transient and await self._comes_up(url, health, allows, since=last_try):
            reply, last_try = await self._get(self._page_order(url, headers), tries=1)
        if reply.is_challenge:
            health.challenges += 1
        elif 200 <= reply.status < 400 and not reply.is_transient:
            health.challenges = health.challenges if reply.status in REDIRECTS else 0  # a redirect may lead to one
            health.good_url, health.good_at = url, max(health.good_at, last_try)
        return reply

    async def get(self, url: str, limit: int, timeout: float | None = None) -> Reply:
        order = Order(url, {}, min(timeout or self._site.timeout, self._site.timeout), limit, html_only=False)
        return (await self._get(order, _TRIES, retry_timeouts=timeout is None))[0]

    def _page_order(self, url: str, headers: dict[str, str]) -> Order:
        return Order(url, headers, self._site.timeout, MAX_PAGE_BYTES, html_only=True)

    async def _comes_up(self, url: str, health: _Health, allows: Permission, since: float) -> bool:
        """Ask for a page that is known to work, until it does. False if there is no such page."""
        control, seed = health.good_url, self._site.seeds[0]
        if not control and seed != url and origin_of(seed) == origin_of(url) and await allows(seed):
            control = seed
        # The longer a crawl has run, the more it is worth waiting for.
        patience = min(max(health.good_at - self._started, _LEAST_PATIENCE), LONGEST_WAIT)
        while control and health.good_at < since:
            reply, asked = await self._get(self._page_order(control, {}), tries=1)
            if not reply.is_transient:
                health.good_url, health.good_at = control, asked
            elif not health.good_url or monotonic() - health.good_at > patience:
                raise CrawlHalted(f"{origin_of(url)} is down: {problem_of(reply)}")
        return bool(control)

    async def _get(self, order: Order, tries: int, retry_timeouts: bool = True) -> tuple[Reply, float]:
        """Give the reply, and when its request began. The gate backs off between the tries."""
        tried = 0
        while True:
            reply, tried = await self._send(order), tried + 1
            allowed = _TRIES_WHEN_ASKED_TO_WAIT if tries > 1 and order.was_asked_to_wait else tries
            if not reply.is_transient or tried >= allowed or (reply.timed_out and not retry_timeouts):
                return reply, order.started

    async def _send(self, order: Order) -> Reply:
        health = self._health.get(origin_of(order.url))
        if health and health.challenges >= _MOST_CHALLENGES:
            raise CrawlHalted(f"{origin_of(order.url)} challenges every request, so {WAY_IN}")
        order.started, order.was_asked_to_wait = monotonic(), False  # as they stay if a cache answers
        reply = await self._download(order)
        if order.html_only:
            reply.page = self._archive.page(order.url, reply.body, read_content_type(reply.header("Content-Type"))[1])
            may_be_one = 200 <= reply.status < 300 or reply.status in _MAY_BE_CHALLENGES
            reply.is_challenge = (
                may_be_one and is_challenge(reply, reply.page) and not self._archive.has_comments(reply.page)
            )
            reply.is_transient &= not reply.is_challenge
        return reply
