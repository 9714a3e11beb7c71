"""Polite requests: paced, tried again after a passing fault, and given up when the site is down."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from time import monotonic
from urllib.parse import urlsplit

from crawl_and_count import Workspace, origin_of
from crawl_and_count.web import MAX_PAGE_BYTES, read_content_type

from ..state.frontier import Frontier
from ..state.statuses import REDIRECTS, WAY_IN, problem_of_status
from .challenges import is_challenge
from .credentials import Credentials
from .pace import Pace
from .transport import Download, FetchRequest, Reply

LONGEST_WAIT = 900
_TRIES = 3
_TRIES_WHEN_ASKED_TO_WAIT = 6
_LEAST_PATIENCE = 15
_MOST_CHALLENGES = 12

Permission = Callable[[str], Awaitable[bool]]  # whether robots.txt allows a URL


class CrawlHalted(Exception):
    """The crawl has to stop for now. What is waiting stays queued for the next run."""


@dataclass
class _Health:
    """Of one origin."""

    good_url: str | None = None
    good_at: float = 0
    has_failed: bool = False
    challenges: int = 0  # in a row


def problem_of(reply: Reply) -> str:
    return reply.error or problem_of_status(reply.status)


def _is_transient(reply: Reply) -> bool:
    if reply.header("Memento-Datetime") and not reply.error:  # a web archive replays what a site once said
        return False
    return not reply.is_challenge and (reply.is_transient or reply.status in (408, 429) or reply.status >= 500)


class Fetcher:
    def __init__(self, workspace: Workspace, credentials: Credentials, download: Download, frontier: Frontier) -> None:
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._credentials = credentials
        self._download = download
        self._frontier = frontier
        self._paces: dict[str, Pace] = {}
        self._pace_of_origin: dict[str, Pace] = {}
        self._health: dict[str, _Health] = {}
        self._started = monotonic()

    def uses_proxy(self, url: str) -> bool:
        return bool(self._credentials.proxy_for(url))

    def pace(self, url: str) -> Pace:
        origin = origin_of(url)
        if origin not in self._pace_of_origin:
            host = (urlsplit(origin).hostname or "").removeprefix("www.")
            pace = self._paces.setdefault(host, Pace(self._site.delay, self._site.concurrency))
            if (wait := self._frontier.round.not_before.get(origin, 0) - time.time()) > 0:
                self._wait_as_asked(pace, origin, wait)
            self._pace_of_origin[origin] = pace
        return self._pace_of_origin[origin]

    async def get_page(self, url: str, headers: dict[str, str], allows: Permission) -> Reply:
        """Like `get`, but a page is only blamed once it has failed on a site that is known to be up."""
        health = self._health.setdefault(origin_of(url), _Health())
        tries = 1 if health.has_failed and not health.good_url else _TRIES  # a site that is down is soon given up
        reply, last_try = await self._get(self._order(url, headers, html_only=True), tries)
        health.has_failed |= _is_transient(reply)
        if _is_transient(reply) and await self._comes_up(url, health, allows, since=last_try):
            reply, last_try = await self._get(self._order(url, headers, html_only=True), tries=1)
        if reply.is_challenge:
            health.challenges += 1
        elif 200 <= reply.status < 400 and not _is_transient(reply):
            health.challenges = health.challenges if reply.status in REDIRECTS else 0  # a redirect may lead to one
            health.good_url, health.good_at = url, max(health.good_at, last_try)
        return reply

    async def get(self, url: str, limit: int, timeout: float | None = None) -> Reply:
        order = self._order(url, {}, html_only=False)
        order.limit, order.timeout = limit, min(timeout or order.timeout, order.timeout)
        return (await self._get(order, _TRIES, retry_timeouts=timeout is None))[0]

    def _order(self, url: str, headers: dict[str, str], html_only: bool) -> FetchRequest:
        return FetchRequest(
            url, headers, self._credentials.proxy_for(url), self._site.timeout, MAX_PAGE_BYTES, html_only
        )

    async def _comes_up(self, url: str, health: _Health, allows: Permission, since: float) -> bool:
        """Ask for a page that is known to work, until it does. False if there is no such page."""
        control, seed = health.good_url, self._site.seeds[0]
        if not control and seed != url and origin_of(seed) == origin_of(url) and await allows(seed):
            control = seed
        # The longer a crawl has run, the more it is worth waiting for.
        patience = min(max(health.good_at - self._started, _LEAST_PATIENCE), LONGEST_WAIT)
        while control and health.good_at < since:
            reply, asked = await self._get(self._order(control, {}, html_only=True), tries=1)
            if not _is_transient(reply):
                health.good_url, health.good_at = control, asked
            elif not health.good_url or monotonic() - health.good_at > patience:
                raise CrawlHalted(f"{origin_of(url)} is down: {problem_of(reply)}")
        return bool(control)

    async def _get(self, order: FetchRequest, tries: int, retry_timeouts: bool = True) -> tuple[Reply, float]:
        pace, extra_headers, tried = self.pace(order.url), order.headers, 0
        while True:
            async with pace.turn() as started:
                order.headers = self._credentials.headers_for(order.url) | extra_headers
                reply = await self._send(order)
                self._take_cookies(order.url, reply)
                if not _is_transient(reply):
                    pace.succeeded(started)
                    return reply, started
                pace.back_off(started, overloaded=reply.status in (429, 503))
                if (wait := _retry_after(reply, pace.least_wait)) is not None:
                    self._frontier.round.not_before[origin_of(order.url)] = time.time() + wait
                    self._frontier.save_round()
                    self._wait_as_asked(pace, origin_of(order.url), wait)
            tried += 1
            allowed = _TRIES_WHEN_ASKED_TO_WAIT if tries > 1 and wait is not None else tries
            if tried >= allowed or (reply.timed_out and not retry_timeouts):
                return reply, started

    async def _send(self, order: FetchRequest) -> Reply:
        """Nothing past this point sees a secret."""
        health, secrets = self._health.get(origin_of(order.url)), self._credentials.secrets
        if health and health.challenges >= _MOST_CHALLENGES:
            raise CrawlHalted(f"{origin_of(order.url)} challenges every request, so {WAY_IN}")
        if not secrets:
            reply = await self._download(order)
        else:
            reply = await self._download(replace(order, url=self._credentials.address_for(order.url)))
            reply.body = secrets.hide(reply.body)
            for name in (name for name in ("Location", "Refresh") if name in reply.headers):
                reply.headers.setlist(name, list(map(secrets.hide, reply.headers.getlist(name))))
        if order.html_only:
            reply.page = self._archive.page(order.url, reply.body, read_content_type(reply.header("Content-Type"))[1])
            reply.is_challenge = is_challenge(reply, reply.page) and not self._archive.has_comments(reply.page)
        return reply

    def _wait_as_asked(self, pace: Pace, origin: str, seconds: float) -> None:
        pace.pause(seconds)
        if seconds > LONGEST_WAIT:
            raise CrawlHalted(f"{origin} asks for a wait of {seconds / 60:,.0f} minutes (Retry-After)")
        if seconds >= 2:
            self._console.say(f"{origin} asks for a wait of {seconds:.0f} s (Retry-After). Waiting.")

    def _take_cookies(self, url: str, reply: Reply) -> None:
        cookies = reply.all_headers("Set-Cookie")
        if cookies and self._credentials.take_cookies(url, cookies):
            reply.set_new_cookie = True


def _retry_after(reply: Reply, least_wait: float) -> float | None:
    value = reply.header("Retry-After").strip()
    if not value and reply.status == 429:
        return least_wait or None
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return min(float(value), 86400)
    until, now = parsedate_tz(value), parsedate_tz(reply.header("Date"))
    try:
        # By the server's own clock, which may differ from ours.
        return until and min(max(mktime_tz(until) - (mktime_tz(now) if now else time.time()), 0), 86400)
    except (OverflowError, ValueError):
        return None
