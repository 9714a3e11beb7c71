"""Runs Scrapy's engine, with our gate as its download handler. Only Scrapy's public API is used."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from scrapy import Request, Spider
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.settings import Settings

from crawl_and_count import Failure
from crawl_and_count.messages import describe

from ..state.statuses import State
from .exchange import ORDER, Barred, CrawlHalted, Fault, Order, Reply
from .gate import Gate, is_passing_fault


class Engine:
    def __init__(self, gate: Gate, settings: Settings, headers: dict[str, str]) -> None:
        self._gate, self._settings, self._headers = gate, settings, headers
        self._sending: set[asyncio.Task[Any]] = set()
        self._is_stopping = False
        self.crawler: Crawler

    async def download(self, order: Order) -> Reply:
        """Through the user's middlewares, and past the scheduler, whose work the frontier does."""
        assert self.crawler.engine
        request = Request(order.url, headers=self._headers | order.headers, meta={ORDER: order, "verbatim_url": True})
        try:
            response = await self.crawler.engine.download_async(request)
        except (CrawlHalted, Failure):
            raise
        except Exception as error:
            return failed(error)
        reply = Reply(response.status, response.headers, response.body, set_new_cookie=order.set_new_cookie)
        reply.is_transient = is_passing_fault(reply.status, reply.headers)
        return self._gate.without_secrets(reply) if self._gate.has_readers else reply  # a middleware may have made it

    async def _send(self, request: Request) -> Response:
        if self._is_stopping or not (task := asyncio.current_task()):
            raise IgnoreRequest
        self._sending.add(task)
        try:
            return await self._gate.send(request)
        except asyncio.CancelledError:  # Scrapy would wait for ever for a download that was cancelled
            raise IgnoreRequest from None
        finally:
            self._sending.discard(task)

    def drop_requests(self) -> None:
        """End those that are under way or await their turn, and send no more."""
        self._is_stopping = True
        for task in self._sending:
            task.cancel()

    def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Run `work` inside a crawl. Its errors, which Scrapy would only log, are raised here."""
        tasks: list[asyncio.Task[None]] = []
        drop_requests = self.drop_requests

        class Mirror(Spider):
            name = "crawl-and-count"

            async def start(self) -> AsyncIterator[Request]:
                tasks.append(asyncio.create_task(work()))
                await asyncio.wait(tasks)
                drop_requests()
                return
                yield  # Scrapy wants a generator

        self.run_spider(Mirror, on_interrupt=lambda: tasks[0].cancel() if tasks else self.drop_requests())
        if not tasks or tasks[0].cancelled():
            raise KeyboardInterrupt
        tasks[0].result()

    def run_spider(self, spider: type[Spider], on_interrupt: Callable[[], object]) -> None:
        send = self._send

        class Handler(BaseDownloadHandler):
            async def download_request(self, request: Request) -> Response:
                return await send(request)

        async def crawl() -> None:
            for number in handlers:
                asyncio.get_running_loop().add_signal_handler(number, on_interrupt)
            runner = AsyncCrawlerRunner(self._settings)
            self.crawler = runner.create_crawler(spider)
            try:
                await runner.crawl(self.crawler)
            except Exception as error:
                raise Failure(f"Scrapy could not start with your spider or settings: {describe(error)}") from None
            finally:
                await self._gate.wire.close()

        others = dict.fromkeys(("data", "file", "ftp", "s3"))
        self._settings.set("DOWNLOAD_HANDLERS", {"http": Handler, "https": Handler} | others, "cmdline")
        for library in ("scrapy", "asyncio", "aiohttp"):
            logging.getLogger(library).propagate = False
            logging.getLogger(library).addHandler(logging.NullHandler())
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            asyncio.run(crawl())
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def failed(error: Exception) -> Reply:
    if isinstance(error, Fault):
        return Reply(error=str(error), is_transient=error.is_transient, timed_out=error.timed_out)
    if isinstance(error, Barred):
        return Reply(error=str(error), state=error.state)
    if isinstance(error, IgnoreRequest):
        return Reply(error="left out by a middleware", state=State.SKIPPED)
    return Reply(error=f"a middleware failed: {describe(error)}")
