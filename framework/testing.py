"""For plugin authors: count a few pages in a test, through the real mappers and reducer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from .counting.in_process import count_pages
from .extraction.comment import Comment
from .extraction.extractor import COMMENT_FINDER, Extractor, Finding
from .messages.errors import Failure
from .registry.catalog import Catalog
from .registry.choice import choose_extractors, surveyed_on
from .registry.lookup import find_site
from .registry.offers import Provider
from .results.results import Results
from .results.summary import Row
from .settings.site import Site
from .web.page import Page

AnyExtractor = str | Extractor | Callable[..., Iterable[Finding]]
AnyPage = str | bytes | Path | Page


def count(extractor: AnyExtractor, *pages: AnyPage, site: str | Site | None = None) -> dict[str, int | float]:
    """Give each key's count, summed over its groups. See `rows` for the arguments."""
    counts: dict[str, int | float] = {}
    for row in rows(extractor, *pages, site=site):
        counts[row.key] = counts.get(row.key, 0) + row.count
    return counts


def rows(extractor: AnyExtractor, *pages: AnyPage, site: str | Site | None = None) -> list[Row]:
    """Give the rows that `extractor` (a name, an Extractor or a function) gives. Any failure is raised.

    A page is HTML, a file's Path or a Page. `site` is a Site, or what SITE is on the command line.
    """
    with _counted(extractor, pages, site) as results:
        return list(results.rows(results.summary.extractors[0].name))


def comments(*pages: AnyPage, site: str | Site | None = None) -> list[Comment]:
    """Give the records of the comments on these pages. See `rows` for the arguments."""
    with _counted(COMMENT_FINDER, pages, site) as results:
        return list(results.comments())


@contextmanager
def _counted(extractor: AnyExtractor, pages: Iterable[AnyPage], site: str | Site | None) -> Iterator[Results]:
    catalog = Catalog.installed()
    settings = find_site(site, catalog)[0] if isinstance(site, str) else site or Site(name="test")
    if not isinstance(extractor, str):
        own = extractor if isinstance(extractor, Extractor) else Extractor("test", extractor)
        catalog.extractors.add(own, Provider("the test", "", local=True))
        extractor = own.name
    given = [_page(page, f"https://example.com/{number}.html") for number, page in enumerate(pages, 1)]
    settings = surveyed_on(replace(settings, extract=[extractor]), catalog, given)
    extractors, finder = choose_extractors(settings, catalog)
    with count_pages(settings, extractors, finder, given) as results:
        for reason in (reason for section in results.summary.extractors for reason in section.failures):
            raise Failure(f"On {reason.examples[0]}, {reason.reason}")
        yield results


def _page(page: AnyPage, url: str) -> Page:
    if isinstance(page, str):
        return Page(url, page.encode(), "utf-8")
    return page if isinstance(page, Page) else Page(url, page.read_bytes() if isinstance(page, Path) else page)
