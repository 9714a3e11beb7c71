"""The names that `crawl_and_count` exports."""

from .archive import Archive, Entry
from .catalog import Catalog, Context
from .components import (
    ClusterOptions,
    Console,
    Executor,
    JobControl,
    JobStatus,
    Report,
    Source,
    Store,
    StoreKind,
    Workspace,
)
from .counting.job import CountJob
from .counting.mapper import map_pages
from .counting.results import Results, Row, Section, Summary
from .coverage import Coverage, Outcome, Reason
from .dates import read_date, read_dates
from .errors import Failure, NotFound, SettingError, UsageError, suggest
from .extraction import Extractor, Hit, Note, clean_text
from .hookspecs import hookimpl
from .output import exclusive
from .page import MAX_PAGE_BYTES, Page
from .site import Rule, Site
from .sitefiles.toml import load_site
from .urls import folder_of, normalise_url, origin_of, page_guid, resolve_url, without_paging
from .wording import counted, number

__all__ = [
    "MAX_PAGE_BYTES",
    "Archive",
    "Catalog",
    "ClusterOptions",
    "Console",
    "Context",
    "CountJob",
    "Coverage",
    "Entry",
    "Executor",
    "Extractor",
    "Failure",
    "Hit",
    "JobControl",
    "JobStatus",
    "NotFound",
    "Note",
    "Outcome",
    "Page",
    "Reason",
    "Report",
    "Results",
    "Row",
    "Rule",
    "Section",
    "SettingError",
    "Site",
    "Source",
    "Store",
    "StoreKind",
    "Summary",
    "UsageError",
    "Workspace",
    "clean_text",
    "counted",
    "exclusive",
    "folder_of",
    "hookimpl",
    "load_site",
    "map_pages",
    "normalise_url",
    "number",
    "origin_of",
    "page_guid",
    "read_date",
    "read_dates",
    "resolve_url",
    "suggest",
    "without_paging",
]
