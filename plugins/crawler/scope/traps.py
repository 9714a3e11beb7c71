"""Ends endless URL spaces. A chain of pages is cut for saying nothing new, never for its length."""

import re
import time
from collections import Counter
from enum import StrEnum

from crawl_and_count import Page, origin_of

MOST_LINKS = 50_000
_LONGEST_URL = 8000
_MOST_SEGMENTS = 20
_MOST_PARAMETERS = 30
_MOST_REPEATS = 3
_MOST_LOOKALIKES = 500
_MOST_CALENDAR_LOOKALIKES = 50
_LONGEST_CALENDAR = 8000

_CALENDAR = re.compile(
    r"""(?ix) [?&;](?:\w+[-_])?(?:year|month|date|day|week|ym?|cal)=(\d{4})(?:\d\d){0,2}(?!\d)
      | \b(?:calend[ae]r|kalender|agenda|cal|events?)\b\D*(\d{4})[-/](?:0?[1-9]|1[0-2])(?!\d)"""
)
_DATE_LIKE = re.compile(r"(?<!\d)(?:19|2\d)\d\d[-/]\d\d?(?:/|-\d|$|&)")
_DATE_WORDS = re.compile(
    rb"(?i)\b(?:jan|feb|m[a\xc3]|apr|ju[nl]|aug|sep|o[ck]t|nov|de[cz]|mon|tue|wed|thu|fri|sat|sun)\S*"
)
_VOLATILE = b"0123456789abcdefABCDEF \t\r\n"  # counters, clocks and tokens
_POST_ID = re.compile(r"(?i)(?:comment|post|msg|message|reply|^[cp])[-_]?\d+$")


class Trap(StrEnum):
    """Each is the reason that the coverage gives."""

    LONG_URL = f"trap: a URL of more than {_LONGEST_URL:,} characters"
    LONG_PATH = f"trap: a path of more than {_MOST_SEGMENTS} segments"
    REPEATING_PATH = "trap: a path that repeats itself"
    PARAMETERS = "trap: parameters that pile up"
    CALENDAR = "trap: an endless calendar"
    LOOKALIKES = f"trap: over {_MOST_LOOKALIKES} pages that say nothing new"
    MANY_LINKS = f"trap: on a page with over {MOST_LINKS:,} links"


def url_trap(url: str) -> Trap | None:
    if len(url) > _LONGEST_URL:
        return Trap.LONG_URL
    path, _, query = url.partition("?")
    if path.count("/") > 2 + _MOST_REPEATS:
        segments = path.split("/")[3:]
        if len(segments) > _MOST_SEGMENTS:
            return Trap.LONG_PATH
        if _repeats([segment for segment in segments if not segment.isdigit()]):
            return Trap.REPEATING_PATH
    if query.count("&") >= _MOST_REPEATS:
        parameters = query.split("&")
        if len(parameters) > _MOST_PARAMETERS or _repeats(parameters):
            return Trap.PARAMETERS
    return None


def _repeats(parts: list[str]) -> bool:
    return len(parts) - len(set(parts)) >= _MOST_REPEATS and max(Counter(parts).values()) > _MOST_REPEATS


class TrapDetector:
    """Counts pages that differ only in numbers and dates, since one of them last led to something new."""

    def __init__(self) -> None:
        self._counts = Counter[int]()
        self._lookalike_at: dict[str, int] = {}

    def trap_at(self, page: Page, parent: str | None) -> Trap | None:
        """Why the page's links should not be followed. Call it last: it takes scripts out of `page.dom`."""
        address = page.url[len(origin_of(page.url)) :]
        calendar = _CALENDAR.search(address)
        if calendar and parent and _CALENDAR.search(parent) and _has_run_off(int(calendar[1] or calendar[2])):
            return Trap.CALENDAR
        is_dated = bool(calendar or _DATE_LIKE.search(address))
        likeness = self._likeness(page, is_dated)
        self._counts[likeness] += 1
        seen = self._counts[likeness]
        if seen == 1:
            if parent in self._lookalike_at:
                self._counts[self._lookalike_at[parent]] = 1
            return None
        self._lookalike_at[page.url] = likeness
        if is_dated and seen > _MOST_CALENDAR_LOOKALIKES:
            return Trap.CALENDAR
        return Trap.LOOKALIKES if seen > _MOST_LOOKALIKES else None

    def _likeness(self, page: Page, is_dated: bool) -> int:
        """Equal for lookalikes. A comment not seen before settles it, without the cost of reading the text."""
        ids = (element.attr("id") or "" for element in reversed(page.dom.select("[id]")))
        last_post = next(filter(_POST_ID.search, ids), None)
        if last_post and hash(last_post) not in self._counts:
            return hash(last_post)
        text = page.dom.remove("script, style").text.encode(errors="replace")
        if is_dated and len(text) < _LONGEST_CALENDAR:
            text = _DATE_WORDS.sub(b"", text)
        return hash((last_post, text.translate(None, _VOLATILE)))


def _has_run_off(year: int) -> bool:
    """A calendar passes through these years on its way out. A number far beyond them is no year."""
    return 1895 <= year < 1900 or 10 < year - time.gmtime().tm_year <= 15
