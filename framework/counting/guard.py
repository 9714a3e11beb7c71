"""Runs an extractor on a page so that nothing it does can harm the rest of the count."""

import signal
from typing import NoReturn

from ..errors import Failure, describe
from ..extraction import Extractor, Hit, Note
from ..page import Page
from .records import check_hits

SECONDS_PER_PAGE = 10
SECONDS_PER_MEGABYTE = 2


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
                found = list(extractor.extract(page) or ())
                hits = [each for each in found if not isinstance(each, Note)]
                check_hits(hits)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _Overdue:
            raise PageTimeout(f"stopped after {limit} s, as for a regex or loop that never finishes") from None
        except (Exception, SystemExit) as error:
            raise PageFailure(describe(error)[:500]) from None
        return hits, [str(each.text) for each in found if isinstance(each, Note)] if len(hits) < len(found) else []
