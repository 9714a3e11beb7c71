"""A request as the crawler orders it, and the reply as the crawler reads it."""

import string
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from urllib.parse import quote

from scrapy.exceptions import DownloadFailedError, IgnoreRequest
from scrapy.http import Headers

from crawl_and_count import Answer, Page

from ..state.statuses import State

ORDER = "crawl_and_count_order"  # the key in a request's `meta`
LONGEST_WAIT = 900


class CrawlHalted(Exception):
    """The crawl has to stop for now. What is waiting stays queued for the next run."""


class Barred(IgnoreRequest):
    """A request that a middleware or a spider has made may not be sent."""

    def __init__(self, state: State, reason: str) -> None:
        super().__init__(reason)
        self.state = state


class Fault(DownloadFailedError):
    """No reply came. The message is in our own words, since a library's can hold the proxy's password."""

    def __init__(self, message: str, is_transient: bool = False, timed_out: bool = False) -> None:
        super().__init__(message)
        self.is_transient, self.timed_out = is_transient, timed_out


@dataclass(slots=True)
class Order:
    url: str
    headers: dict[str, str]
    timeout: float
    limit: int  # in bytes, before and after decompression
    html_only: bool
    # The gate notes these.
    started: float = 0
    set_new_cookie: bool = False
    was_asked_to_wait: bool = False


@dataclass(slots=True)
class Reply:
    status: int = 0  # 0 if none came
    headers: Headers = field(default_factory=Headers)
    body: bytes = b""
    error: str = ""
    state: State = State.FAILED  # of a URL with that error
    is_transient: bool = False  # whether it could be otherwise at the next try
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


Download = Callable[[Order], Awaitable[Reply]]
