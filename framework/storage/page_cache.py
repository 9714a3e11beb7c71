"""Pages that this run has just put in a remote store, so that counting need not fetch them back."""

import os
import tempfile
from contextlib import suppress
from typing import IO

_ROOM = 2**29


class PageCache:
    """One nameless file, so that nothing is left behind however the run ends. Workers read it after a fork."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._places: dict[str, tuple[int, int]] = {}
        self._size = 0

    def add(self, digest: str, body: bytes) -> None:
        if self._size + len(body) <= _ROOM:
            with suppress(OSError):  # with no room for it, the store still has the page
                self._file = self._file or tempfile.TemporaryFile()  # noqa: SIM115
                if os.pwrite(self._file.fileno(), body, self._size) == len(body):
                    self._places[digest] = len(body), self._size
                    self._size += len(body)

    def get(self, digest: str) -> bytes | None:
        place = self._places.get(digest)
        return os.pread(self._file.fileno(), *place) if place and self._file else None
