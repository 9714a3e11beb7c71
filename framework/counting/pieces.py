"""Comments of one thread, written as the records' file has them, so that most need never be read back."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec import Struct

from ..extraction.comment import Comment
from .records import RENAMED

_encode_lines = msgspec.json.Encoder().encode_lines
_decode_lines = msgspec.json.Decoder(Comment).decode_lines
_thread, _title, _author, _id = map(attrgetter, ("thread", "title", "author", "id"))
_MOST_OPEN = 100


class Piece(Struct, array_like=True, gc=False):
    """It says where the comments are, and all that is needed of them to put the file in order."""

    thread: str  # comes first, so that the lines of pieces sort by it
    file: str
    start: int
    size: int
    title: str  # the least
    is_opened: bool
    is_final: bool  # false where ids or the thread have still to be set
    places: list[int]  # of each comment on its page
    authors: list[str]  # as they are to be written. One that is to be left out is empty
    has_new_authors: bool = False  # true where those are not yet the authors in the file


def order_of(comment: Comment, place: int) -> tuple[bool, str, int, str, str, str]:
    """A thread's opening post comes first, and the others by their times and then their places."""
    return not comment.opens, comment.time, place, comment.id, comment.url, comment.text


def in_order(comments: list[Comment], places: Sequence[int]) -> tuple[list[Comment], list[int]]:
    order = sorted(range(len(comments)), key=list(map(order_of, comments, places)).__getitem__)
    return [comments[each] for each in order], [places[each] for each in order]


class PieceFiles:
    """Each process writes a file of its own in the folder, and may read all."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: BinaryIO | None = None
        self._name, self._size = "", 0
        self._opened: dict[str, BinaryIO] = {}

    def write(self, comments: list[Comment], places: Sequence[int]) -> Iterator[tuple[Piece, list[Comment]]]:
        """Give a piece for each thread among the comments, with those in its order."""
        if len(set(map(_thread, comments))) == 1:
            yield self._write(*in_order(comments, places))
            return
        threads = defaultdict[str, tuple[list[Comment], list[int]]](lambda: ([], []))
        for comment, place in zip(comments, places, strict=True):
            own_comments, own_places = threads[comment.thread]
            own_comments.append(comment)
            own_places.append(place)
        for thread in threads.values():
            yield self._write(*in_order(*thread))

    def _write(self, comments: list[Comment], places: list[int]) -> tuple[Piece, list[Comment]]:
        if self._own is None:
            descriptor, path = tempfile.mkstemp(prefix="pieces-", dir=self._folder)
            self._own, self._name = os.fdopen(descriptor, "wb", 2**18), os.path.basename(path)
        start, size = self._size, self._own.write(_encode_lines(comments))
        self._size += size
        facts = min(map(_title, comments)), comments[0].opens, RENAMED not in "".join(map(_id, comments))
        return Piece(comments[0].thread, self._name, start, size, *facts, places, [*map(_author, comments)]), comments

    def lines(self, piece: Piece) -> bytes:
        if (file := self._opened.get(piece.file)) is None:
            if len(self._opened) >= _MOST_OPEN:
                self._opened.popitem()[1].close()
            file = self._opened[piece.file] = (self._folder / piece.file).open("rb", 0)
        return os.pread(file.fileno(), piece.size, piece.start)

    def comments(self, piece: Piece) -> list[Comment]:
        comments = _decode_lines(self.lines(piece))
        for comment, author in zip(comments, piece.authors, strict=True) if piece.has_new_authors else ():
            comment.author = author
        return comments

    def close(self) -> None:
        for file in filter(None, (self._own, *self._opened.values())):
            file.close()
