"""Chooses the pages that a survey looks at. The same URLs always give the same choice."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import nsmallest
from zlib import crc32

SAMPLED_PAGES = 120
_PER_KIND = 6
_WORDS = re.compile(r"[\w%]*[-_+][\w%+-]*|[\w%]{16,}|\d+")


def sample_of(urls: Sequence[str], also: Collection[str] = ()) -> list[int]:
    """Give the places of the chosen URLs: some of each kind, so that a rare template is seen, and then any."""
    order = [(crc32(url.encode(errors="replace")), url) for url in urls]
    kinds = defaultdict[str, list[int]](list)
    for place, url in enumerate(urls):
        kinds[_kind_of(url)].append(place)
    largest = sorted(kinds.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:SAMPLED_PAGES]
    turns = sorted(
        (turn, rank, place)
        for rank, (_, places) in enumerate(largest)
        for turn, place in enumerate(nsmallest(_PER_KIND, places, key=order.__getitem__))
    )
    chosen = dict.fromkeys(place for _, _, place in turns[: SAMPLED_PAGES // 2])
    chosen |= dict.fromkeys(nsmallest(SAMPLED_PAGES, range(len(urls)), key=order.__getitem__))
    wanted = (place for place, url in enumerate(urls) if url in also)
    return sorted({*list(chosen)[:SAMPLED_PAGES], *wanted}, key=order.__getitem__)


def _kind_of(url: str) -> str:
    path, _, query = url.partition("?")
    _, _, host, first, *rest = [*path.split("/"), "", "", ""]
    return f"{host}/{_WORDS.sub('*', first)}/{len(rest)}?{re.sub('=[^&;]*', '', query)}"
