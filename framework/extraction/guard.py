"""Runs an extractor so that nothing it does can harm the rest of the count."""

import signal
from collections.abc import Callable
from typing import NoReturn, TypeVar

from ..messages.errors import Failure, describe

T = TypeVar("T")
Input = TypeVar("Input")

SECONDS_PER_PAGE = 10
SECONDS_PER_MEGABYTE = 2


class ExtractorFailure(Failure):
    """An extractor failed on one page or record."""


class ExtractorTimeout(ExtractorFailure):
    """An extractor ran out of time on one page or record."""


class _Overdue(BaseException):
    """Not an Exception, so that an extractor's own `except` does not swallow it."""


def _interrupt(*_: object) -> NoReturn:
    raise _Overdue


class Guard:
    """Takes over SIGALRM, which also interrupts a runaway regex. For the main thread only."""

    def __init__(self) -> None:
        signal.signal(signal.SIGALRM, _interrupt)

    def run(self, extract: Callable[[Input], T], given: Input, size: int) -> T:
        """Give what `extract` makes of an input of `size` bytes, or raise an `ExtractorFailure`."""
        limit = SECONDS_PER_PAGE + SECONDS_PER_MEGABYTE * (size >> 20)
        try:
            signal.setitimer(signal.ITIMER_REAL, limit, 1)
            try:
                return extract(given)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except _Overdue:
            raise ExtractorTimeout(f"stopped after {limit} s, as for a regex or loop that never finishes") from None
        except (Exception, SystemExit) as error:
            raise ExtractorFailure(describe(error)[:500]) from None
