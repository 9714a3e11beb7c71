"""The streaming mapper: manifest entries in, records for `aggregate` out. Every executor runs it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO

from ..archive import Entry
from ..components import Store
from ..errors import Failure, NotFound
from ..extraction import Extractor
from ..page import Page
from ..page_cache import PageCache
from ..site import Site
from .guard import Guard, PageFailure, PageTimeout
from .names import KeyRules
from .records import RecordBuffer

_PREFETCH = 24
_BUFFERED_HITS = 100_000
_MOST_TIMEOUTS = 10


def run_mapper(
    site: Site,
    extractors: list[Extractor],
    pages: Iterable[Page],
    output: IO[bytes],
    heartbeat: Callable[[int], None] | None = None,
) -> None:
    guard = Guard()
    buffers = [RecordBuffer(extractor.name, KeyRules(site, extractor)) for extractor in extractors]
    timeouts = 0
    for done, page in enumerate(pages, 1):
        for extractor, buffer in zip(extractors, buffers, strict=True):
            try:
                buffer.add_page(page.url, *guard.run(extractor, page))
            except PageFailure as failure:
                buffer.add_failure(page.url, str(failure))
                timeouts += isinstance(failure, PageTimeout)
                if timeouts == _MOST_TIMEOUTS:
                    raise Failure(
                        f"The extractor '{extractor.name}' did not finish on {timeouts} pages, the last being "
                        f"{page.url}. Look for a nested repeat such as (.*)* in its regex, or an endless loop."
                    ) from None
            if buffer.size >= _BUFFERED_HITS:
                output.write(buffer.drain())
        if heartbeat:
            heartbeat(done)
    for buffer in buffers:
        output.write(buffer.drain())


def read_pages(store: Store, entries: Iterable[Entry], cache: PageCache | None = None) -> Iterator[Page]:
    def read(entry: Entry) -> Page:
        try:
            return Page(entry.url, (cache and cache.get(entry.digest)) or store.read(entry.file), entry.charset)
        except NotFound:
            raise Failure(
                f"{store.location}/{entry.file} ({entry.url}) is in the manifest, but not in the store. "
                "Crawl or import again to restore it."
            ) from None

    if not store.remote:
        yield from map(read, entries)
        return
    with ThreadPoolExecutor(_PREFETCH) as pool:
        ahead = deque[Future[Page]]()
        for entry in entries:
            ahead.append(pool.submit(read, entry))
            if len(ahead) > _PREFETCH:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
