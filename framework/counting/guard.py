"""Runs an extractor on a page so that nothing it does can harm the rest of the count."""

import datetime
import re
import signal
from collections.abc import Iterable
from functools import lru_cache
from typing import NoReturn, cast

from ..errors import Failure, describe
from ..extraction import Extractor, Hit, Note
from ..page import Page

SECONDS_PER_PAGE = 10
SECONDS_PER_MEGABYTE = 2
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d)?)?", re.ASCII)
_LARGEST_WEIGHT = 2**40  # keeps sums far from where Hadoop's wrap around


class PageFailure(Failure):
    """An extractor failed on one page."""


class PageTimeout(PageFailure):
    pass


class _Overdue(BaseException):
    """Not an Exception, so that an extractor's own `except` does not swallow it."""


def _interrupt(*_: object) -> NoReturn:
    raise _Overdue


class Guard:
    """Takes over SIGALRM, which also interrupts a runaway regex. For the main thread only."""

    def __init__(self) -> None:
        signal.signal(signal.SIGALRM, _interrupt)

    def run(self, extractor: Extractor, page: Page) -> tuple[list[Hit], list[str]]:
        """All of the page's hits and notes, or a `PageFailure` and none of them."""
        limit = SECONDS_PER_PAGE + SECONDS_PER_MEGABYTE * (len(page.body) >> 20)
        try:
            signal.setitimer(signal.ITIMER_REAL, limit, 1)
            try:
                found = extractor.extract(page) or ()
                return _sorted_out(found) if extractor.trusted else _checked(found)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _Overdue:
            raise PageTimeout(f"stopped after {limit} s, as for a regex or loop that never finishes") from None
        except (Exception, SystemExit) as error:
            raise PageFailure(describe(error)[:500]) from None


def _sorted_out(found: Iterable[Hit | Note]) -> tuple[list[Hit], list[str]]:
    everything = list(found)
    if Note not in map(type, everything):
        return cast("list[Hit]", everything), []
    hits = [each for each in everything if isinstance(each, Hit)]
    return hits, [each.text for each in everything if isinstance(each, Note)]


def _checked(found: Iterable[Hit | Note]) -> tuple[list[Hit], list[str]]:
    """Raise now for a hit that could not be written, while the page to blame is known."""
    if isinstance(found, Hit | Note):
        raise Failure("it returned a single hit or note. Use yield, or return a list")
    hits, notes, good_date = [], [], None
    for hit in found:
        if not isinstance(hit, Hit):
            if not isinstance(hit, Note):
                raise Failure(f"it gave {hit!r:.80} where a Hit is expected")
            notes.append(str(hit.text))
            continue
        if not (isinstance(hit.key, str) and isinstance(hit.group, str) and isinstance(hit.rule, str)):
            raise Failure(f"a hit's key, group and rule must be strings: {hit!r:.200}")
        if type(hit.weight) is not int or (hit.weight != 1 and abs(hit.weight) > _LARGEST_WEIGHT):
            raise Failure(f"a hit's weight must be a whole number within ±2^40, not {hit.weight!r}")
        if hit.date is not good_date:
            hit.date = good_date = _checked_date(hit.date) if hit.date else None
        if type(hit.identity) is not str and hit.identity is not None:
            hit.identity = ascii(hit.identity)
        hits.append(hit)
    return hits, notes


@lru_cache(maxsize=50_000)
def _checked_date(date: object) -> str | None:
    """None for one that no calendar has, such as a database's 0000-00-00."""
    if not _DATE.fullmatch(text := str(date)):
        raise Failure(f"a hit's date must be YYYY-MM-DD, not {date!r}")
    try:
        datetime.date.fromisoformat(f"{text}-01-01"[:10])
    except ValueError:
        return None
    return text
