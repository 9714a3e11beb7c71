"""All that polite requests to one site need, put together once for the crawler, a spider and the other sources."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from crawl_and_count import Workspace, normalise_url, origin_of, resolve_url

from .http.credentials import Credentials
from .http.engine import Engine
from .http.exchange import Barred, CrawlHalted, Order
from .http.fetcher import Fetcher
from .http.gate import Gate
from .http.robots import Robots, RobotsUnreachable
from .http.scrapy_settings import settings_for
from .scope.scope import Scope
from .state.frontier import Frontier, open_frontier
from .state.statuses import FORBIDDEN_BY_ROBOTS, State


class Session:
    def __init__(self, workspace: Workspace, frontier: Frontier, spider_settings: Mapping[str, Any] | None) -> None:
        theirs, is_for_a_spider = {**workspace.scrapy_settings, **(spider_settings or {})}, spider_settings is not None
        self.settings = settings_for(theirs, is_for_a_spider)
        self.frontier, self.scope = frontier, Scope(workspace.site)
        self.credentials = Credentials(workspace.site, workspace.archive.secrets, theirs)
        if (site := workspace.site).cookies and not self.credentials.has_cookie_for(site.seeds[0]):
            workspace.console.say(f"No cookie in {site.cookies} is valid for {site.seeds[0]}. Export that site's anew.")
        self.gate = Gate(workspace, self.credentials, frontier, is_for_a_spider)
        self.gate.check = self._check
        self.engine = Engine(self.gate, self.settings, self.credentials.common_headers)
        self.fetcher = Fetcher(workspace, self.engine.download)
        self.robots = Robots(self.fetcher, self.gate, self.scope, workspace.console)
        self.refusal: Callable[[str], str | None] = self.scope.refusal

    async def _check(self, given: str, order: Order | None) -> None:
        url = normalise_url(resolve_url("file:///", given) or "file:///")
        # The same page with a signature in its query is still the one that was ordered.
        is_as_ordered = order and url.partition("?")[0] == order.url.partition("?")[0]
        by = "a middleware asked instead for a URL that is " if order else ""
        if not is_as_ordered and (refusal := self.refusal(self.scope.normalise(url))):
            raise Barred(State.SKIPPED, by + refusal)
        try:
            if not await self.robots.allows(url):
                raise Barred(State.FORBIDDEN, by + FORBIDDEN_BY_ROBOTS)
        except RobotsUnreachable as error:
            raise (
                CrawlHalted(error) if self.scope.is_home(origin_of(url)) else Barred(State.FAILED, str(error))
            ) from None


@contextmanager
def open_session(workspace: Workspace, spider_settings: Mapping[str, Any] | None = None) -> Iterator[Session]:
    with open_frontier(workspace.state) as frontier:
        yield Session(workspace, frontier, spider_settings)
