"""Counts again from the comments' records, for when nothing but the narrowing has changed. No page is read."""

from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..extraction.comment import Comment
from ..extraction.extractor import COMMENT_FINDER, Extractor
from ..results.results import COMMENTS
from ..results.summary import Section
from ..settings.site import Site
from ..streaming.workers import run_workers
from .count_pass import SecondMapper
from .shortcut import Shortcut
from .tally import Tallies

_SHARE_BYTES = 2**21
_decode_lines = msgspec.json.Decoder(Comment).decode_lines


def needs_only_records(extractors: list[Extractor]) -> bool:
    return all(each.name == COMMENT_FINDER or (each.reads != "pages" and not each.clues) for each in extractors)


def recount(
    site: Site,
    extractors: list[Extractor],
    earlier: Section,
    spellings: dict[str, list[str]],
    shortcut: Shortcut,
    counts: Path,
    records: Path,
) -> list[Section]:
    """`records` has its file already. `earlier` is the finder's section, which tells what was seen on the pages."""
    path = records / COMMENTS

    def work(shares: Iterator[int], send: Callable[[bytes], None]) -> None:
        mapper = SecondMapper(site, extractors, shortcut)
        with path.open("rb") as file:
            for share in shares:
                file.seek(share * _SHARE_BYTES)
                if share:
                    file.readline()  # it belongs to the share before
                room = (share + 1) * _SHARE_BYTES - file.tell()
                mapper.count_comments(_decode_lines(file.read(room) + file.readline() if room >= 0 else b""))
                for block in mapper.drain_full():
                    send(block)
        send(mapper.finish())

    tallies = Tallies(site, extractors, shortcut)
    tallies.by_name[COMMENT_FINDER].table.spellings = spellings
    tallies.take_blocks(run_workers(work, path.stat().st_size // _SHARE_BYTES + 1))
    seen = {
        name: getattr(earlier, name) for name in ("duplicates", "surprises", "records", "audit", "notes", "failures")
    }
    return [
        replace(each, **seen) if each.name == COMMENT_FINDER else each for each in tallies.write(0, counts, records)
    ]
