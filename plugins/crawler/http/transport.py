"""Scrapy, set up to make exactly the requests that it is given: one request, one reply."""

from __future__ import annotations

import asyncio
import logging
import signal
import ssl
import string
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace
from typing import Any, cast
from urllib.parse import quote

from scrapy import Request, Spider, exceptions, signals
from scrapy.core.downloader.handlers._aiohttp import AiohttpDownloadHandler
from scrapy.crawler import AsyncCrawlerRunner, Crawler
from scrapy.http import Headers

from crawl_and_count import Answer, Page
from crawl_and_count.web import BadBody, decompress, read_content_type, too_large

# aiohttp's own limits are 8 kB and 128 headers, which real sites pass.
_HEADER_LIMITS: dict[str, Any] = {"max_line_size": 2**17, "max_field_size": 2**17, "max_headers": 2000}


class _Handler(AiohttpDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        session = self._session
        self._session = cast(
            "Any", SimpleNamespace(request=partial(session.request, **_HEADER_LIMITS), close=session.close)
        )

    @staticmethod
    def _extract_headers(response: Any) -> Headers:
        """Scrapy's own fails on a header that is not UTF-8."""
        return Headers(list(response.raw_headers))


SETTINGS: dict[str, Any] = {
    "TWISTED_REACTOR_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_HANDLERS": {"http": _Handler, "https": _Handler} | dict.fromkeys(("data", "file", "ftp", "s3")),
    # No consoles. Redirects, retries, robots.txt, cookies and scope are ours: see docs/architecture.md.
    "EXTENSIONS_BASE": {},
    "DOWNLOADER_MIDDLEWARES_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    # Scrapy would report a large download as an error before we could drop it as "not HTML".
    "DOWNLOAD_MAXSIZE": 0,
    "DOWNLOAD_WARNSIZE": 0,
    # `Pace` sets the real limits.
    "CONCURRENT_REQUESTS": 256,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 256,
}
_MAY_BE_CHALLENGES = (401, 403, 405, 429, 503)
_DRAINED_BYTES = 2**16  # reading an unwanted body this small is cheaper than a new connection


@dataclass(slots=True)
class FetchRequest:
    url: str
    headers: dict[str, str]
    proxy: str | None
    timeout: float
    limit: int  # in bytes, before and after decompression
    html_only: bool


@dataclass(slots=True)
class Reply:
    status: int = 0  # 0 if none came
    headers: Headers = field(default_factory=Headers)
    body: bytes = b""
    error: str = ""
    is_transient: bool = False  # whether the error could be gone at the next try
    timed_out: bool = False
    set_new_cookie: bool = False
    page: Page | None = None  # the body, where it may be HTML
    is_challenge: bool = False

    def header(self, name: str) -> str:
        return (self.headers.get(name) or b"").decode(errors="replace")

    @property
    def location(self) -> str:
        """With its bytes kept as they are, whatever their encoding, as in a browser."""
        return quote(self.headers.get("Location") or b"", safe=string.punctuation)

    def answer(self, url: str) -> Answer:
        names = [name.decode("latin-1") for name in self.headers]
        return Answer(url, self.status, {name.lower(): ", ".join(self.all_headers(name)) for name in names}, self.body)

    def all_headers(self, name: str) -> list[str]:
        return [value.decode(errors="replace") for value in self.headers.getlist(name)]


Download = Callable[[FetchRequest], Awaitable[Reply]]


@dataclass(slots=True)
class _Transfer:
    order: FetchRequest
    received: int = 0
    unwanted: bool = False


class _MirrorSpider(Spider):
    name = "crawl-and-count"

    def __init__(self, work: Callable[[Download], Awaitable[None]]) -> None:
        super().__init__()
        self._work = work
        self._transfers: dict[Request, _Transfer] = {}

    async def start(self) -> AsyncIterator[Request]:
        self.crawler.signals.connect(self._on_headers, signals.headers_received)
        self.crawler.signals.connect(self._on_bytes, signals.bytes_received)
        await self._work(self._download)
        return
        yield  # Scrapy wants a generator; our requests go straight to its downloader

    async def _download(self, order: FetchRequest) -> Reply:
        assert self.crawler.engine
        meta = {"download_timeout": order.timeout, "proxy": order.proxy, "verbatim_url": True}
        request = Request(order.url, headers=order.headers, meta=meta)
        transfer = self._transfers[request] = _Transfer(order)
        try:
            # Past the engine's queues and slots, which `Pace` replaces.
            response = await self.crawler.engine.downloader.handlers.download_request_async(request)
        except Exception as error:
            return _failed(error, order)
        finally:
            del self._transfers[request]
        reply = Reply(response.status, response.headers)
        is_success = 200 <= reply.status < 300
        if (is_success or reply.status in _MAY_BE_CHALLENGES or not order.html_only) and not transfer.unwanted:
            try:
                if transfer.received > order.limit:
                    raise too_large(order.limit)
                reply.body = decompress(response.body, reply.header("Content-Encoding"), order.limit)
            except BadBody as error:
                reply.error = str(error) if is_success else ""
        return reply

    def _on_headers(self, headers: Headers, body_length: int | None, request: Request) -> None:
        if not (transfer := self._transfers.get(request)):
            return
        content_type = (headers.get("Content-Type") or b"").decode("latin-1")
        transfer.unwanted = transfer.order.html_only and read_content_type(content_type)[0] is False
        if body_length is not None and body_length > transfer.order.limit:
            transfer.received = body_length
            raise exceptions.StopDownload(fail=False)
        if transfer.unwanted and (body_length is None or body_length > _DRAINED_BYTES):
            raise exceptions.StopDownload(fail=False)

    def _on_bytes(self, data: bytes, request: Request) -> None:
        transfer = self._transfers.get(request)
        if transfer:
            transfer.received += len(data)
        if not transfer or transfer.received > transfer.order.limit:
            raise exceptions.StopDownload(fail=False)


def _failed(error: Exception, order: FetchRequest) -> Reply:
    """In our own words, since a library's message can hold the proxy's password."""
    cause: Any = error.__cause__
    through = " (through the proxy)" if order.proxy else ""
    if isinstance(certificate := getattr(cause, "certificate_error", None), ssl.SSLCertVerificationError):
        trust = "if you trust it, name its authority's file in SSL_CERT_FILE"
        return Reply(error=f"its certificate is not valid ({certificate.verify_message}); {trust}")
    if isinstance(cause, ssl.SSLError):
        return Reply(error="the TLS handshake failed; if the site has no HTTPS, write its URL with http://")
    if type(cause).__name__ == "ClientHttpProxyError":
        return Reply(error=f"the proxy refused with HTTP {cause.status}")
    if isinstance(error, exceptions.DownloadTimeoutError):
        return Reply(error=f"timed out after {order.timeout:g} s{through}", is_transient=True, timed_out=True)
    explanations: dict[type[Exception], str] = {
        exceptions.CannotResolveHostError: "the host's name was not found",
        exceptions.DownloadConnectionRefusedError: "the connection was refused",
        exceptions.ResponseDataLossError: "the reply was cut short",
        exceptions.DownloadFailedError: "the connection broke, or the reply was not valid HTTP",
    }
    if explanation := explanations.get(type(error)):
        return Reply(error=explanation + through, is_transient=True)
    return Reply(error=f"the request failed ({type(error).__name__})")


def run_with_scrapy(work: Callable[[Download], Coroutine[Any, Any, None]]) -> None:
    """Run `work` inside a Scrapy crawl. Its errors, which Scrapy would only log, are raised here."""
    for library in ("scrapy", "asyncio", "aiohttp"):
        logging.getLogger(library).disabled = True
        logging.getLogger(library).addHandler(logging.NullHandler())
    tasks: list[asyncio.Task[None]] = []

    async def supervised(download: Download) -> None:
        tasks.append(asyncio.create_task(work(download)))
        for number in handlers:
            asyncio.get_running_loop().add_signal_handler(number, tasks[0].cancel)
        await asyncio.wait(tasks)

    async def main() -> None:
        await AsyncCrawlerRunner(SETTINGS).crawl(_MirrorSpider, work=supervised)

    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        asyncio.run(main())
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if not tasks or tasks[0].cancelled():
        raise KeyboardInterrupt
    tasks[0].result()
