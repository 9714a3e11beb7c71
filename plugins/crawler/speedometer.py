"""How fast a crawl is going, and how long what it knows of will take."""

from collections import deque
from time import monotonic

_RECENT_VISITS = 200


class Speedometer:
    def __init__(self) -> None:
        self._times = deque([monotonic()], maxlen=_RECENT_VISITS)

    def tick(self, waiting: int) -> str:
        """Note a finished visit, and describe the pace. More URLs may yet be found, so the time is a lower bound."""
        self._times.append(monotonic())
        rate = (len(self._times) - 1) / max(self._times[-1] - self._times[0], 1e-3)
        return f"{rate:,.1f} a second, at least {_duration(waiting / rate)} left"


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
