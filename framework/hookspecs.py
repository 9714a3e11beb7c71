"""The hooks. A plugin implements any of them; docs/plugins.md has an example of each."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from .components import Executor, Report, Source, StoreKind
    from .extraction import Extractor
    from .site import Site

PROJECT = "crawl_and_count"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def register_sites() -> Iterable[Site] | None:
    """Sites that can be named on the command line."""


@hookspec
def register_sources() -> Iterable[Source] | None:
    """Ways to get a site's pages into the store."""


@hookspec
def register_stores() -> Iterable[StoreKind] | None:
    """Places to keep pages, each named by its URL scheme."""


@hookspec
def register_extractors() -> Iterable[Extractor] | None:
    """Things to count on a page."""


@hookspec
def register_executors() -> Iterable[Executor] | None:
    """Places to run a job."""


@hookspec
def register_reports() -> Iterable[Report] | None:
    """Files to render from the counts."""


@hookspec(firstresult=True)
def prepare_crawl(site: Site) -> AbstractContextManager[Site] | None:
    """A context to hold open around the crawl of `site`. It gives the settings to crawl with."""
