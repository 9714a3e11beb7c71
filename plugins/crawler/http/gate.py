"""The last step before the network. Every request passes here, whichever middleware or spider has made it.

It is paced and given its credentials here, and the reply loses its secrets here. So no middleware or cache sees one.
"""

import logging
import time
from collections.abc import Awaitable, Callable
from email.utils import mktime_tz, parsedate_tz
from time import monotonic
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from crawl_and_count import Workspace, origin_of
from crawl_and_count.web import MAX_PAGE_BYTES, read_content_type

from ..state.frontier import Frontier
from .challenges import is_challenge
from .credentials import Credentials
from .exchange import LONGEST_WAIT, ORDER, CrawlHalted, Fault, Order, Reply
from .pace import Pace
from .wire import Outgoing, Wire

log = logging.getLogger(__name__)

# Takes a URL that the crawler did not order, and the order that led to it, if any. It raises `Barred`.
Check = Callable[[str, Order | None], Awaitable[None]]


def is_passing_fault(status: int, headers: Headers) -> bool:
    """What a web archive replays is what a site once said, and will not change."""
    return (status in (408, 429) or status >= 500) and "Memento-Datetime" not in headers


class Gate:
    check: Check

    def __init__(self, workspace: Workspace, credentials: Credentials, frontier: Frontier, has_spider: bool) -> None:
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._credentials, self._frontier = credentials, frontier
        self._paces: dict[str, Pace] = {}
        self._pace_of_origin: dict[str, Pace] = {}
        self.wire = Wire()
        self.on_reply: Callable[[str, bool], None] = lambda url, has_failed: None
        self.has_readers = has_spider or bool(workspace.scrapy_settings)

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

    async def send(self, request: Request) -> Response:
        url, order = self._credentials.secrets.hide_text(request.url), request.meta.get(ORDER)
        if not order or order.url != url:
            await self.check(url, order)
        order = order or Order(url, {}, self._site.timeout, MAX_PAGE_BYTES, html_only=False)
        pace = self.pace(url)
        async with pace.turn() as order.started:
            started = order.started
            try:
                status, headers, body = await self.wire.send(self._outgoing(request, url), order)
            except Fault as fault:
                log.info("%s %s: %s", request.method, url, fault)
                pace.back_off(started, overloaded=False) if fault.is_transient else pace.succeeded(started)
                self.on_reply(url, fault.is_transient)
                raise
            is_fault = is_passing_fault(status, headers)
            self.on_reply(url, is_fault)
            log.info("%s %s: HTTP %d in %.0f ms", request.method, url, status, 1000 * (monotonic() - started))
            order.set_new_cookie |= self._take_cookies(url, headers)
            reply = self.without_secrets(Reply(status, headers, body))
            if is_fault and not self._is_challenge(url, reply):
                pace.back_off(started, overloaded=status in (429, 503))
                order.was_asked_to_wait = self._heed_retry_after(url, reply)
            else:
                pace.succeeded(started)
        # Choosing the class sniffs the body, which is wasted where no code of the user's will read it.
        kind = responsetypes.from_args(headers, request.url, body=reply.body) if self.has_readers else Response
        return kind(request.url, status, headers, reply.body, request=request)

    def _outgoing(self, request: Request, url: str) -> Outgoing:
        given = {name.decode(): b", ".join(values).decode(errors="replace") for name, values in request.headers.items()}
        if "cookiejar" in request.meta:
            raise Fault("meta['cookiejar'] cannot be honoured, since all requests share one jar")
        if cookies := request.cookies:
            pairs = (
                cookies.items() if isinstance(cookies, dict) else ((each["name"], each["value"]) for each in cookies)
            )
            self._credentials.take_cookies(
                url, [f"{_text_of(name)}={_text_of(value)}; Path=/" for name, value in pairs]
            )
        headers = self._credentials.headers_for(url, given)
        proxy = request.meta.get("proxy") or self._credentials.proxy_for(url)
        return Outgoing(request.method, self._credentials.address_for(url), headers, request.body, proxy)

    def _take_cookies(self, url: str, headers: Headers) -> bool:
        if "Set-Cookie" not in headers:
            return False
        cookies = [value.decode(errors="replace") for value in headers.getlist("Set-Cookie")]
        if self._credentials.has_secrets:  # a member's session is as secret as the password
            del headers["Set-Cookie"]
        return self._credentials.take_cookies(url, cookies)

    def without_secrets(self, reply: Reply) -> Reply:
        if secrets := self._credentials.secrets:
            reply.body = secrets.hide(reply.body)
            for name in [name for name in reply.headers if name != b"Set-Cookie"]:
                reply.headers.setlist(name, list(map(secrets.hide, reply.headers.getlist(name))))
        return reply

    def _is_challenge(self, url: str, reply: Reply) -> bool:
        return is_challenge(
            reply, self._archive.page(url, reply.body, read_content_type(reply.header("Content-Type"))[1])
        )

    def _heed_retry_after(self, url: str, reply: Reply) -> bool:
        pace = self.pace(url)
        if (wait := _retry_after(reply, pace.least_wait)) is None:
            return False
        self._frontier.round.not_before[origin_of(url)] = time.time() + wait
        self._frontier.save_round()
        self._wait_as_asked(pace, origin_of(url), wait)
        return True

    def _wait_as_asked(self, pace: Pace, origin: str, seconds: float) -> None:
        pace.pause(seconds)
        if seconds > LONGEST_WAIT:
            raise CrawlHalted(f"{origin} asks for a wait of {seconds / 60:,.0f} minutes (Retry-After)")
        if seconds >= 2:
            self._console.say(f"{origin} asks for a wait of {seconds:.0f} s (Retry-After). Waiting.")


def _text_of(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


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
