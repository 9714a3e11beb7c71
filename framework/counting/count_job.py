"""A count, as an executor receives it."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from msgspec import Struct, field

from ..extraction.comment import Comment
from ..extraction.extractor import Extractor
from ..extraction.findings import find
from ..extraction.guard import ExtractorFailure, Guard
from ..messages.errors import Failure
from ..settings.narrowing import Narrowing
from ..settings.site import Site
from ..storage.coverage import Coverage
from ..storage.manifest import Entry
from ..storage.page_cache import PageCache
from ..storage.reading import read_pages
from ..storage.store import Store
from ..web.page import Page
from .shortcut import Shortcut

_SAMPLE = 20


class CountRequest(Struct, frozen=True):
    """A request says what was asked for. An executor keeps it with a job, so that `jobs collect` can finish it."""

    site: str  # SITE, in a form that works from any folder
    out: str
    store: str
    extractors: list[str]
    pages: int  # this and the rest are as they were when the job began
    coverage: Coverage
    pages_version: str
    settings_version: str
    narrowing: Narrowing = field(default_factory=Narrowing)
    stand_ins: list[str] = field(default_factory=list)  # of the secrets to hide


class CountJob(Struct):
    """A job is the pages to count, and the extractors to run on them."""

    site: Site
    extractors: list[Extractor]
    finder: Extractor  # of `page.comments`
    store: Store
    entries: list[Entry]
    request: CountRequest
    cache: PageCache | None = None
    shortcut: Shortcut | None = None  # for mappers that are forked from this process

    def pages(self, entries: Iterable[Entry] | None = None) -> Iterator[Page]:
        """Read the pages of these entries, or of all."""
        return with_comments(
            read_pages(self.store, self.entries if entries is None else entries, self.cache), self.finder
        )

    def try_sample(self) -> None:
        """Fail if an extractor fails on every one of the first few pages."""
        guard, problem = Guard(), ""
        for extractor in (each for each in self.extractors if each.reads == "pages"):
            takeable = (entry for entry in self.entries if extractor.takes_batches or not entry.batch)
            for page in self.pages(islice(takeable, _SAMPLE)):
                try:
                    guard.run(partial(find, extractor), page, len(page.body))
                    break
                except ExtractorFailure as failure:
                    problem = f"On {page.url}: {failure}"
            else:
                raise Failure(f"The extractor '{extractor.name}' failed on every page of a sample. {problem}")


def comments_on(finder: Extractor, page: Page) -> list[Comment]:
    return find(finder, page).comments


def with_comments(pages: Iterable[Page], finder: Extractor) -> Iterator[Page]:
    """Let each page find its comments when it is asked for them."""
    for page in pages:
        page.find_comments = partial(comments_on, finder)
        yield page
