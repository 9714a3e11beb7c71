"""Gets a few pages without touching the store, and shows what extractors find on them."""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..counting.in_process import count_pages
from ..messages.errors import Failure, UsageError
from ..messages.wording import counted, number
from ..registry.catalog import Catalog
from ..registry.choice import choose_extractors, surveyed_on
from ..registry.executors import Context
from ..results.summary import Row, Section
from ..running.pipeline import Pipeline
from ..settings.checks import seed_url, with_changes
from ..settings.site import Site
from ..storage.reading import read_pages
from ..web.page import MAX_PAGE_BYTES, Page
from ..web.urls import normalise_url, origin_of
from .terminal import Terminal, one_line

_SAMPLE = 10
_ROWS_OF_ONE_PAGE, _ROWS_OF_EACH, _ROWS_OF_ALL = 50, 5, 20


def fetch(site: Site, context: Context) -> list[Page]:
    if not context.catalog.sources[site.source].gives_pages:
        site = with_changes(site, source="crawler")
    with tempfile.TemporaryDirectory() as scratch:
        pipeline = Pipeline(site, site.name, context, Path(scratch))
        with pipeline.out.locked():
            pipeline.crawl()
        return list(read_pages(pipeline.archive.store, pipeline.archive.entries.values()))


def page_at(target: str, pipeline: Pipeline) -> Page:
    site, path = pipeline.site, Path(target)
    if "://" not in target:
        if not path.is_file() or path.stat().st_size > MAX_PAGE_BYTES:
            raise UsageError(f"'{target}' is neither a whole URL nor a file of up to {MAX_PAGE_BYTES >> 20} MB.")
        return Page(path.resolve().as_uri(), path.read_bytes())
    if site.seeds and origin_of(normalise_url(seed_url(target))) != origin_of(site.seeds[0]):
        site = with_changes(site, headers={}, cookies=None, auth=None, secrets={})  # secrets stay with their site
    # With the whole origin in scope, so that a redirect can be followed.
    site = with_changes(site, spider=None, seeds=[target], filters=["+*"], max_pages=1, max_depth=0)
    return fetch(site, pipeline.context)[0]


def sample(pipeline: Pipeline) -> list[Page]:
    entries = sorted(pipeline.archive.pages, key=lambda entry: entry.guid)[:_SAMPLE]
    if entries:
        return list(read_pages(pipeline.archive.store, entries))
    return fetch(with_changes(pipeline.site, max_pages=_SAMPLE), pipeline.context)


def show(pages: list[Page], pipeline: Pipeline, terminal: Terminal) -> bool:
    """Show what `count` would give for each page alone, and for all together. True unless an extractor failed."""
    succeeded, catalog = True, pipeline.context.catalog
    site = pipeline.counting().surveyed(pipeline.site) if pipeline.archive.entries else pipeline.site
    site = surveyed_on(site, catalog, pages)
    for page in pages:
        terminal.show(one_line(page.url, 300))
        succeeded &= _show_counts([page], site, catalog, terminal, _ROWS_OF_EACH if pages[1:] else _ROWS_OF_ONE_PAGE)
    if len(pages) > 1:
        terminal.show(f"All {len(pages):,} pages together")
        succeeded &= _show_counts(pages, site, catalog, terminal, _ROWS_OF_ALL)
    return succeeded


def _show_counts(pages: list[Page], site: Site, catalog: Catalog, terminal: Terminal, most: int) -> bool:
    succeeded = True
    extractors, finder = choose_extractors(site, catalog)
    for extractor in extractors:
        needed = [extractor, finder] if extractor.reads != "pages" else [extractor]
        try:
            with count_pages(site, needed, finder, pages) as results:
                section = results.summary.extractors[0]
                _show_section(section, results.rows(section.name), terminal, most)
            succeeded &= not section.failures
        except Failure as failure:
            terminal.show(f"  {one_line(str(failure), 800)}")
            succeeded = False
    return succeeded


def _show_section(section: Section, rows: Iterator[Row], terminal: Terminal, most: int) -> None:
    found = f"{counted(section.total, section.unit)} in {counted(section.rows, 'rows')}"
    rules = f", by the rule {', '.join(section.rules)}" if section.rules else ""
    terminal.show(f"  {section.name}: {found if section.rows else 'nothing found'}{rules}")
    for row in islice(rows, most):
        mean = "" if row.mean is None else f"mean {number(row.mean)}"
        details = " ".join(filter(None, (row.group, mean, row.first, "".join(row.url.partition("#")[1:]))))
        terminal.show(f"  {row.count:>5}  {one_line(row.key):<30}  {one_line(details)}".rstrip())
    if section.rows > most:
        terminal.show(f"         and {section.rows - most:,} more")
    if section.audit and section.audit.shortfall:
        terminal.show(f"         {section.audit.shortfall}")
    for text in (*(note.text for note in section.notes), *(reason.reason for reason in section.failures)):
        terminal.show(f"         {one_line(text, 500)}")
