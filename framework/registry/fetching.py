"""What a source needs to ask a server for something politely, and what a reader of a platform's API is."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import msgspec
from msgspec import Struct, field

from ..extraction.batch import Posted
from ..messages.errors import Failure
from ..web.page import MAX_PAGE_BYTES, Page
from ..web.sniffing import looks_like_html, read_content_type
from ..web.text import clean_text

_EXPLAINING_FIELDS = ("message", "errors", "response", "error")


class Refused(Failure):
    """A server did not give what was asked for, or it may not be asked. The message is a clause that says why."""


class Misdirected(Refused):
    """A URL leads out of scope, or redirects in a circle."""


class Answer(Struct, dict=True):
    """An answer is a server's reply, after any redirects."""

    url: str
    status: int
    headers: dict[str, str]  # by lower-case name
    body: bytes

    @cached_property
    def page(self) -> Page:
        return Page(self.url, self.body, read_content_type(self.headers.get("content-type", ""))[1])

    def json(self) -> Any:
        """Give the body as JSON. For an error or any other body, raise `Refused` with the server's own reason."""
        try:
            data = msgspec.json.decode(self.body.decode("utf-8-sig", errors="replace"))
        except (msgspec.DecodeError, RecursionError):
            kind = "a web page" if looks_like_html(self.body) else "something else"
            raise Refused(f"it answers with HTTP {self.status} and {kind}, not with JSON") from None
        if self.status == 200:
            return data
        reasons = [data[name] for name in _EXPLAINING_FIELDS if data.get(name)] if isinstance(data, dict) else []
        reason = "".join(f" ({clean_text(str(each))[:200].rstrip('.')})" for each in reasons[:1])
        raise Refused(f"it answers with HTTP {self.status}{reason}")


class Client(Protocol):
    """A client makes requests as the crawler does: by robots.txt, at its pace, within scope and minding secrets."""

    async def get(self, url: str, *, limit: int = MAX_PAGE_BYTES) -> Answer:
        """Follow redirects and try again after passing faults. Raise `Refused` if no answer can be had."""

    def allow(self, url: str) -> None:
        """Let requests go to this URL's origin, although it is not the site's."""

    def slow_down(self, url: str, gap: float, pause: float = 0) -> None:
        """Keep `gap` seconds between requests to this URL's host, and wait `pause` after a 429 that names no time."""

    def normalise(self, url: str) -> str:
        """Give the URL by which the crawler would know a page."""

    def refusal(self, url: str) -> str | None:
        """Say why the crawler would not fetch a page, whichever host it is on."""

    def excludes(self, url: str) -> str | None:
        """Say why the seed's folder or the filters leave out a thread, whichever host it is on."""


class Portion(Struct):
    """A portion is what a reader makes of one answer."""

    comments: list[Posted] = field(default_factory=list)
    next: str | None = None  # the URL to ask for now, or None at the end
    shortfall: str = ""  # a clause, where the platform has given fewer comments than it says it has


class Platform(Struct, frozen=True):
    """A platform's `find` takes a page of a site, and gives the URL of its API's first answer or None.

    `read` takes each answer, and a dict that lasts until the end, even through an interruption.
    """

    name: str
    find: Callable[[Answer], str | None]
    read: Callable[[Answer, dict[str, Any]], Portion]
    description: str = ""
    per_request: int = 100  # comments
    gap: float = 0  # the seconds between requests that its limits call for, in a crawl too
    origin: str = ""  # where its API is, if not on the site
    key_parameter: str = ""  # that takes the user's own key, where it needs one
    is_widget: bool = False  # true if it takes the place of the comments of the platform that it is embedded in


def find_platform(platforms: list[Platform], answer: Answer) -> tuple[Platform, str] | None:
    """Give the platform that has a page's comments, and the first URL of its API."""
    in_order = sorted(platforms, key=lambda platform: not platform.is_widget)
    return next(((platform, url) for platform in in_order if (url := platform.find(answer))), None)
