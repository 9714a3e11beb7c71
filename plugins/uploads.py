"""Writes pages beside the work that finds them."""

from concurrent.futures import Future, ThreadPoolExecutor

from crawl_and_count import Store

_OVERLAPPING_WRITES = 32


class Uploader:
    """Callers bound memory by keeping no more than `width` writes pending."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.width = _OVERLAPPING_WRITES if store.remote else 0
        self._pool = ThreadPoolExecutor(self.width) if self.width else None

    def write(self, name: str, body: bytes) -> Future[None] | None:
        """The pending write, or None if it is done already."""
        if self._pool:
            return self._pool.submit(self._store.write, name, body)
        self._store.write(name, body)
        return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
