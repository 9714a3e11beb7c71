"""Writes `comments.jsonl`, in the same order on every executor and in bounded memory.

Any process may take a share of the comments. It leaves them in pieces, and lists those by their threads.
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..extraction.comment import Comment
from ..streaming.sorting import SortedRuns
from .pieces import Piece, PieceFiles, in_order
from .versions import RENAMED

_encoder = msgspec.json.Encoder()
_decode_pieces = msgspec.json.Decoder(Piece).decode_lines
_RUNS, _FACTS = "comment-runs", "comment-facts-"
_MOST_WAITING = 2**24  # characters of comments that wait for others of their threads, so that pieces are few
_OVERHEAD = 700  # of a comment beside its text


class ThreadFacts(Struct):
    """These are known only once every comment has been seen. Threads go by their URLs."""

    sizes: dict[str, int] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # the least of each
    opened: set[str] = field(default_factory=set)
    spellings: dict[str, int] = field(default_factory=dict)  # of the authors

    def add_title(self, thread: str, title: str) -> None:
        if title <= self.titles.get(thread, title):
            self.titles[thread] = title


class CommentShare:
    """The authors that it is given are tidy. One that is to be left out is empty, and only the audit knows of it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._runs, self.files = folder, SortedRuns(folder / _RUNS), PieceFiles(folder)
        self._sizes, self._spellings = Counter[str](), Counter[str]()
        self._facts = ThreadFacts(self._sizes, spellings=self._spellings)
        self._comments, self._places, self._waiting = list[Comment](), list[int](), 0

    def add(self, comments: list[Comment], places: list[int]) -> None:
        self._comments += comments
        self._places += places
        self._waiting += sum([len(each.text) + _OVERHEAD for each in comments])
        if self._waiting > _MOST_WAITING:
            self._write_waiting()

    def _write_waiting(self) -> None:
        for piece, _ in self.files.write(self._comments, self._places):
            self.add_piece(piece)
        self._comments, self._places, self._waiting = [], [], 0

    def add_piece(self, piece: Piece) -> None:
        self._sizes[piece.thread] += len(piece.authors)
        self._spellings.update(piece.authors)
        self._facts.add_title(piece.thread, piece.title)
        if piece.is_opened:
            self._facts.opened.add(piece.thread)
        self._runs.extend([_encoder.encode(piece) + b"\n"])

    def close(self) -> None:
        self._write_waiting()
        self.files.close()
        self._runs.flush()
        with open(tempfile.mkstemp(prefix=_FACTS, dir=self._folder)[0], "wb") as file:
            file.write(_encoder.encode(self._facts))


class CommentFile:
    def __init__(self, folder: Path, fold: Callable[[str], str]) -> None:
        """Take the shares in `folder`, which must all be closed."""
        self._folder, self._fold = folder, fold
        sizes, spellings = Counter[str](), Counter[str]()
        self.facts = ThreadFacts(sizes, spellings=spellings)
        for path in folder.glob(f"{_FACTS}*"):
            share = msgspec.json.decode(path.read_bytes(), type=ThreadFacts)
            sizes.update(share.sizes)
            spellings.update(share.spellings)
            for thread, title in share.titles.items():
                self.facts.add_title(thread, title)
            self.facts.opened |= share.opened
        del spellings[""]
        self.count = spellings.total()

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """By folded name, the spellings of each that has several, commonest first, however the count is narrowed."""
        counts, found = self.facts.spellings, defaultdict[str, list[str]](list)
        for name in counts:
            found[self._fold(name)].append(name)
        several = (pair for pair in found.items() if len(pair[1]) > 1)
        return {folded: sorted(names, key=lambda name: (-counts[name], name)) for folded, names in several}

    def write(self, path: Path) -> None:
        respelt = {name: names[0] for names in self.spellings.values() for name in names[1:]}
        changing, files = {"", *respelt}, PieceFiles(self._folder)
        with path.open("wb", 2**18) as file:
            for thread, same in groupby(self._pieces_in_order(), attrgetter("thread")):
                first, *others = same
                if others or first.is_stale or first.has_renamed or not changing.isdisjoint(first.authors):
                    file.write(_encoder.encode_lines(_joined(thread, [first, *others], files, respelt)))
                else:
                    file.write(files.lines(first))
        files.close()

    def _homes(self) -> dict[str, str]:
        """A forum's later pages can have URLs of their own. They join the one opened thread that has their title."""
        titles, opened, by_title = self.facts.titles, self.facts.opened, defaultdict[str, list[str]](list)
        for thread in opened:
            by_title[titles[thread]].append(thread)
        strays = (
            (thread, by_title.get(title, [])) for thread, title in titles.items() if title and thread not in opened
        )
        return {thread: homes[0] for thread, homes in strays if len(homes) == 1}

    def _pieces_in_order(self) -> Iterator[Piece]:
        runs = SortedRuns(self._folder / _RUNS)
        if homes := self._homes():
            moved = SortedRuns(self._folder / "comments-at-home")
            for pieces in map(_decode_pieces, runs.blocks()):
                for piece in pieces:
                    piece.thread = homes.get(piece.thread, piece.thread)
                moved.extend([_encoder.encode(piece) + b"\n" for piece in pieces])
            runs = moved
        return chain.from_iterable(map(_decode_pieces, runs.blocks()))


def _joined(thread: str, pieces: list[Piece], files: PieceFiles, respelt: dict[str, str]) -> Iterator[Comment]:
    comments = [comment for piece in pieces for comment in files.comments(piece)]
    renamed: dict[str, str] = {}
    for comment in in_order(comments, [place for piece in pieces for place in piece.places])[0]:
        if comment.author:
            if RENAMED in comment.id:
                renamed[comment.id.rpartition(RENAMED)[0]] = comment.id
            comment.thread, comment.parent = thread, renamed.get(comment.parent, comment.parent)
            comment.author = respelt.get(comment.author, comment.author)
            yield comment
