"""Turns the links of pages and sitemaps into queued or refused URLs."""

from collections.abc import Iterable

from crawl_and_count import Page, Site, resolve_url

from .http.exchange import Reply
from .scope.links import SeenLinks, hrefs_on
from .scope.scope import Scope
from .scope.sitemaps import read_sitemap
from .scope.traps import MOST_LINKS, Trap, TrapDetector
from .state.frontier import Frontier, QueuedUrl
from .state.statuses import State

_DEEPEST_SITEMAP = 5


class Discovery:
    def __init__(self, site: Site, scope: Scope, frontier: Frontier) -> None:
        self._max_depth = site.max_depth
        self._scope = scope
        self._frontier = frontier
        self._uses_twin = False
        self._memory = SeenLinks()
        self._traps = TrapDetector()

    def follow_page(self, page: Page, job: QueuedUrl, reply: Reply, nofollow: bool) -> None:
        hrefs, may_follow = hrefs_on(page, reply.header("Refresh"))
        if len(hrefs) > MOST_LINKS:
            example = page.resolve(hrefs[-1]) or page.url
            self._frontier.refuse([(example, Trap.MANY_LINKS)])
            return
        if nofollow or not may_follow:
            veto: str | None = "linked only from pages that say nofollow"
        elif self._max_depth is not None and job.depth >= self._max_depth:
            veto = f"past the depth limit of {self._max_depth} (--max-depth)"
        else:
            veto = self._traps.trap_at(page, job.parent)
        if amp := _amp_copy_of(page):
            hrefs = [href for href in hrefs if page.resolve(href) != amp]
        # A vetoed link is not remembered, since another page may still lead to it.
        links = map(page.resolve, hrefs if veto else self._memory.new_hrefs(page, hrefs))
        self._add_pages(links, job.depth + 1, page.url, veto)

    def follow_sitemap(self, body: bytes, job: QueuedUrl) -> tuple[State, str]:
        pages, sitemaps, is_whole = read_sitemap(body)
        self._add_pages((resolve_url(job.url, page) for page in pages if page), 1, job.url)
        if job.depth < _DEEPEST_SITEMAP:
            for sitemap in sitemaps:
                self.add_sitemap(sitemap, job.url, job.depth + 1)
        return (State.READ, "") if is_whole else (State.SKIPPED, "a sitemap that is not valid")

    def add_sitemap(self, href: str, parent: str, depth: int = 1) -> None:
        link = resolve_url(parent, href)
        # Depth is counted in links, and a sitemap would make every page one step deep.
        if link and link.startswith("http") and self._max_depth is None:
            self._frontier.add([QueuedUrl(self._scope.normalise(link), depth, parent, is_sitemap=True)])

    def _has_twin(self, url: str) -> bool:
        """Whether the same page is already known with or without `www.`."""
        self._uses_twin |= self._scope.is_on_twin(url)
        twin = self._scope.twin_of(url) if self._uses_twin else None
        return twin is not None and self._frontier.state_of(twin) is not None

    def _add_pages(self, links: Iterable[str | None], depth: int, parent: str, veto: str | None = None) -> None:
        jobs, refused, scope = [], [], self._scope
        for link in links:
            if link and link.startswith(("http://", "https://")):
                url = scope.normalise(link)
                if reason := scope.refusal(url) or veto:
                    refused.append((url, reason))
                elif not self._has_twin(url):
                    jobs.append(QueuedUrl(url, depth, parent))
        self._frontier.add(jobs, shorten=self._max_depth is not None)
        self._frontier.refuse(refused)


def _amp_copy_of(page: Page) -> str | None:
    link = page.dom.select_one("link[rel~=amphtml][href]")
    return page.resolve(link.attr("href") or "") if link else None
