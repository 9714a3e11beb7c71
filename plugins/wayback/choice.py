"""Chooses among a URL's captures with few requests.

Comments pile up until a site dies, moves them to a script, or becomes a parked domain. So the best capture is the
last before that, and bisection finds it.
"""

from collections.abc import Awaitable, Callable
from itertools import pairwise
from typing import NamedTuple

from crawl_and_count import Page

_MOST_TRIES = 12
_PROBES = 6


class Tried(NamedTuple):
    page: Page
    comments: int


async def best_capture(lengths: list[int], fetch: Callable[[int], Awaitable[Tried | None]]) -> Tried | None:
    """`lengths` are those of the captures, oldest first. `fetch` takes a place among them."""
    tried: dict[int, Tried | None] = {}
    last, largest = len(lengths) - 1, max(range(len(lengths)), key=lambda place: (lengths[place], place))

    def comments_at(place: int) -> int:
        return found.comments if (found := tried[place]) else -1

    for place in (last, largest):
        tried[place] = tried[place] if place in tried else await fetch(place)
    while len(tried) < min(len(lengths), _MOST_TRIES):
        best = max(tried, key=lambda place: (comments_at(place), place))
        if comments_at(best) > 0:
            after = min((place for place in tried if place > best), default=best)
            if after <= best + 1:
                break
            place = (best + after) // 2
        elif (probe := _next_probe(tried)) is None:
            break
        else:
            place = probe
        tried[place] = await fetch(place)
    found = [each for _, each in sorted(tried.items()) if each]
    if any(each.comments for each in found):
        return max(reversed(found), key=lambda each: each.comments)
    # A parked domain comes later, and under another title.
    return next((each for each in reversed(found) if each.page.title == found[0].page.title), None)


def _next_probe(tried: dict[int, Tried | None]) -> int | None:
    """Where no capture has comments so far. Most come in a post's first days, and a new title marks the site's end."""
    for early in (place for place in (0, 1) if place not in tried):
        return early
    gaps = [(before, after) for before, after in pairwise(sorted(tried)) if after > before + 1]
    titles = {place: found.page.title for place, found in tried.items() if found}
    own = titles[min(titles)] if titles else None
    for before, after in (gap for gap in gaps if titles.get(gap[0]) == own != titles.get(gap[1])):
        return (before + after) // 2
    if titles and len(tried) >= _PROBES:
        return None
    return sum(max(gaps, key=lambda gap: gap[1] - gap[0])) // 2
