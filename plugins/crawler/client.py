"""The crawler's politeness, lent to the other sources."""

from crawl_and_count import Answer, Refused, UsageError, Workspace, normalise_url, origin_of, resolve_url
from crawl_and_count.registry import ClientWork, Misdirected
from crawl_and_count.web import MAX_PAGE_BYTES

from .http.exchange import CrawlHalted
from .http.robots import RobotsUnreachable
from .session import Session, open_session
from .state.statuses import REDIRECTS

_MOST_REDIRECTS = 10


def run_client(workspace: Workspace, work: ClientWork) -> None:
    site = workspace.site
    if not site.seeds:
        raise UsageError(f"The site '{site.name}' has no URL. Give it one with --seed URL.")
    with open_session(workspace) as session:
        session.engine.run(lambda: work(_Client(session)))


class _Client:
    def __init__(self, session: Session) -> None:
        self._scope, self._gate, self._fetcher, self._robots = (
            session.scope,
            session.gate,
            session.fetcher,
            session.robots,
        )
        self._allowed: set[str] = set()
        self.normalise = session.scope.normalise

    def allow(self, url: str) -> None:
        self._allowed.add(origin_of(url))

    def slow_down(self, url: str, gap: float, pause: float = 0) -> None:
        self._gate.pace(url).slow_down(gap, pause)

    def refusal(self, url: str) -> str | None:
        return self._scope.refusal(self._scope.at_home(url))

    def excludes(self, url: str) -> str | None:
        return self._scope.exclusion(self._scope.at_home(url))

    async def get(self, url: str, *, limit: int = MAX_PAGE_BYTES) -> Answer:
        try:
            return await self._follow(url, limit)
        except (CrawlHalted, RobotsUnreachable) as error:
            raise Refused(str(error)) from None

    async def _follow(self, url: str, limit: int) -> Answer:
        for _ in range(_MOST_REDIRECTS):
            if origin_of(url) not in self._allowed and not self._scope.has_host(url):
                host = origin_of(url).partition("://")[2]
                raise Misdirected(f"it leads to another host, which --host {host} would allow")
            if not await self._robots.allows(url):
                raise Refused(f"{origin_of(url)}/robots.txt forbids it")
            reply = await self._fetcher.get(url, limit)
            if reply.error:
                raise Refused(reply.error)
            target = resolve_url(url, reply.location) if reply.status in REDIRECTS and reply.location else None
            if not (target and target.startswith("http")):
                return reply.answer(url)
            self._scope.follow_seed(url, normalise_url(target))
            url = target.partition("#")[0]
        raise Misdirected("it redirects in a circle")
