"""The streaming mapper: pages in, records for `aggregate` out. Every executor runs it."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from ..errors import Failure
from ..extraction import Extractor
from ..page import Page
from ..site import Site
from .buffer import RecordBuffer
from .guard import Guard, PageFailure, PageTimeout
from .names import KeyRules

_BATCH = 6
_LARGEST_PARSED_AHEAD = 2**19
_MOST_TIMEOUTS = 10
_TIMEOUT_WINDOW = 2000  # pages


def map_pages(site: Site, extractors: list[Extractor], pages: Iterable[Page], packed: bool = False) -> Iterator[bytes]:
    """Blocks of whole lines. `packed` ones are shorter, and only our own `aggregate` reads them."""
    buffers = [(each, RecordBuffer(each.name, KeyRules(site, each), packed)) for each in extractors]
    timeouts = deque[int](maxlen=_MOST_TIMEOUTS)
    guard = Guard()
    for number, page in enumerate(_parsed_ahead(pages)):
        for extractor, buffer in buffers:
            try:
                buffer.add_page(page.url, *guard.run(extractor, page))
            except PageFailure as failure:
                buffer.add_failure(page.url, str(failure))
                if isinstance(failure, PageTimeout):
                    timeouts.append(number)
                    if len(timeouts) == _MOST_TIMEOUTS and number - timeouts[0] < _TIMEOUT_WINDOW:
                        raise _never_finishes(extractor, page) from None
            if buffer.is_full:
                yield buffer.drain()
    for _, buffer in buffers:
        yield buffer.drain(is_last=True)


def _parsed_ahead(pages: Iterable[Page]) -> Iterator[Page]:
    """Reads a few pages, and then parses them. Each change of task empties the CPU's caches, and this makes fewer."""
    waiting, needs_tree = iter(pages), False
    while batch := deque(islice(waiting, _BATCH)):
        for page in batch:
            if needs_tree and len(page.body) < _LARGEST_PARSED_AHEAD:
                with suppress(Exception):  # it comes again under the guard
                    _ = page.dom
        while batch:
            yield (page := batch.popleft())
        needs_tree = "dom" in vars(page)


def _never_finishes(extractor: Extractor, page: Page) -> Failure:
    return Failure(
        f"The extractor '{extractor.name}' did not finish on {_MOST_TIMEOUTS} pages, the last being "
        f"{page.url}. Look for a nested repeat such as (.*)* in its regex, or an endless loop."
    )
