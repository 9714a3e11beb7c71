"""Finds the input line on which a mapper fails. Hadoop runs a mapper again too, so that is safe."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from time import monotonic

_SECONDS_TO_SEARCH = 5


class RecentInput:
    """Remembers the last blocks that a script was given. It cannot have been far behind them."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks = blocks
        self._recent = deque[bytes]()
        self._lines_before = 0

    def __iter__(self) -> Iterator[bytes]:
        for block in self._blocks:
            if len(self._recent) == 3:
                self._lines_before += self._recent.popleft().count(b"\n")
            self._recent.append(block)
            yield block

    def culprit(self, fails_on: Callable[[bytes, float], bool]) -> tuple[int, bytes] | None:
        """The number and text of the first line with which it fails. `fails_on` may raise TimeoutError."""
        lines, deadline = b"".join(self._recent).splitlines(keepends=True), monotonic() + _SECONDS_TO_SEARCH

        def fails_with(count: int) -> bool:
            return fails_on(b"".join(lines[:count]), deadline - monotonic())

        try:
            count = bisect_left(range(len(lines) + 1), True, key=fails_with)
        except TimeoutError:
            return None
        return (self._lines_before + count, lines[count - 1].rstrip(b"\n")) if 0 < count <= len(lines) else None
