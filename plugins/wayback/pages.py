"""Fetches captures, and judges each by its comments."""

import re
from contextlib import suppress

from crawl_and_count import Answer, Page, Refused, Workspace, resolve_url
from crawl_and_count.extraction import ExtractorFailure, Guard
from crawl_and_count.registry import Client, Misdirected
from crawl_and_count.web import looks_like_html, read_content_type

from .choice import Tried, best_capture
from .index import Capture, WebArchive

_REPLAYED = re.compile(r"/(\d{14})id_/(.*)")
_REVISIT = "warc/revisit"
_UNKNOWN = ("-", "unk", _REVISIT)


def candidates_among(captures: list[Capture]) -> list[Capture]:
    """Give one capture of each version of the page. A revisit may repeat a 404, or a capture of another URL."""
    described = {capture.digest for capture in captures if capture.kind != _REVISIT} - {"-"}
    versions: dict[str, Capture] = {}
    for capture in captures:
        may_be_html = capture.kind in _UNKNOWN or read_content_type(capture.kind)[0] is not False
        is_news = capture.kind != _REVISIT or capture.digest not in described
        if may_be_html and is_news and capture.status in ("200", "203", "-"):
            versions.setdefault(capture.timestamp if capture.digest == "-" else capture.digest, capture)
    return list(versions.values())


class PageFetcher:
    def __init__(self, web: WebArchive, client: Client, workspace: Workspace, until: str) -> None:
        self._web, self._client, self._archive, self._until = web, client, workspace.archive, until

    def why_not(self, captures: list[Capture], candidates: list[Capture]) -> str | None:
        if refusal := self._client.refusal(self._own_url(captures[0].url)):
            return refusal
        if candidates:
            return None
        return (
            "not HTML" if any(each.status == "200" for each in captures) else "captured only as an error or a redirect"
        )

    async def best_of(self, candidates: list[Capture]) -> tuple[Page | None, str]:
        """Give the best page that could be had, and what kept any other from us."""
        problems: list[str] = []

        async def fetch(place: int) -> Tried | None:
            try:
                page = self._page_in(await self._web.replay(candidates[place]), candidates[place])
            except Misdirected:  # a capture of a redirect, which leads nowhere
                return None
            except Refused as refusal:
                problems.append(str(refusal))
                return None
            return Tried(page, _comments_on(page)) if page else None

        best = await best_capture([capture.length for capture in candidates], fetch)
        return best and best.page, problems[0] if problems else ""

    def _page_in(self, answer: Answer, asked: Capture) -> Page | None:
        if answer.status not in (200, 203):
            # With that header it is what the site said then, and without it what the archive says now.
            if "memento-datetime" in answer.headers or answer.status == 404 or b"AccessControlException" in answer.body:
                return None
            raise Refused(f"the archive answers with HTTP {answer.status}")
        replayed = _REPLAYED.search(answer.url)
        given = asked._replace(timestamp=replayed[1], url=replayed[2]) if replayed else asked
        url, (is_html, charset) = self._own_url(asked.url), read_content_type(answer.headers.get("content-type", ""))
        is_same_page = _place(self._own_url(given.url)) == _place(url)
        if given.timestamp > self._until or not is_same_page or not (is_html or looks_like_html(answer.body)):
            return None
        page = self._archive.page(url, answer.body, charset)
        page.fetched = given.time
        return page if answer.body else None

    def _own_url(self, original: str) -> str:
        return self._client.normalise(resolve_url("http://invalid/", original) or original)


def _comments_on(page: Page) -> int:
    with suppress(ExtractorFailure):  # a count reports it
        return len(Guard().run(lambda page: page.comments, page, len(page.body)))
    return 0


def _place(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/").lower()
