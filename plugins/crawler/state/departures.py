"""Stored pages that the site no longer has."""

from collections import Counter

from .frontier import Frontier, State

_FEWEST_MASS_DEATHS = 10
_MASS_DEATH_SHARE = 0.8
_MASS_DEATH = (
    "is gone like nearly every stored page, which looks like a fault of the site, so its copy is kept; "
    "if they are gone for good, crawl into a new --out"
)


class Departures:
    def __init__(self, frontier: Frontier, stored: set[str]) -> None:
        """`stored` holds the URLs that the manifest listed when this run began."""
        self._frontier = frontier
        self._stored = stored
        self._dead = [url for url, _ in frontier.details(State.DEAD) if url in stored]
        self._moved: list[str] = []
        redirects = dict(frontier.details(State.MOVED))
        ends = {url: _end_of(url, redirects) for url in redirects if url in stored}
        arrivals = Counter(ends.values())
        for url, end in ends.items():
            if arrivals[end] == 1:  # many that lead to one page, such as a login, have not moved
                if (state := frontier.state_of(end)) is State.DEAD:
                    self._dead.append(url)
                elif state is State.STORED:
                    self._moved.append(url)

    @property
    def urls(self) -> list[str]:
        return self._dead + self._moved

    def doubt_mass_deaths(self) -> None:
        """Broken permalinks leave the home page up and turn the rest to 404. Those pages keep their copies."""
        if len(self._dead) < _FEWEST_MASS_DEATHS:
            return
        visited = sum(self._frontier.state_of(url) not in (None, State.QUEUED, State.SKIPPED) for url in self._stored)
        if len(self._dead) > _MASS_DEATH_SHARE * visited:
            for url in self._dead:
                self._frontier.settle(url, State.FAILED, _MASS_DEATH)
            self._dead = []


def _end_of(url: str, redirects: dict[str, str]) -> str:
    passed = set()
    while url in redirects and url not in passed:
        passed.add(url)
        url = redirects[url]
    return url
