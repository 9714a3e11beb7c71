"""A site's count: one mapper in each worker, and `aggregate` here as their records arrive."""

import math
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import turbohtml  # noqa: F401 (loaded once, before the fork)

from crawl_and_count import Console, CountJob, Entry, map_pages
from crawl_and_count.streaming import aggregate

from .workers import core_count, run_workers

_MOST_PAGES_PER_SHARE = 32  # few, so that the cores finish together


def run_count(job: CountJob, console: Console) -> Iterator[bytes]:
    total = len(job.entries)
    size = min(math.ceil(total / (4 * core_count())), _MOST_PAGES_PER_SHARE)

    def work(shares: Iterator[int], send: Callable[[bytes | int], None]) -> None:
        def entries() -> Iterator[Entry]:
            for number in shares:
                yield from (share := job.entries[number * size : (number + 1) * size])
                send(len(share))

        for block in map_pages(job.site, job.extractors, job.pages(entries()), packed=True):
            send(block)

    def blocks() -> Iterator[bytes]:
        done = 0
        console.progress(f"Counting {total:,} pages")
        for message in run_workers(work, math.ceil(total / size)):
            if isinstance(message, bytes):
                yield message
            else:
                done += message
                console.progress(f"Counting: {done:,} of {total:,} pages")

    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as scratch:
        yield from aggregate(blocks(), Path(scratch))
