"""Reads stored pages, ahead of need where the store is slow."""

from collections import deque
from collections.abc import Iterable, Iterator

from ..messages.errors import Failure
from ..web.page import Page
from .archive import Entry
from .page_cache import PageCache
from .store import NotFound, Store

_PREFETCH = 24


def read_pages(store: Store, entries: Iterable[Entry], cache: PageCache | None = None) -> Iterator[Page]:
    def read(entry: Entry) -> Page:
        try:
            body = (cache and cache.get(entry.digest)) or store.read(entry.file)
        except NotFound:
            raise Failure(
                f"{store.location}/{entry.file} ({entry.url}) is in the manifest, but not in the store. "
                "Crawl or import again to restore it."
            ) from None
        return Page(entry.url, body, entry.charset, entry.fetched, entry.imported)

    if not store.remote:
        yield from map(read, entries)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    with ThreadPoolExecutor(_PREFETCH) as pool:
        ahead = deque[Future[Page]]()
        for entry in entries:
            ahead.append(pool.submit(read, entry))
            if len(ahead) > _PREFETCH:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
