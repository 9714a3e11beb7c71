"""The plugin manager, and all that the plugins register, by kind and name."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib import metadata
from pkgutil import resolve_name
from typing import Any

import pluggy

from ..extraction.extractor import Extractor
from ..messages.errors import UsageError, describe, suggest
from ..settings.site import Site
from ..storage.store import Store, StoreKind
from . import hookspecs
from .components import ClientWork, Exporter, Report, Source, Workspace
from .fetching import Platform
from .offers import Provider, Registry

_HOOKS = [name for name, spec in vars(hookspecs).items() if hasattr(spec, f"{hookspecs.PROJECT}_spec")]


class Catalog:
    """The catalog loads plugins, and holds all that they register."""

    def __init__(self) -> None:
        self.sites = Registry[Site]("site", needs="seeds")
        self.sources = Registry[Source]("source", needs="collect")
        self.platforms = Registry[Platform]("platform", needs="read")
        self.stores = Registry[StoreKind]("store", needs="open")
        self.extractors = Registry[Extractor]("extractor", needs="extract")
        self.executors = Registry[Any]("executor", needs="stream")  # they take this catalog, so their type comes later
        self.reports = Registry[Report]("report", needs="render")
        self.exporters = Registry[Exporter]("exporter", needs="write")
        self.problems: list[str] = []  # about installed plugins that were left out
        self._manager = pluggy.PluginManager(hookspecs.PROJECT)
        self._manager.add_hookspecs(hookspecs)

    @classmethod
    def installed(cls) -> Catalog:
        """Load every plugin of the entry-point group. A broken one is left out, and named in `problems`."""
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
    def registries(self) -> tuple[Registry[Any], ...]:
        return tuple(each for each in vars(self).values() if isinstance(each, Registry))

    def load(self, provider: Provider, importer: Callable[[], object] | None = None) -> None:
        """Import a plugin and take all that it registers, or nothing if any of it is wrong."""
        plugin = None
        try:
            plugin = (importer or partial(resolve_name, provider.target))()
            self._manager.register(plugin, name=provider.target)
            _check_hook_names(plugin)
            offers = [(registry, thing) for registry in self.registries for thing in self._ask(registry, plugin)]
        except (Exception, SystemExit) as error:
            if plugin and self._manager.is_registered(plugin):
                self._manager.unregister(plugin)
            raise UsageError(f"{provider.label}: {describe(error)}") from None
        for registry, thing in offers:
            registry.add(thing, provider)

    def _ask(self, registry: Registry[Any], plugin: object) -> list[Any]:
        # One plugin at a time, so that each answer and each fault has a known owner.
        others = self._manager.get_plugins() - {plugin}
        answers = self._manager.subset_hook_caller(f"register_{registry.kind}s", others)()
        if any(hasattr(answer, "name") for answer in answers):
            raise UsageError(f"register_{registry.kind}s must return a list.")
        things = [thing for answer in answers for thing in answer]
        for thing in things:
            registry.check(thing)
        return things

    def own_files(self) -> list[str]:
        """Give the paths of the site's own files that register extractors."""
        return sorted({provider.target for _, provider in self.extractors if provider.local})

    def prepare_crawl(self, site: Site) -> AbstractContextManager[Site]:
        return self._manager.hook.prepare_crawl(site=site) or nullcontext(site)

    def scrapy_settings(self, site: Site) -> dict[str, Any]:
        """Merge every plugin's. Their dicts of middlewares add up, and otherwise the site's own plugin wins."""
        merged: dict[str, Any] = {}
        try:
            for answer in reversed(self._manager.hook.scrapy_settings(site=site)):
                for name, value in answer.items():
                    adds_up = isinstance(value, dict) and isinstance(merged.get(name), dict)
                    merged[name] = merged[name] | value if adds_up else value
        except Exception as error:
            raise UsageError(f"The hook scrapy_settings must give a dict: {describe(error)}") from None
        return merged

    def run_client(self, workspace: Workspace, work: ClientWork) -> None:
        self._manager.hook.run_client(workspace=workspace, work=work)

    def store_offer(self, location: str) -> tuple[StoreKind, Provider]:
        scheme, separator, _ = location.partition("://")
        if not separator and (typed := location.partition(":"))[1] and typed[0].lower() in self.stores:
            raise UsageError(f"The store '{location}' lacks a slash. Write {typed[0]}://{typed[2].lstrip('/')}")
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
