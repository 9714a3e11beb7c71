"""robots.txt, by RFC 9309. No page of an origin is fetched before its rules are known."""

import asyncio
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

from crawl_and_count import Console, normalise_url, origin_of, resolve_url
from crawl_and_count.web import MAX_PAGE_BYTES

from ..scope.scope import Scope
from .addresses import may_lead_to
from .exchange import LONGEST_WAIT, CrawlHalted
from .fetcher import Fetcher, problem_of
from .gate import Gate
from .robots_file import RobotsFile

_PARSED_BYTES = 2**20  # the RFC asks for at least 500 KiB
_REDIRECTS = 5
_TIMEOUT = 20
_RULES_LAST = 86400
_FAILURE_LASTS = 600
_being_read = ContextVar[tuple[str, ...]]("being_read", default=())


class RobotsUnreachable(Exception):
    pass


@dataclass
class _Rules:
    parsed: RobotsFile | None = None
    problem: str = ""
    expires: float = 0


class Robots:
    def __init__(self, fetcher: Fetcher, gate: Gate, scope: Scope, console: Console) -> None:
        self._fetcher, self._gate = fetcher, gate
        self._scope = scope
        self._console = console
        self.add_sitemap: Callable[[str, str], None] = lambda sitemap, parent: None
        self._rules: dict[str, _Rules] = {}
        self._locks: dict[str, asyncio.Lock] = {}

    async def allows(self, url: str) -> bool:
        origin = origin_of(url)
        if (
            origin in _being_read.get() and self._locks[origin].locked()
        ):  # a middleware needs this in order to ask for robots.txt itself
            return True
        if origin not in self._locks:
            self._locks[origin], self._rules[origin] = asyncio.Lock(), _Rules()
        async with self._locks[origin]:
            rules = self._rules[origin]
            if rules.expires <= monotonic():
                outer = _being_read.set((*_being_read.get(), origin))
                try:
                    await self._load(origin, rules)
                finally:
                    _being_read.reset(outer)
        if rules.problem:
            raise RobotsUnreachable(rules.problem)
        return not rules.parsed or rules.parsed.allows(url)

    async def _load(self, origin: str, rules: _Rules) -> None:
        url = f"{origin}/robots.txt"
        try:
            text = await self._read(url)
        except RobotsUnreachable as error:
            if rules.problem or not rules.expires:  # yesterday's rules are better than none
                rules.problem = f"{url} cannot be read, so no page there may be fetched: {error}"
            rules.expires = monotonic() + _FAILURE_LASTS
            return
        rules.parsed = RobotsFile(text) if text else None
        rules.problem, rules.expires = "", monotonic() + _RULES_LAST
        if not rules.parsed:
            return
        if delay := rules.parsed.crawl_delay:
            if delay > LONGEST_WAIT:
                rules.expires = 0
                raise CrawlHalted(f"{url} sets a Crawl-delay of {delay:g} s, past the limit of {LONGEST_WAIT} s")
            pace = self._gate.pace(url)
            pace.crawl_delay = max(pace.crawl_delay, delay)
            self._console.say(f"{url} sets a Crawl-delay of {delay:g} s, so the crawl goes at that pace.")
        for sitemap in rules.parsed.sitemaps:
            self.add_sitemap(sitemap, url)

    async def _read(self, first: str) -> str:
        url = first
        for _ in range(_REDIRECTS + 1):
            reply = await self._fetcher.get(url, MAX_PAGE_BYTES, _TIMEOUT)
            if reply.error or reply.status in (407, 429) or reply.status >= 500:
                raise RobotsUnreachable(problem_of(reply))
            target = 300 <= reply.status < 400 and resolve_url(url, reply.location)
            if not target or not target.startswith("http"):
                return reply.body[:_PARSED_BYTES].decode("utf-8-sig", errors="replace") if reply.status < 300 else ""
            url = normalise_url(target)
            if not (self._scope.has_host(url) or await may_lead_to(first, url, self._gate.uses_proxy(url))):
                host = origin_of(url).partition("://")[2]
                raise RobotsUnreachable(f"it redirects to the private address {host}, which --host {host} would allow")
        return ""
