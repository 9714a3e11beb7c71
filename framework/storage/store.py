"""What a place to keep files must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Protocol, runtime_checkable

from msgspec import Struct

from ..messages.errors import Failure


class NotFound(Failure):
    """A store has no file of that name."""


class Conflict(Failure):
    """Another writer has changed a file since it was read."""


class Store(Protocol):
    """A store keeps files by `/`-separated name. Safe across threads and `fork`. Every fault is a `Failure`."""

    location: str  # what `Catalog.open_store` opens it by
    remote: bool  # whether requests are slow enough to overlap

    def check(self) -> None:
        """Fail now if the store cannot be reached."""

    def read(self, name: str) -> bytes:
        """Raises `NotFound` if there is no such file."""

    def open(self, name: str) -> IO[bytes]: ...

    def write(self, name: str, data: bytes | Path) -> None:
        """The file appears whole or not at all."""

    def delete(self, name: str) -> None: ...

    def list(self, prefix: str) -> Iterator[tuple[str, int]]:
        """The name and size of each file whose name starts with `prefix`."""


@runtime_checkable
class ExpectingStore(Protocol):
    """A local store may have this method too."""

    def expect(self, name: str) -> None:
        """Take note that this file will soon be read."""


class SharedStore(ABC):
    """A store that derives from this can take two writers at once."""

    @abstractmethod
    def read_version(self, name: str) -> tuple[bytes, str]:
        """Give a file, and a text that changes whenever it does."""

    @abstractmethod
    def write_if(self, name: str, data: bytes, version: str | None) -> str:
        """Write a file if it is still at that version, or for None if there is none, and give its new version.

        Otherwise raise `Conflict`.
        """


def read_version(store: Store, name: str) -> tuple[bytes, str]:
    return store.read_version(name) if isinstance(store, SharedStore) else (store.read(name), "unknown")


def write_if(store: Store, name: str, data: bytes, version: str | None) -> str:
    if isinstance(store, SharedStore):
        return store.write_if(name, data, version)
    store.write(name, data)
    return "unknown"


OpenStore = Callable[[str], Store]


class StoreKind(Struct, frozen=True):
    """A kind of store has a function that opens one by its location."""

    name: str  # the URL scheme
    open: OpenStore
    description: str = ""
    needs: tuple[str, ...] = ()  # distributions that a bundle must carry, beyond those its plugin's package requires
