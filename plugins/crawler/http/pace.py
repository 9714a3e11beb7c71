"""When the next request to a host may start."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

_JITTER_MARGIN = 1.04  # so that the gap also holds as the server sees it
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60
_SLOW_REPLY = 0.2
_VERY_SLOW_REPLY = 2


class Pace:
    def __init__(self, delay: float, concurrency: int) -> None:
        self.crawl_delay = 0.0  # what robots.txt asks for
        self.least_wait = 0.0  # after a 429 that names no time
        self._delay = delay * _JITTER_MARGIN
        self._slots = asyncio.Semaphore(concurrency)
        self._gate = asyncio.Lock()
        self._last_start = self._last_end = self._paused_at = self._paused_until = -math.inf
        self._pause = self._penalty = self._latency = 0.0
        self._best_latency = math.inf

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[float]:
        """Wait for a turn, and give the time at which it began."""
        async with self._slots:
            await self._gate.acquire()
            holds_gate = True
            try:
                while (wait := self._ready_at() - monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._last_start = started = monotonic()
                if not self.crawl_delay:  # with one, requests go one at a time
                    self._gate.release()
                    holds_gate = False
                yield started
                if self._last_end < 0:  # the first request also had to connect, and reached the server late
                    self._last_start = monotonic()
                self._last_end = monotonic()
            finally:
                if holds_gate:
                    self._gate.release()

    def slow_down(self, gap: float, least_wait: float = 0) -> None:
        """Keep to a platform's own limits."""
        self._delay, self.least_wait = max(self._delay, gap * _JITTER_MARGIN), least_wait

    def _ready_at(self) -> float:
        gap = max(self._delay, self._penalty, self._latency if self._is_struggling() else 0)
        return max(self._last_start + gap, self._last_end + self.crawl_delay, self._paused_until)

    def _is_struggling(self) -> bool:
        return self._latency > min(max(_SLOW_REPLY, 3 * self._best_latency), _VERY_SLOW_REPLY)

    def succeeded(self, started: float) -> None:
        latency = min(monotonic() - started, _LONGEST_PAUSE)
        self._latency = 0.7 * self._latency + 0.3 * latency if self._latency else latency
        self._best_latency = min(self._best_latency, self._latency)
        self._penalty = self._penalty * 0.9 if self._penalty > 0.005 else 0
        if started > self._paused_at:
            self._pause = 0

    def back_off(self, started: float, overloaded: bool) -> None:
        """Pause the whole host, twice as long each time. Requests that failed together count once."""
        if started > self._paused_at:
            self._paused_at = monotonic()
            self._pause = min(max(2 * self._pause, _FIRST_PAUSE), _LONGEST_PAUSE)
            if overloaded:
                self._penalty = min(max(2 * self._penalty, 2 * self._delay, 0.1), _LONGEST_PAUSE)
        self.pause(self._pause)

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, monotonic() + seconds)
