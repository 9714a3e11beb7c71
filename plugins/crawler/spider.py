"""Runs a site's own Scrapy spider. It chooses the requests; the gate keeps them polite, and we store the pages."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator
from pkgutil import resolve_name
from time import monotonic
from typing import Any
from urllib.parse import urlsplit

import msgspec
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawl_and_count import Failure, Page, SettingError, Workspace, normalise_url, origin_of, resolve_url
from crawl_and_count.messages import describe

from .http.exchange import ORDER, Barred, CrawlHalted, Fault
from .http.robots import RobotsUnreachable
from .recorder import Recorder
from .scope.scope import OTHER_FOLDER
from .session import Session, open_session

_FAILING_URLS = 3
_PATIENCE = 15


def run_spider(workspace: Workspace) -> None:
    spider, site = _load(str(workspace.site.spider)), workspace.site
    starts = (resolve_url("file:///", url) for url in getattr(spider, "start_urls", ()))
    if not (seeds := site.seeds or [normalise_url(url) for url in starts if url]):
        raise SettingError("seeds", "give the site's URL, so that the spider's requests can be kept to it.")
    workspace = msgspec.structs.replace(workspace, site=msgspec.structs.replace(site, seeds=seeds))
    with open_session(workspace, dict(spider.custom_settings or {})) as session:
        _Run(workspace, session).run(spider)


def _load(name: str) -> type[Spider]:
    try:
        spider = resolve_name(name)
    except Exception as error:
        raise SettingError("spider", f"write it as module:Class. {describe(error)}") from None
    if not (isinstance(spider, type) and issubclass(spider, Spider)):
        raise SettingError("spider", f"{name} is no subclass of scrapy.Spider.")
    return spider


async def _start_as_before(spider: Any) -> AsyncIterator[Request]:
    """Scrapy itself no longer calls `start_requests`, which most spiders still have."""
    for request in spider.start_requests():
        yield request


class _Run(logging.Handler):
    """Scrapy only logs a spider's errors, so this listens to its log."""

    def __init__(self, workspace: Workspace, session: Session) -> None:
        super().__init__(logging.ERROR)
        self._site, self._session, self._recorder = workspace.site, session, Recorder(workspace, session)
        self._ended, self._is_cut_short = "", False
        self._error: BaseException | None = None
        self._closing: asyncio.Task[None] | None = None
        self._domains: list[str] = []
        self._noted = deque[BaseException](maxlen=100)  # Scrapy logs each of these a moment later
        self._failing: set[str] = set()  # the URLs that have failed since the site last answered
        self._failing_since = 0.0
        session.refusal, session.gate.on_reply = self._refusal, self._watch_health

    def _watch_health(self, url: str, has_failed: bool) -> None:
        if not (has_failed and self._failing):
            self._failing, self._failing_since = set(), monotonic()
        self._failing |= {url} if has_failed else set()
        if len(self._failing) >= _FAILING_URLS and monotonic() - self._failing_since > _PATIENCE:
            raise CrawlHalted(f"{origin_of(url)} is down")

    def _refusal(self, url: str) -> str | None:
        """A login form is often outside the seed's folder, and the spider's author has chosen what it does."""
        scope = self._session.scope
        host = f".{urlsplit(url).hostname}"
        if self._domains and not any(host.endswith(f".{domain.partition(':')[0]}") for domain in self._domains):
            return "outside the spider's allowed_domains"
        refusal = scope.exclusion(url) if scope.has_host(url) else scope.refusal(url)
        return None if refusal == OTHER_FOLDER else refusal

    def run(self, spider: type[Spider]) -> None:
        run, settings = self, self._session.settings

        class Outermost:
            @classmethod
            def from_crawler(cls, crawler: Crawler) -> "_Run":
                crawler.signals.connect(run._opened, signals.spider_opened)
                crawler.signals.connect(run._scraped, signals.item_scraped)
                crawler.signals.connect(run._dropped, signals.request_dropped)
                crawler.signals.connect(run._on_closed, signals.spider_closed)
                return run

        settings["DOWNLOADER_MIDDLEWARES_BASE"][Outermost] = -1
        settings.set("CONCURRENT_REQUESTS", 2 * self._site.concurrency, "cmdline")
        if self._site.max_depth is not None:
            settings.set("DEPTH_LIMIT", self._site.max_depth or -1, "cmdline")
        defaults: dict[str, Any] = {"name": self._site.name, "start_urls": self._site.seeds}
        defaults = {key: value for key, value in defaults.items() if not getattr(spider, key, None)}
        if hasattr(spider, "start_requests") and spider.start is Spider.start:
            defaults["start"] = _start_as_before
        named = type(spider.__name__, (spider,), defaults)
        logging.getLogger("scrapy").addHandler(self)
        try:
            self._session.engine.run_spider(named, self._interrupt)
        except KeyboardInterrupt as interrupt:
            self._error = interrupt
        finally:
            logging.getLogger("scrapy").removeHandler(self)
        self._recorder.finish(self._ended, self._is_cut_short, self._error)

    def _interrupt(self) -> None:
        if self._ended:  # a callback is still waiting for something
            raise KeyboardInterrupt
        self._stop("it was interrupted", KeyboardInterrupt())

    def _on_closed(self, reason: str) -> None:
        if not self._ended and reason != "finished":
            self._ended, self._is_cut_short = f"the spider closed itself: {reason}", True

    def _dropped(self, request: Request) -> None:
        if request.url in request.meta.get("redirect_urls", ()):
            self._recorder.fail("a redirect leads back to it", request.url)

    async def _opened(self, spider: Spider) -> None:
        self._domains = list(getattr(spider, "allowed_domains", None) or ())
        if self._site.max_time:
            asyncio.get_running_loop().call_later(self._site.max_time, self._stop, self._site.out_of_time)

    def _stop(self, why: str, error: BaseException | None = None) -> None:
        if not self._ended and (engine := self._session.engine.crawler.engine):
            self._ended, self._is_cut_short = why, bool(error)
            self._error = None if isinstance(error, CrawlHalted | RobotsUnreachable) else error
            self._session.engine.drop_requests()
            self._closing = asyncio.create_task(engine.close_spider_async(reason=why))

    async def process_request(self, request: Request) -> None:
        """robots.txt is read before any middleware works on a request, since it may have to work on that one too."""
        if ORDER not in request.meta:
            self._recorder.note_passwords(request)
            await self._session.robots.allows(self._site.seeds[0])

    def process_response(self, request: Request, response: Response) -> Response:
        if ORDER not in request.meta:
            self._record(self._recorder.take, request, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, CrawlHalted | RobotsUnreachable):
            self._stop(str(exception), exception)
        elif ORDER not in request.meta and not self._ended:
            self._noted.append(exception)
            self._recorder.note_failure(request.url, exception)

    def _scraped(self, item: object, response: Response | None) -> None:
        if isinstance(item, Page):
            self._record(self._recorder.take_page, item, response)

    def _record(self, action: Any, *arguments: object) -> None:
        try:
            if not self._ended and (limit := action(*arguments)):
                self._stop(limit)
        except Failure as failure:
            self._stop("the store failed", failure)

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if error and not (isinstance(error, Fault | Barred) or error in self._noted or self._ended):
            request = record.args.get("request") if isinstance(record.args, dict) else None
            self._recorder.fail(f"the spider failed: {describe(error)}", getattr(request, "url", self._site.seeds[0]))
