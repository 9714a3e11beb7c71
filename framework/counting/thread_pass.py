"""Runs the extractors that read whole threads. The records are in that order only once they are written."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from ..extraction.comment import Comment
from ..extraction.extractor import Extractor
from ..extraction.findings import find
from ..settings.site import Site
from .attempts import Attempts
from .counter import HitCounter
from .lines import Kind
from .shortcut import Shortcut


def map_threads(
    site: Site, extractor: Extractor, comments: Iterable[Comment], clues: Mapping[str, list[str]], shortcut: Shortcut
) -> Iterator[bytes]:
    """Give blocks of lines for `aggregate`."""
    counter = HitCounter(site, extractor, shortcut)
    attempts = Attempts(counter)
    extract = (lambda thread: extractor.extract(thread, clues)) if extractor.clues else extractor.extract
    read = partial(find, replace(extractor, extract=extract))
    for url, same in groupby(comments, attrgetter("thread")):
        thread = list(same)
        for comment in thread if site.ignore else ():
            comment.text = counter.rules.without_ignored(comment.text)
        if found := attempts.run(read, thread, sum(len(comment.text) + 1000 for comment in thread), url):
            counter.add_notes(url, found.notes)
            for hit in found.hits:
                counter.add_hit(hit, url)
        if counter.is_full:
            yield counter.drain()
    counter.add_to(Kind.READ, "threads", amount=attempts.made)
    yield counter.drain()
