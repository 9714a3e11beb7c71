"""A site's count: the mapper in each worker, and `aggregate` here as their records arrive."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

import turbohtml  # noqa: F401 (loaded once, before the fork)

from crawl_and_count import Console, CountJob, run_mapper
from crawl_and_count.streaming import aggregate, record_blocks

from .workers import core_count, run_tasks

_MOST_PAGES_PER_TASK = 2000
_FEWEST_PAGES_PER_TASK = 50


def run_count(job: CountJob, console: Console) -> Iterator[bytes]:
    tasks = list(_task_slices(len(job.entries)))
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as scratch:

        def map_task(number: int) -> None:
            with Path(scratch, str(number)).open("wb") as records:
                run_mapper(job.site, job.extractors, job.pages(tasks[number]), records)

        def blocks() -> Iterator[bytes]:
            done = 0
            console.progress(f"Counting {len(job.entries):,} pages")
            for number, _ in run_tasks(map_task, len(tasks)):
                with Path(scratch, str(number)).open("rb") as records:
                    yield from record_blocks(records)
                Path(records.name).unlink()
                done += tasks[number].stop - tasks[number].start
                console.progress(f"Counting: {done:,} of {len(job.entries):,} pages")

        yield from aggregate(blocks(), Path(scratch))


def _task_slices(pages: int) -> Iterator[slice]:
    """Large tasks first, since they combine best, and small ones last, so that the cores finish together."""
    start, smallest = 0, min(max(pages // (12 * core_count()), _FEWEST_PAGES_PER_TASK), 500)
    while start < pages:
        share = math.ceil((pages - start) / (2 * core_count()))
        end = min(start + min(max(share, smallest), _MOST_PAGES_PER_TASK), pages)
        yield slice(start, end)
        start = end
