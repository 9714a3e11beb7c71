"""What a place to keep files must be able to do."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Protocol

from msgspec import Struct

from ..messages.errors import Failure


class NotFound(Failure):
    """A store has no file of that name."""


class Store(Protocol):
    """Files by `/`-separated name. Safe across threads and `fork`. Every fault is a `Failure`."""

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


OpenStore = Callable[[str], Store]


class StoreKind(Struct, frozen=True):
    """A kind of store, with the function that opens one by its location."""

    name: str  # the URL scheme
    open: OpenStore
    description: str = ""
    needs: tuple[str, ...] = ()  # distributions that a bundle must carry, beyond those its plugin's package requires
