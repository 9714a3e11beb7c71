"""A site's count on every core, laid out as on Hadoop: mappers fill partitions, and each has its own `aggregate`."""

import io
import math
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, filterfalse, islice
from pathlib import Path

import turbohtml  # noqa: F401 (loaded once, before the fork)

from crawl_and_count import Console, CountJob, Entry, map_pages
from crawl_and_count.counting import is_record, key_of, map_records, map_sheets
from crawl_and_count.streaming import aggregate, aggregate_files, consumed_blocks, core_count, run_workers, split_lines

_MOST_PAGES_PER_SHARE = 32  # few, so that the cores finish together
_PAGES_PER_PARTITION = 300  # so that most fit in memory, and need no `sort`
_PAGES_IN_A_BATCH = 20
_MOST_PARTITIONS = 500
_BUFFERED_BYTES = 2**23
_REDUCER_MEMORY = 2**25

Mapper = Callable[[Iterator[int]], Iterable[bytes]]  # takes the numbers of the tasks that fall to its worker


def run_count(job: CountJob, console: Console) -> Iterator[bytes]:
    pages = len(job.entries)
    shares = list(_shares_of(job.entries))
    size = sum(_PAGES_IN_A_BATCH if entry.batch else 1 for entry in job.entries) * len(job.extractors)
    partitions = min(core_count() * math.ceil(size / _PAGES_PER_PARTITION / core_count()), _MOST_PARTITIONS)
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as folder:
        scratch = Path(folder)

        def keep(numbers: Iterator[int]) -> Iterable[bytes]:
            entries = (entry for number in numbers for entry in shares[number])
            _partition(map_pages(job.site, job.extractors, job.pages(entries), job.shortcut), partitions, scratch)
            return ()

        def count(numbers: Iterator[int]) -> Iterable[bytes]:
            kept = chain.from_iterable(_reduce(number, scratch, with_records=not job.shortcut) for number in numbers)
            return map_records(job.site, job.extractors, kept, job.shortcut)

        list(_run(keep, len(shares), f"Reading {pages:,} pages", console))
        if (shortcut := job.shortcut) and (sheets := shortcut.sheets()).files:

            def sift(numbers: Iterator[int]) -> Iterable[bytes]:
                own = chain.from_iterable(map(sheets.read, numbers))
                _partition(map_sheets(job.site, job.extractors, own, shortcut), partitions, scratch)
                return ()

            list(_run(sift, len(sheets.files), "Looking for copies", console))
        yield from aggregate(_run(count, partitions, "Counting", console), scratch, memory=_REDUCER_MEMORY)
        for block in consumed_blocks(sorted(scratch.glob("kept-*"))):
            yield from split_lines(block)


def _shares_of(entries: list[Entry]) -> Iterator[list[Entry]]:
    size = min(math.ceil(len(entries) / (4 * core_count())), _MOST_PAGES_PER_SHARE)
    return (entries[start : start + size] for start in range(0, len(entries), size))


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
                file.write(b"".join(lines))

    for block in blocks:
        for line in io.BytesIO(block):
            waiting[hash(key_of(line)) % partitions].append(line)  # forked workers have the same hashes
        if (size := size + len(block)) > _BUFFERED_BYTES:
            flush()
            size = 0
    flush()


def _reduce(partition: int, scratch: Path, with_records: bool) -> Iterator[bytes]:
    """Give the first pass's output, and keep what the command needs of it."""
    lines = iter(aggregate_files(list(scratch.glob(f"mapped-{partition}-*")), scratch, _REDUCER_MEMORY))
    with (scratch / f"kept-{partition}").open("wb", 2**18) as file:
        while some := list(islice(lines, 1000)):
            file.writelines(line + b"\n" for line in (some if with_records else filterfalse(is_record, some)))
            yield from some
