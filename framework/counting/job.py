"""A count, as an executor receives it."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ..archive import Entry
from ..components import Store
from ..errors import Failure
from ..extraction import Extractor
from ..page import Page
from ..page_cache import PageCache
from ..site import Site
from .guard import Guard, PageFailure
from .reading import read_pages

_SAMPLE = 20


class CountJob(Struct, frozen=True):
    site: Site
    extractors: list[Extractor]
    store: Store
    entries: list[Entry]
    ticket: dict[str, str]  # an executor keeps this with a job, so that `jobs collect` can finish the count
    cache: PageCache | None = None

    def pages(self, entries: Iterable[Entry] | None = None) -> Iterator[Page]:
        """The pages of these entries, or of all."""
        return read_pages(self.store, self.entries if entries is None else entries, self.cache)

    def try_sample(self) -> None:
        """Fail if an extractor fails on every one of the first few pages."""
        guard, problem = Guard(), ""
        for extractor in self.extractors:
            for page in self.pages(self.entries[:_SAMPLE]):
                try:
                    guard.run(extractor, page)
                    break
                except PageFailure as failure:
                    problem = f"On {page.url}: {failure}"
            else:
                raise Failure(f"The extractor '{extractor.name}' failed on every page of a sample. {problem}")
