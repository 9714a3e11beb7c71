"""The plugin manager, and all that the plugins register, by kind and name."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import metadata
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

import pluggy
from msgspec import Struct, field

from . import hookspecs
from .components import ClusterOptions, Console, Executor, Report, Source, Store, StoreKind
from .errors import UsageError, describe, suggest
from .extraction import Extractor
from .site import NAME_PATTERN, Site

T = TypeVar("T")

_HOOKS = [name for name, spec in vars(hookspecs).items() if hasattr(spec, f"{hookspecs.PROJECT}_spec")]


class Provider(Struct, frozen=True):
    """Where a plugin came from: an installed package, or a site's own file."""

    label: str
    target: str  # an entry point's value, or the file's path
    distribution: str | None = None
    local: bool = False


class Shelf(Generic[T]):
    """The things of one kind."""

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


class Catalog:
    def __init__(self) -> None:
        self.sites = Shelf[Site]("site", needs="seeds")
        self.sources = Shelf[Source]("source", needs="collect")
        self.stores = Shelf[StoreKind]("store", needs="open")
        self.extractors = Shelf[Extractor]("extractor", needs="extract")
        self.executors = Shelf[Executor]("executor", needs="stream")
        self.reports = Shelf[Report]("report", needs="render")
        self.problems: list[str] = []  # about installed plugins that were left out
        self._manager = pluggy.PluginManager(hookspecs.PROJECT)
        self._manager.add_hookspecs(hookspecs)

    @classmethod
    def installed(cls) -> Catalog:
        """Every plugin of the entry-point group. A broken one is left out, and named in `problems`."""
        catalog = cls()
        labels: dict[object, tuple[str, str]] = {}
        for point in metadata.entry_points(group=hookspecs.PROJECT):
            assert point.dist
            if point.dist not in labels:
                about = point.dist.metadata
                labels[point.dist] = about["Name"], about["Version"]
            name, version = labels[point.dist]
            try:
                catalog.load(Provider(f"{name} {version}", point.value, name))
            except UsageError as error:
                catalog.problems.append(f"The plugin '{point.name}' is left out. {error} Upgrade or uninstall {name}.")
        return catalog

    @property
    def shelves(self) -> tuple[Shelf[Any], ...]:
        return self.sites, self.sources, self.stores, self.extractors, self.executors, self.reports

    def load(self, provider: Provider, importer: Callable[[], object] | None = None) -> None:
        """Import a plugin and take all that it registers, or nothing if any of it is wrong."""
        plugin = None
        try:
            plugin = (importer or partial(resolve_name, provider.target))()
            self._manager.register(plugin, name=provider.target)
            _check_hook_names(plugin)
            offers = [(shelf, thing) for shelf in self.shelves for thing in self._ask(shelf, plugin)]
        except (Exception, SystemExit) as error:
            if plugin and self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
            raise UsageError(f"{provider.label}: {describe(error)}") from None
        for shelf, thing in offers:
            shelf.add(thing, provider)

    def _ask(self, shelf: Shelf[Any], plugin: object) -> list[Any]:
        # One plugin at a time, so that each answer and each fault has a known owner.
        others = self._manager.get_plugins() - {plugin}
        answers = self._manager.subset_hook_caller(f"register_{shelf.kind}s", others)()
        if any(hasattr(answer, "name") for answer in answers):
            raise UsageError(f"register_{shelf.kind}s must return a list.")
        things = [thing for answer in answers for thing in answer]
        for thing in things:
            shelf.check(thing)
        return things

    def prepare_crawl(self, site: Site) -> AbstractContextManager[Site]:
        return self._manager.hook.prepare_crawl(site=site) or nullcontext(site)

    def store_offer(self, location: str) -> tuple[StoreKind, Provider]:
        scheme, separator, _ = location.partition("://")
        return self.stores.offer(scheme if separator else "file")

    def open_store(self, location: str) -> Store:
        return self.store_offer(location)[0].open(location)


def _check_hook_names(plugin: object) -> None:
    # Pluggy is silent about a misspelt or unmarked hook, and `check_pending` names no remedy.
    for name, member in inspect.getmembers(plugin, inspect.isroutine):
        marks: Mapping[str, Any] | None = getattr(member, f"{hookspecs.PROJECT}_impl", None)
        if marks is None and name in _HOOKS:
            raise UsageError(f"{name} is not marked as a hook. Put @hookimpl above it.")
        if marks and not marks.get("optionalhook") and (marks.get("specname") or name) not in _HOOKS:
            raise UsageError(f"There is no hook named '{name}'. {suggest(name, _HOOKS)}")


class Context(Struct, frozen=True):
    """What an executor works with."""

    catalog: Catalog
    console: Console
    cluster: ClusterOptions = field(default_factory=ClusterOptions)
