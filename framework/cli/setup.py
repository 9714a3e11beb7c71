"""From parsed options to a context and a pipeline."""

import os
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from types import SimpleNamespace
from typing import Any

from ..bundling.target import NodeOptions
from ..messages.errors import Failure, SettingError, UsageError
from ..registry.catalog import Catalog
from ..registry.executors import Context
from ..registry.lookup import find_site
from ..registry.options import checked_options, option_fields
from ..running.pipeline import Pipeline
from ..settings.checks import with_changes
from ..settings.site import Site
from .options import Crawling, Extract, Narrow, Places, SourceOptions
from .terminal import Terminal

_LISTS = ("seeds", "hosts", "filters", "headers")  # their options are singular, and add to the site file's


installed_catalog = cache(Catalog.installed)


@cache
def _site_named(reference: str) -> tuple[Site, str]:
    return find_site(reference, installed_catalog())


def load_own_plugin(reference: str) -> None:
    """Before the command line is parsed, since the site's own code may bring options. A fault is reported later."""
    with suppress(Failure, OSError):
        _site_named(reference)


def make_context(terminal: Terminal) -> Context:
    catalog = installed_catalog()
    for problem in catalog.problems:
        terminal.say(f"Warning: {problem}")
    return Context(catalog, terminal)


def choose_executor(name: str, given: dict[str, Any], context: Context) -> None:
    """Once the site's own code is loaded, since that may register it."""
    context.options.update(_checked_for(context.catalog.executors[name], "executor", given))


def take_node_options(given: dict[str, Any], context: Context) -> NodeOptions:
    context.options.update(_checked_for(SimpleNamespace(options=NodeOptions), "", given))
    return context.options_as(NodeOptions)


def _checked_for(owner: Any, kind: str, given: dict[str, Any]) -> dict[str, Any]:
    types = option_fields(owner)
    for name in (name for name in given if name not in types):
        raise UsageError(f"{flag(name)} does not apply to --{kind} {owner.name}. Leave one of them out.")
    try:
        return checked_options(given, types, "")
    except SettingError as error:
        raise UsageError(f"{flag(error.key.lstrip('.'))}: {error.problem}") from None


def flag(name: str) -> str:
    return f"--{name.removesuffix('s') if name in _LISTS else name.replace('_', '-')}"


def make_pipeline(
    reference: str,
    context: Context,
    places: Places,
    crawling: Crawling | None = None,
    extract: Extract = None,
    narrow: Narrow | None = None,
    of_source: SourceOptions | None = None,
) -> Pipeline:
    plain, reference = _site_named(reference)
    site = with_options(plain, crawling or Crawling(), extract, narrow)
    source = context.catalog.sources[site.source] if of_source else None
    if source and of_source:
        site = with_changes(site, sources=site.sources_with(source.name, _checked_for(source, "source", of_source)))
    if isinstance(context.console, Terminal):
        context.console.setting_names = _setting_names(plain, site, reference)
    return Pipeline(site, reference, context, places.out, places.store)


def _setting_names(plain: Site, site: Site, reference: str) -> dict[str, str]:
    """Where the user set each key, for the message of a stage that finds it wrong."""
    file = f"{os.path.relpath(reference)}: " if reference.endswith((".toml", ".py")) else ""
    names = {}
    for key in site.__struct_fields__:
        if getattr(site, key) == getattr(plain, key):
            names[key] = file + key
        else:
            names[key] = f"{flag(key)} or {file}{key}" if file and key in _LISTS and getattr(plain, key) else flag(key)
    return names


def with_options(site: Site, crawling: Crawling, extract: Extract = None, narrow: Narrow | None = None) -> Site:
    """The command line beats the site file. Its lists add to the file's."""
    given = asdict(crawling) | asdict(narrow or Narrow())
    changes: dict[str, Any] = {name: value for name, value in given.items() if value not in (None, [])}
    for name in changes.keys() & {"seeds", "hosts", "filters"}:
        changes[name] = [*getattr(site, name), *changes[name]]
    if "headers" in changes:
        if not all(":" in header for header in changes["headers"]):
            raise UsageError("--header takes 'Name: value'.")
        changes["headers"] = site.headers | dict(header.split(":", 1) for header in changes["headers"])
    if extract:
        changes["extract"] = extract
    try:
        return with_changes(site, **changes)
    except SettingError as error:
        raise UsageError(f"{flag(error.key)}: {error.problem}") from None
