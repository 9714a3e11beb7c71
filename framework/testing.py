"""For plugin authors: count a few pages in a test, through the real mapper and reducer."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from .archive import Entry
from .catalog import Catalog
from .counting.mapper import map_pages
from .counting.reading import read_pages
from .counting.results import Results, Row
from .counting.tally import write_counts
from .coverage import Coverage
from .errors import Failure
from .extraction import Extractor, Hit, Note
from .site import Site
from .sitefiles.choice import choose_extractors
from .sitefiles.lookup import find_site
from .streaming import aggregate
from .urls import page_guid

AnyExtractor = str | Extractor | Callable[..., Iterable[Hit | Note]]
AnyPage = str | bytes | Path


def count(extractor: AnyExtractor, *pages: AnyPage, site: str | Site | None = None) -> dict[str, int | float]:
    """Each key's count, summed over its groups. See `rows` for the arguments."""
    counts: dict[str, int | float] = {}
    for row in rows(extractor, *pages, site=site):
        counts[row.key] = counts.get(row.key, 0) + row.count
    return counts


def rows(extractor: AnyExtractor, *pages: AnyPage, site: str | Site | None = None) -> list[Row]:
    """The rows that `extractor` (a name, an Extractor or a function) gives. Any failure is raised.

    A page is HTML or a file's Path. `site` is a Site, or what SITE is on the command line.
    """
    catalog = Catalog.installed()
    settings = find_site(site, catalog)[0] if isinstance(site, str) else site or Site(name="test")
    if isinstance(extractor, str):
        extractors = choose_extractors(msgspec.structs.replace(settings, extract=[extractor]), catalog)
    else:
        extractors = [extractor if isinstance(extractor, Extractor) else Extractor("test", extractor)]
    with tempfile.TemporaryDirectory() as scratch:
        store, entries = catalog.open_store(scratch), []
        for number, page in enumerate(pages, 1):
            url = f"https://example.com/{number}.html"
            entries.append(Entry(page_guid(url), url, "", "", "utf-8" if isinstance(page, str) else None))
            store.write(entries[-1].file, page.encode() if isinstance(page, str) else page)
        folder = Path(scratch, "counts")
        folder.mkdir()
        lines = aggregate(map_pages(settings, extractors, read_pages(store, entries)), Path(scratch))
        write_counts(lines, settings, extractors, Coverage(), len(entries), folder)
        results = Results(folder)
        for reason in results.summary.reasons:
            raise Failure(f"On {reason.examples[0]}, {reason.reason}")
        return list(results.rows(extractors[0].name))
