"""Reads stored pages for a count, ahead of need, and checks each against its digest."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from ..extraction.batch import Batch
from ..messages.errors import Failure
from ..web.page import Page
from .history import history_file
from .manifest import Entry
from .page_cache import PageCache
from .store import ExpectingStore, NotFound, Store

_PREFETCH = 24


def _read_page(store: Store, cache: PageCache | None, entry: Entry) -> Page:
    problem = "is in the manifest, but not in the store"
    # A run that was killed may have replaced the file before it could write the manifest.
    for name in (entry.file, history_file(entry)):
        with suppress(NotFound):
            if entry.matches(body := (cache and cache.get(entry.digest)) or store.read(name)):
                return (Batch if entry.batch else Page)(entry.url, body, entry.charset, entry.fetched, entry.imported)
            problem = "is damaged: it no longer matches its digest"
    raise Failure(
        f"{store.location}/{entry.file} ({entry.url}) {problem}. "
        f"{'Import' if entry.imported else 'Crawl'} again to restore it, or leave it out with --accept-losses."
    )


def _announced(entries: Iterable[Entry], store: ExpectingStore) -> Iterator[Entry]:
    ahead = deque[Entry]()
    for entry in entries:
        store.expect(entry.file)
        ahead.append(entry)
        if len(ahead) > _PREFETCH:
            yield ahead.popleft()
    yield from ahead


def read_pages(store: Store, entries: Iterable[Entry], cache: PageCache | None = None) -> Iterator[Page]:
    read = partial(_read_page, store, cache)
    if not store.remote:
        yield from map(read, _announced(entries, store) if isinstance(store, ExpectingStore) else entries)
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
