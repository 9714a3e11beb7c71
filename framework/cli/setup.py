"""From parsed options to a context and a pipeline."""

import os
from dataclasses import asdict
from functools import cache
from typing import Any

from ..messages.errors import SettingError, UsageError
from ..registry.catalog import Catalog
from ..registry.executors import ClusterOptions, Context
from ..registry.lookup import find_site
from ..registry.options import checked_options, option_fields
from ..running.pipeline import Pipeline
from ..settings.checks import with_changes
from ..settings.site import Site
from .options import Crawling, Extract, Narrow, Nodes, Places, Running, SourceOptions
from .terminal import Terminal

_LISTS = ("seeds", "hosts", "filters", "headers")  # their options are singular, and add to the site file's


installed_catalog = cache(Catalog.installed)


def make_context(terminal: Terminal, running: Running | None = None, nodes: Nodes | None = None) -> Context:
    catalog = installed_catalog()
    for problem in catalog.problems:
        terminal.say(f"Warning: {problem}")
    options = asdict(running or Running()) | asdict(nodes or Nodes())
    del options["executor"]
    for name in ("pages_per_task", "num_instances", "max_hours"):
        if options[name] is not None and not 0 < options[name] < 1e9:
            raise UsageError(f"{flag(name)} must be above 0.")
    return Context(catalog, terminal, ClusterOptions(**options))


def check_executor(name: str, context: Context) -> None:
    """Once the site's own code is loaded, since that may register it."""
    taken = getattr(context.catalog.executors[name], "options", ())
    for option in context.cluster.__struct_fields__:
        if getattr(context.cluster, option) and option not in taken:
            raise UsageError(f"{flag(option)} does not apply to --executor {name}. Leave one of them out.")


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
    plain, reference = find_site(reference, context.catalog)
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
