"""Counts a few pages in this process, through both passes. `try`, `new` and plugins' tests use it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..extraction.extractor import Extractor
from ..results.results import Results
from ..results.summary import Summary
from ..settings.site import Site
from ..streaming.aggregate import aggregate
from ..web.page import Page
from .count_job import with_comments
from .keep_pass import map_pages
from .shortcut import Shortcut
from .tally import Tallies


@contextmanager
def count_pages(site: Site, extractors: list[Extractor], finder: Extractor, pages: list[Page]) -> Iterator[Results]:
    """The results last as long as the context."""
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as scratch:
        counts, records = Path(scratch, "counts"), Path(scratch, "records")
        counts.mkdir()
        records.mkdir()
        kept = aggregate(map_pages(site, extractors, with_comments(pages, finder)), Path(scratch))
        tallies = Tallies(site, extractors, Shortcut(Path(scratch)))
        tallies.take_both_passes(kept)
        sections = tallies.write(len(pages), counts, records)
        Summary(site=site.name, stored=len(pages), extractors=sections).save(counts)
        yield Results(counts)
