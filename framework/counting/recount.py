"""Counts again from the comments' records, for when nothing but the narrowing has changed. No page is read."""

from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..extraction.comment import Comment
from ..extraction.extractor import COMMENT_FINDER, Extractor
from ..messages.errors import Failure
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
    """A plugin's code is left to a whole count: it may yield hits that no record holds, or mind a name's spelling."""
    return all(
        not each.clues and (each.reads == "threads" or (each.trusted and _reads_records(each))) for each in extractors
    )


def _reads_records(extractor: Extractor) -> bool:
    return extractor.reads == "comments" or extractor.name == COMMENT_FINDER


class DamagedRecords(Failure):
    pass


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
                try:
                    comments = _decode_lines(file.read(room) + file.readline() if room >= 0 else b"")
                except (msgspec.DecodeError, UnicodeError) as error:
                    raise DamagedRecords(str(error)) from None
                mapper.count_comments(comments)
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
