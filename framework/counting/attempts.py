"""Runs one extractor again and again for a mapper, and notes its failures."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from ..extraction.guard import ExtractorFailure, ExtractorTimeout, Guard
from ..messages.errors import Failure
from .counter import HitCounter

T = TypeVar("T")
Input = TypeVar("Input")

_MOST_TIMEOUTS = 10
_TIMEOUT_WINDOW = 2000  # inputs


class Attempts:
    def __init__(self, counter: HitCounter) -> None:
        self.made = 0
        self._counter = counter
        self._guard = Guard()
        self._timeouts = deque[int](maxlen=_MOST_TIMEOUTS)

    def run(self, extract: Callable[[Input], T], given: Input, size: int, url: str) -> T | None:
        """Give None if it fails. One that keeps running out of time fails the count."""
        self.made += 1
        try:
            return self._guard.run(extract, given, size)
        except ExtractorFailure as failure:
            self._counter.add_failure(url, str(failure))
            if isinstance(failure, ExtractorTimeout):
                self._timeouts.append(self.made)
                if len(self._timeouts) == _MOST_TIMEOUTS and self.made - self._timeouts[0] < _TIMEOUT_WINDOW:
                    raise Failure(
                        f"The extractor '{self._counter.name}' did not finish {_MOST_TIMEOUTS} times, last on "
                        f"{url}. Look for a nested repeat such as (.*)* in its regex, or an endless loop."
                    ) from None
            return None
