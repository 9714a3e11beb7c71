"""The things of one kind that plugins offer, and where each came from."""

import re
from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from msgspec import Struct

from ..messages.errors import UsageError, suggest
from ..settings.site import NAME_PATTERN

T = TypeVar("T")


class Provider(Struct, frozen=True):
    """Where a plugin came from: an installed package, or a site's own file."""

    label: str
    target: str  # an entry point's value, or the file's path
    distribution: str | None = None
    local: bool = False


class Registry(Generic[T]):
    """The things of one kind that plugins have registered, by name."""

    def __init__(self, kind: str, needs: str) -> None:
        self.kind = kind
        self._needs = needs  # an attribute that tells a thing of this kind from a mistake
        self._offers: dict[str, list[tuple[T, Provider]]] = {}

    def check(self, thing: Any) -> None:
        if not hasattr(thing, self._needs) or not hasattr(thing, "name"):
            raise UsageError(f"register_{self.kind}s gave {thing!r}, which is no {self.kind}.")
        if not (isinstance(thing.name, str) and re.match(NAME_PATTERN, thing.name)):
            raise UsageError(f"The {self.kind}'s name comes first, in letters, digits, - and _, not {thing.name!r}.")

    def add(self, thing: Any, provider: Provider) -> None:
        if provider.local:  # a site's own definitions win
            self._offers.pop(thing.name, None)
        self._offers.setdefault(thing.name, []).append((thing, provider))

    def __contains__(self, name: str) -> bool:
        return name in self._offers

    def __iter__(self) -> Iterator[tuple[T, Provider]]:
        return (offer for name in sorted(self._offers) for offer in self._offers[name])

    def __getitem__(self, name: str) -> T:
        return self.offer(name)[0]

    def names(self) -> list[str]:
        return sorted(self._offers)

    def offer(self, name: str) -> tuple[T, Provider]:
        offers = self._offers.get(name) or self._offers.get(name.lower())
        if not offers:
            raise UsageError(f"There is no {self.kind} named '{name}'. {suggest(name, self._offers)}")
        if len(offers) > 1:
            rivals = " and ".join(provider.label for _, provider in offers)
            raise UsageError(f"{rivals} each register the {self.kind} '{name}'. Uninstall or rename one.")
        return offers[0]
