"""The names that `crawl_and_count` exports."""

from .counting.count_job import CountJob
from .counting.keep_pass import map_pages
from .extraction.batch import Posted
from .extraction.comment import Comment
from .extraction.extractor import Extractor, Hit, Note, Passage
from .extraction.rules import Rule
from .library import open_results, run
from .messages.console import Console
from .messages.errors import Failure, SettingError, UsageError
from .registry.catalog import Catalog
from .registry.components import Export, Exporter, Report, Source, Workspace
from .registry.executors import Executor
from .registry.fetching import Answer, Platform, Portion, Refused
from .registry.hookspecs import hookimpl
from .results.results import Results
from .results.summary import Row, Section, Summary
from .settings.site import Site
from .settings.toml import load_site
from .storage.archive import Archive
from .storage.manifest import Entry
from .storage.store import Store, StoreKind
from .web.dates import read_date, read_dates
from .web.numbers import read_number
from .web.page import Page
from .web.text import clean_text
from .web.urls import normalise_url, origin_of, page_guid, resolve_url, without_paging

__all__ = [
    "Answer",
    "Archive",
    "Catalog",
    "Comment",
    "Console",
    "CountJob",
    "Entry",
    "Executor",
    "Export",
    "Exporter",
    "Extractor",
    "Failure",
    "Hit",
    "Note",
    "Page",
    "Passage",
    "Platform",
    "Portion",
    "Posted",
    "Refused",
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
    "hookimpl",
    "load_site",
    "map_pages",
    "normalise_url",
    "open_results",
    "origin_of",
    "page_guid",
    "read_date",
    "read_dates",
    "read_number",
    "resolve_url",
    "run",
    "without_paging",
]
