"""The first pass's mapper: pages in, and a line for each copy of a comment, passage or hit out."""

from collections.abc import Iterable, Iterator
from functools import partial
from zlib import crc32

from msgspec.structs import replace

from ..extraction.extractor import COMMENT_FINDER, Extractor, Hit
from ..extraction.findings import find
from ..settings.site import Site
from ..web.page import Page
from ..web.text import digest
from .attempts import Attempts
from .audit import figure_line
from .copies import comment_lines, origin_of
from .counter import HitCounter
from .lines import Kind, line, record_lines
from .records import HitRecord, PassageRecord
from .shortcut import Shortcut

_LINES_PER_BLOCK = 500
_MOST_SURPRISES = 16


def map_pages(
    site: Site, extractors: list[Extractor], pages: Iterable[Page], shortcut: Shortcut | None = None
) -> Iterator[bytes]:
    """Run the first pass's mapper, and give blocks of whole lines for `aggregate`."""
    keepers = [
        _Keeper(site, extractor, shortcut) for extractor in extractors if extractor.reads == "pages" or extractor.clues
    ]
    lines: list[bytes] = []
    for page in pages:
        for keeper in keepers:
            lines += keeper.lines_for(page)
            if keeper.counter.is_full:
                yield keeper.counter.drain()
        if len(lines) >= _LINES_PER_BLOCK:
            yield b"".join(lines)
            lines = []
    yield b"".join([*lines, *(keeper.finish() for keeper in keepers)])


class _Keeper:
    def __init__(self, site: Site, extractor: Extractor, shortcut: Shortcut | None) -> None:
        self._name, self._gives_clues = extractor.name, extractor.reads != "pages"
        self._find = partial(find, replace(extractor, extract=extractor.clues) if extractor.clues else extractor)
        self._by_text = bool(site.match_by_text)
        self.counter = HitCounter(site, extractor, shortcut)
        self._attempts = Attempts(self.counter)
        self._sheets = shortcut.sheet_writer() if shortcut and self._name == COMMENT_FINDER else None

    def lines_for(self, page: Page) -> list[bytes]:
        self.counter.add_to(Kind.READ, "pages")
        if not (found := self._attempts.run(self._find, page, len(page.body), page.url)):
            return []
        if found.notes:
            self.counter.add_notes(page.url, found.notes)
        if self._gives_clues:
            return [
                line(self._name, Kind.CLUE, hit.identity or "", hit.key, value=1).encode(errors="replace")
                for hit in found.hits
            ]
        lines = record_lines(self._name, Kind.HIT, self._hit_records(found.hits, page.url)) if found.hits else []
        lines += map(figure_line, found.figures)
        if found.surprise:
            lot = str(crc32(page.url.encode()) % _MOST_SURPRISES)
            lines.append(line(self._name, Kind.SURPRISE, lot, value=f"{found.surprise:04}{page.url}").encode())
        if found.passages:
            passages = (
                (digest(each.identity), "", page.url, PassageRecord(each, each.url or page.url))
                for each in found.passages
            )
            lines += record_lines(self._name, Kind.PASSAGE, passages)
        if found.comments:
            # The second pass takes one off for each comment that is kept.
            self.counter.add_to(Kind.DUPLICATES, amount=len(found.comments))
            origin = origin_of(found.comments, page, self._by_text)
            if self._sheets:
                self.counter.add_to(Kind.ON_SHEETS, amount=len(found.comments))
                self._sheets.add(found.comments, origin)
            else:
                lines += comment_lines(found.comments, origin)
        return lines

    def finish(self) -> bytes:
        if self._sheets:
            self._sheets.close()
        return self.counter.drain()

    def _hit_records(self, hits: list[Hit], url: str) -> Iterator[tuple[str, str, str, HitRecord]]:
        """Those with no identity are counted at once."""
        fold, copies = self.counter.rules.fold, 0
        for hit in hits:
            if not hit.identity:
                self.counter.add_hit(hit, url)
            elif record := self.counter.record_of(hit, url):
                copies += hit.weight
                identity = digest(repr((fold(record.key), fold(record.group), hit.weight, str(hit.identity))))
                yield identity, "", f"{not record.date:d}{record.value is None:d}{record.link}", record
        self.counter.add_to(Kind.DUPLICATES, amount=copies)
