"""The first pass's mapper: pages in, and a line for each copy of a comment, passage or hit out."""

from collections.abc import Iterable, Iterator
from functools import partial
from zlib import crc32

import msgspec
from msgspec.structs import replace

from ..extraction.extractor import Extractor, Hit
from ..extraction.findings import find
from ..settings.site import Site
from ..web.page import Page
from ..web.text import digest
from .attempts import Attempts
from .audit import figure_line
from .copies import comment_lines
from .counter import HitCounter
from .lines import Kind, line, record_line
from .records import HitRecord, PassageRecord, link_to
from .values import billionths

_LINES_PER_BLOCK = 500
_MOST_SURPRISES = 16
_encode = msgspec.json.Encoder().encode


def map_pages(site: Site, extractors: list[Extractor], pages: Iterable[Page]) -> Iterator[bytes]:
    """Run the first pass's mapper, and give blocks of whole lines for `aggregate`."""
    keepers = [_Keeper(site, extractor) for extractor in extractors if extractor.reads == "pages" or extractor.clues]
    lines: list[bytes] = []
    for page in pages:
        for keeper in keepers:
            lines += keeper.lines_for(page)
            if keeper.counter.is_full:
                yield keeper.counter.drain()
        if len(lines) >= _LINES_PER_BLOCK:
            yield b"".join(lines)
            lines = []
    yield b"".join([*lines, *(keeper.counter.drain() for keeper in keepers)])


class _Keeper:
    def __init__(self, site: Site, extractor: Extractor) -> None:
        self._name, self._gives_clues = extractor.name, extractor.reads != "pages"
        self._find = partial(find, replace(extractor, extract=extractor.clues) if extractor.clues else extractor)
        self._by_text = site.match_by_text
        self.counter = HitCounter(site, extractor)
        self._attempts = Attempts(self.counter)

    def lines_for(self, page: Page) -> list[bytes]:
        self.counter.add_to(Kind.READ, "pages")
        if not (found := self._attempts.run(self._find, page, len(page.body), page.url)):
            return []
        self.counter.add_notes(page.url, found.notes)
        if self._gives_clues:
            return [
                line(self._name, Kind.CLUE, hit.identity or "", hit.key, value=1).encode(errors="replace")
                for hit in found.hits
            ]
        lines = list(self._hit_lines(found.hits, page.url))
        lines += map(figure_line, found.figures)
        if found.surprise:
            lot = str(crc32(page.url.encode()) % _MOST_SURPRISES)
            lines.append(line(self._name, Kind.SURPRISE, lot, value=f"{found.surprise:04}{page.url}").encode())
        for passage in found.passages:
            record = _encode(PassageRecord(passage, passage.url or page.url))
            lines.append(record_line(self._name, Kind.PASSAGE, digest(passage.identity), page.url, record))
        if found.comments:
            # The second pass takes one off for each comment that is kept.
            self.counter.add_to(Kind.DUPLICATES, amount=len(found.comments))
            lines += comment_lines(found.comments, page, self._by_text)
        return lines

    def _hit_lines(self, hits: list[Hit], url: str) -> Iterator[bytes]:
        rules, copies = self.counter.rules, 0
        for hit in hits:
            key, group = rules.tidy(hit.key), rules.tidy_group(hit.group)
            if key is None or group is None:
                continue
            link, date = hit.url or link_to(url, hit.anchor), hit.date or ""
            value = billionths(hit.value)
            if not hit.identity:
                self.counter.add(key, group, date, hit.weight, link, hit.rule, hit.author, value)
                continue
            copies += hit.weight
            identity = digest(repr((rules.fold(key), rules.fold(group), hit.weight, str(hit.identity))))
            record = _encode(HitRecord(key, group, date, hit.weight, link, hit.rule, hit.author, value))
            yield record_line(self._name, Kind.HIT, identity, f"{not date:d}{value is None:d}{link}", record)
        self.counter.add_to(Kind.DUPLICATES, amount=copies)
