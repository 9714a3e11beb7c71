"""The store in a folder."""

import fcntl
import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from crawl_and_count import Failure
from crawl_and_count.storage import Conflict, NotFound, SharedStore

_BLOCK = 120_000  # malloc maps fresh memory for 128 kB or more


class DiskStore(SharedStore):
    remote = False

    def __init__(self, location: str) -> None:
        self.location = os.path.abspath(os.path.expanduser(location.removeprefix("file://")))
        self._made: set[str] = set()

    def check(self) -> None:
        if os.path.exists(self.location) and not os.path.isdir(self.location):
            raise Failure(f"{self.location} is a file, not a folder. Choose another --out or --store.")

    def read(self, name: str) -> bytes:
        # Half the system calls of a file object, which a count would pay for on every page.
        try:
            file, blocks = os.open(f"{self.location}/{name}", os.O_RDONLY), []
            try:
                while block := os.read(file, _BLOCK):
                    blocks.append(block)
            finally:
                os.close(file)
        except OSError as error:
            raise self._unreadable(name, error) from None
        return b"".join(blocks)

    def expect(self, name: str) -> None:
        """Have the system read it into its cache meanwhile, so that a count does not wait for a cold disk."""
        with suppress(OSError, AttributeError):  # not every system takes such advice
            file = os.open(f"{self.location}/{name}", os.O_RDONLY)
            try:
                os.posix_fadvise(file, 0, 0, os.POSIX_FADV_WILLNEED)
            finally:
                os.close(file)

    def open(self, name: str) -> IO[bytes]:
        try:
            return open(f"{self.location}/{name}", "rb")
        except OSError as error:
            raise self._unreadable(name, error) from None

    def _unreadable(self, name: str, error: OSError) -> Failure:
        if isinstance(error, FileNotFoundError):
            return NotFound(f"{self.location}/{name} does not exist.")
        return Failure(f"Cannot read {self.location}/{name}: {error.strerror}.")

    def write(self, name: str, data: bytes | Path) -> None:
        target = f"{self.location}/{name}"
        # At the top of the store, so that a kill leaves no partial file among the pages.
        partial = f"{self.location}/.partial-{os.getpid()}-{threading.get_ident()}"
        try:
            self._make(folder := os.path.dirname(target))
            if isinstance(data, Path):
                shutil.copyfile(data, partial)
            else:
                with open(partial, "wb") as file:
                    file.write(data)
                    if folder == self.location:  # a power cut must not cost the manifest
                        file.flush()
                        os.fsync(file.fileno())
            os.replace(partial, target)
        except OSError as error:
            with suppress(OSError):
                os.remove(partial)
            raise Failure(
                f"Cannot write {target}: {error.strerror}. Check the disk's free space and the folder's "
                "permissions, then run the same command again."
            ) from None

    def _make(self, folder: str) -> None:
        if folder not in self._made:
            os.makedirs(folder, exist_ok=True)
            self._made.add(folder)

    def read_version(self, name: str) -> tuple[bytes, str]:
        data = self.read(name)
        return data, _version(data)

    def write_if(self, name: str, data: bytes, version: str | None) -> str:
        with self._locked():
            if version != (self.read_version(name)[1] if os.path.lexists(f"{self.location}/{name}") else None):
                raise Conflict(f"Another run has written {self.location}/{name}.")
            self.write(name, data)
        return _version(data)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self._make(self.location)
        folder = os.open(self.location, os.O_RDONLY)
        try:
            with suppress(OSError):  # some network file systems lock no folders
                fcntl.flock(folder, fcntl.LOCK_EX)
            yield
        finally:
            os.close(folder)

    def delete(self, name: str) -> None:
        Path(self.location, name).unlink(missing_ok=True)

    def list(self, prefix: str) -> Iterator[tuple[str, int]]:
        for folder, _, files in os.walk(os.path.join(self.location, os.path.dirname(prefix))):
            for file in files:
                path = os.path.join(folder, file)
                if (name := path.removeprefix(self.location).lstrip("/")).startswith(prefix):
                    yield name, os.path.getsize(path)


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
