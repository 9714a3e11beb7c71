"""The hooks. A plugin implements any of them; docs/plugins.md has an example of each."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any

import pluggy

from ..extraction.extractor import Extractor
from ..settings.site import Site
from ..storage.store import StoreKind
from .components import ClientWork, Exporter, Report, Source, Workspace
from .fetching import Platform

PROJECT = "crawl_and_count"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def register_sites() -> Iterable[Site] | None:
    """Give sites that can be named on the command line."""


@hookspec
def register_sources() -> Iterable[Source] | None:
    """Give ways to get a site's pages into the store."""


@hookspec
def register_platforms() -> Iterable[Platform] | None:
    """Give readers of platforms' APIs, for `--source api`."""


@hookspec
def register_stores() -> Iterable[StoreKind] | None:
    """Give places to keep pages, each named by its URL scheme."""


@hookspec
def register_extractors() -> Iterable[Extractor] | None:
    """Give things to count on pages or in comments."""


@hookspec
def register_executors() -> Iterable[object] | None:
    """Give places to run a job, each an `Executor`."""


@hookspec
def register_reports() -> Iterable[Report] | None:
    """Give files to render from the counts."""


@hookspec
def register_exporters() -> Iterable[Exporter] | None:
    """Give formats for `export`, each named by its file's ending."""


@hookspec(firstresult=True)
def prepare_crawl(site: Site) -> AbstractContextManager[Site] | None:
    """Give a context to hold open around the crawl of `site`. It gives the settings to crawl with."""


@hookspec
def scrapy_settings(site: Site) -> Mapping[str, Any] | None:
    """Give Scrapy settings for the requests to `site`, such as DOWNLOADER_MIDDLEWARES."""


@hookspec(firstresult=True)
def run_client(workspace: Workspace, work: ClientWork) -> bool | None:
    """Run `work` with a `Client`, and give True. The crawler does, so that every source has its politeness."""
