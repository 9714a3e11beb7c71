"""A site's count on every core, laid out as on Hadoop: mappers fill partitions, and each has its own `aggregate`."""

import math
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from zlib import crc32

import turbohtml  # noqa: F401 (loaded once, before the fork)

from crawl_and_count import Console, CountJob, map_pages
from crawl_and_count.counting import key_of, map_records
from crawl_and_count.streaming import aggregate, consumed_blocks, split_lines

from .workers import core_count, run_workers

_MOST_PAGES_PER_SHARE = 32  # few, so that the cores finish together
_PAGES_PER_PARTITION = 300  # so that most fit in memory, and need no `sort`
_MOST_PARTITIONS = 500
_BUFFERED_BYTES = 2**23
_REDUCER_MEMORY = 2**25

Mapper = Callable[[Iterator[int]], Iterable[bytes]]  # takes the numbers of the tasks that fall to its worker


def run_count(job: CountJob, console: Console) -> Iterator[bytes]:
    pages = len(job.entries)
    size = min(math.ceil(pages / (4 * core_count())), _MOST_PAGES_PER_SHARE)
    partitions = min(core_count() * math.ceil(pages / _PAGES_PER_PARTITION / core_count()), _MOST_PARTITIONS)
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as folder:
        scratch = Path(folder)

        def keep(shares: Iterator[int]) -> Iterable[bytes]:
            entries = (entry for number in shares for entry in job.entries[number * size : (number + 1) * size])
            _partition(map_pages(job.site, job.extractors, job.pages(entries)), partitions, scratch)
            return ()

        def count(numbers: Iterator[int]) -> Iterable[bytes]:
            kept = (line for number in numbers for line in _reduce(number, scratch))
            return map_records(job.site, job.extractors, kept)

        list(_run(keep, math.ceil(pages / size), f"Reading {pages:,} pages", console))
        yield from aggregate(_run(count, partitions, "Counting", console), scratch, memory=_REDUCER_MEMORY)
        for block in consumed_blocks(sorted(scratch.glob("kept-*"))):
            yield from split_lines(block)


def _run(mapper: Mapper, tasks: int, title: str, console: Console) -> Iterator[bytes]:
    def work(numbers: Iterator[int], send: Callable[[bytes | int], None]) -> None:
        def reported() -> Iterator[int]:
            for number in numbers:
                yield number
                send(1)

        for block in mapper(reported()):
            send(block)

    done = 0
    console.progress(title)
    for message in run_workers(work, tasks):
        if isinstance(message, bytes):
            yield message
        else:
            done += message
            console.progress(f"{title}: {done / tasks:.0%}")


def _partition(blocks: Iterable[bytes], partitions: int, scratch: Path) -> None:
    """The versions of one comment go to the same partition."""
    waiting, size = defaultdict[int, list[bytes]](list), 0

    def flush() -> None:
        while waiting:
            number, lines = waiting.popitem()
            with (scratch / f"mapped-{number}-{os.getpid()}").open("ab") as file:
                file.write(b"\n".join([*lines, b""]))

    for block in blocks:
        for line in split_lines(block):
            waiting[crc32(key_of(line)) % partitions].append(line)
        if (size := size + len(block)) > _BUFFERED_BYTES:
            flush()
            size = 0
    flush()


def _reduce(partition: int, scratch: Path) -> Iterator[bytes]:
    with (scratch / f"kept-{partition}").open("wb", 2**20) as file:
        for line in aggregate(
            consumed_blocks(list(scratch.glob(f"mapped-{partition}-*"))), scratch, memory=_REDUCER_MEMORY
        ):
            file.write(line + b"\n")
            yield line
