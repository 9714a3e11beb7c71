"""Spares the shuffle each comment that has no copy, where all the mappers share a disk.

The first pass writes a page's comments once, in their final form, and keeps a sheet with what counting needs of them.
When every page has been read, it is known which identities came more than once. Only those comments become lines.
"""

import io
import tempfile
from collections import Counter
from collections.abc import Iterator, Set
from pathlib import Path

import msgspec
from msgspec import Struct

from ..extraction.comment import Comment
from ..streaming.sorting import SortedRuns
from .copies import Origin
from .pieces import Piece, PieceFiles

_SHEETS, _IDENTITIES = "sheets-", "identities"
_COMMENTS_PER_FILE = 4000
_MOST_COPIED = 400_000


class Sheet(Struct, array_like=True, gc=False):
    """The lists are in the order of the piece."""

    piece: Piece
    origin: Origin
    identities: list[str]
    times: list[str]
    urls: list[str]
    rules: list[str]


def columns_of(comments: list[Comment]) -> tuple[list[str], list[str], list[str]]:
    """Give what counting needs of them beside their authors."""
    return [each.time for each in comments], [each.url for each in comments], [each.rule for each in comments]


class SheetWriter:
    def __init__(self, folder: Path) -> None:
        self._folder, self._pieces, self._runs = folder, PieceFiles(folder), SortedRuns(folder / _IDENTITIES)
        self._sheets, self._identities = list[Sheet](), list[str]()

    def add(self, comments: list[Comment], origin: Origin) -> None:
        for piece, own in self._pieces.write(comments, origin.places(comments)):
            identities = origin.identities(own, piece.places)
            self._sheets.append(Sheet(piece, origin.at(piece.places), identities, *columns_of(own)))
            self._identities += identities
        if len(self._identities) >= _COMMENTS_PER_FILE:
            self._flush()

    def _flush(self) -> None:
        if self._sheets:
            with open(tempfile.mkstemp(prefix=_SHEETS, dir=self._folder)[0], "wb") as file:
                file.write(msgspec.msgpack.encode(self._sheets))
            self._runs.extend(io.BytesIO(msgspec.json.Encoder().encode_lines(self._identities)).readlines())
            self._sheets, self._identities = [], []

    def close(self) -> None:
        self._flush()
        self._pieces.close()
        self._runs.flush()


class Sheets:
    """These are all the sheets in a folder, once their writers are closed."""

    def __init__(self, folder: Path) -> None:
        self.files = list(folder.glob(f"{_SHEETS}*"))
        self._copied = _repeated(SortedRuns(folder / _IDENTITIES))

    def read(self, number: int) -> Iterator[tuple[Sheet, Set[str]]]:
        """Give each sheet of one file, with those of its identities that may have other copies."""
        for sheet in msgspec.msgpack.decode(self.files[number].read_bytes(), type=list[Sheet]):
            yield sheet, set(sheet.identities) if self._copied is None else self._copied.intersection(sheet.identities)


def _repeated(identities: SortedRuns) -> set[str] | None:
    """Give None if they are too many to hold."""
    repeated, last = set[str](), list[bytes]()
    for block in identities.blocks():
        lines = last + block.splitlines()
        if len(set(lines)) < len(lines):
            repeated.update(msgspec.json.decode(line) for line, times in Counter(lines).items() if times > 1)
        if len(repeated) > _MOST_COPIED:
            return None
        last = lines[-1:]
    return repeated
