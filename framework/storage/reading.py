"""Reads stored pages for a count, ahead of need, and checks each against its digest."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

from ..extraction.batch import Batch
from ..messages.errors import Failure
from ..web.page import Page
from .history import history_file
from .manifest import Entry
from .page_cache import PageCache
from .store import ExpectingStore, NotFound, Store

_PREFETCH = 24

T = TypeVar("T")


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


def _ahead(items: Iterable[T]) -> Iterator[T]:
    """Give each only when some after it have been made."""
    waiting = deque[T]()
    for item in items:
        waiting.append(item)
        if len(waiting) > _PREFETCH:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()


def _announced(entries: Iterable[Entry], store: ExpectingStore) -> Iterator[Entry]:
    for entry in entries:
        store.expect(entry.file)
        yield entry


def read_pages(store: Store, entries: Iterable[Entry], cache: PageCache | None = None) -> Iterator[Page]:
    read = partial(_read_page, store, cache)
    if not store.remote:
        yield from map(read, _ahead(_announced(entries, store)) if isinstance(store, ExpectingStore) else entries)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(_PREFETCH) as pool:
        for page in _ahead(pool.submit(read, entry) for entry in entries):
            yield page.result()
