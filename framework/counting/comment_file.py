"""Writes `comments.jsonl`, in the same order on every executor and in bounded memory.

Any process may take a share of the comments. It leaves them in pieces, and lists those by their threads.
"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby, islice
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..extraction.comment import Comment
from ..extraction.mail import threads_of_mails
from ..streaming.sorting import SortedRuns
from .pieces import Piece, PieceFiles, in_order, order_of
from .shared_ids import part_shared_ids, with_renamed_parents

_encoder = msgspec.json.Encoder()
_decode_pieces = msgspec.json.Decoder(Piece).decode_lines
_decode_ordered = msgspec.json.Decoder(tuple[msgspec.Raw, Comment]).decode_lines
_FIRST_PLACE = 10**8  # so that all places have as many digits
_LARGEST_IN_MEMORY = 2**23  # bytes of one thread
_RUNS, _FACTS = "comment-runs", "comment-facts-"
_MOST_HELD = 2**24  # characters of comments that wait for others of their threads, so that pieces are few
_SHARE_IN_TWINS, _PAIRS_OF_TWINS = 0.01, 4
_OVERHEAD = 700  # of a comment beside its text


class ThreadFacts(Struct):
    """These are known only once every comment has been seen. Threads go by their URLs."""

    sizes: dict[str, int] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # the least of each
    opened: set[str] = field(default_factory=set)
    spellings: dict[str, int] = field(default_factory=dict)  # of the authors
    casts: dict[str, int] = field(default_factory=dict)  # a checksum of each one's authors, in any order

    def add_title(self, thread: str, title: str) -> None:
        if title <= self.titles.get(thread, title):
            self.titles[thread] = title

    def add_cast(self, thread: str, checksum: int) -> None:
        self.casts[thread] = (self.casts.get(thread, 0) + checksum) % 2**60

    def twins(self) -> list[str]:
        """Give a few pairs of threads with one title and the same authors, if the site has many such."""
        firsts, pairs = dict[tuple[str, int], str](), []
        for thread in sorted(thread for thread, size in self.sizes.items() if size > 1 and self.titles[thread]):
            if (first := firsts.setdefault((self.titles[thread], self.casts[thread]), thread)) != thread:
                pairs.append((first, thread))
        are_many = sum(self.sizes[thread] for _, thread in pairs) > _SHARE_IN_TWINS * sum(self.sizes.values())
        return [*chain.from_iterable(pairs[:_PAIRS_OF_TWINS])] if are_many else []


class CommentShare:
    """The authors that it is given are tidy. One that is to be left out is empty, and only the audit knows of it."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._runs, self.files = folder, SortedRuns(folder / _RUNS), PieceFiles(folder)
        self._sizes, self._spellings = Counter[str](), Counter[str]()
        self._facts = ThreadFacts(self._sizes, spellings=self._spellings)
        self._comments, self._places, self._held = list[Comment](), list[int](), 0

    def add(self, comments: list[Comment], places: list[int]) -> None:
        self._comments += comments
        self._places += places
        self._held += sum([len(each.text) + _OVERHEAD for each in comments])
        if self._held > _MOST_HELD:
            self._write_held()

    def _write_held(self) -> None:
        for piece, _ in self.files.write(self._comments, self._places):
            self.add_piece(piece)
        self._comments, self._places, self._held = [], [], 0

    def add_piece(self, piece: Piece) -> None:
        self._sizes[piece.thread] += len(piece.authors)
        self._spellings.update(piece.authors)
        self._facts.add_title(piece.thread, piece.title)
        self._facts.add_cast(piece.thread, sum(map(hash, piece.authors)))  # forked workers have the same hashes
        if piece.is_opened:
            self._facts.opened.add(piece.thread)
        self._runs.extend([_encoder.encode(piece) + b"\n"])

    def close(self) -> None:
        self._write_held()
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
            for thread, checksum in share.casts.items():
                self.facts.add_cast(thread, checksum)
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

    def write(self, path: Path, by_text: bool) -> None:
        respelt = {name: names[0] for names in self.spellings.values() for name in names[1:]}
        changing, files = {"", *respelt}, PieceFiles(self._folder)
        with path.open("wb", 2**18) as file:
            for thread, same in groupby(self._pieces_in_order(), attrgetter("thread")):
                first, *others = same
                if others or first.has_new_authors or not first.is_final or not changing.isdisjoint(first.authors):
                    comments = _as_written(thread, self._joined([first, *others], files), respelt)
                    while some := list(islice(comments, 1000)):
                        file.write(_encoder.encode_lines(some))
                else:
                    file.write(files.lines(first))
        files.close()
        if by_text:
            part_shared_ids(path, self._folder)

    def _joined(self, pieces: list[Piece], files: PieceFiles) -> Iterable[Comment]:
        if sum([piece.size for piece in pieces]) < _LARGEST_IN_MEMORY:
            comments = [comment for piece in pieces for comment in files.comments(piece)]
            return in_order(comments, [place for piece in pieces for place in piece.places])[0]
        runs = SortedRuns(self._folder / "long-thread")
        for piece in pieces:
            placed = zip(files.comments(piece), piece.places, strict=True)
            runs.extend(
                [_encoder.encode((order_of(each, _FIRST_PLACE + place), each)) + b"\n" for each, place in placed]
            )
        return (comment for block in runs.blocks() for _, comment in _decode_ordered(block))

    def _homes(self) -> dict[str, str]:
        """A forum's later pages can have URLs of their own. They join the one opened thread that has their title."""
        titles, opened, by_title = self.facts.titles, self.facts.opened, defaultdict[str, list[str]](list)
        for thread in opened:
            by_title[titles[thread]].append(thread)
        strays = (
            (thread, by_title.get(title, [])) for thread, title in titles.items() if title and thread not in opened
        )
        return {thread: homes[0] for thread, homes in strays if len(homes) == 1} | threads_of_mails(titles)

    def _pieces_in_order(self) -> Iterator[Piece]:
        runs = SortedRuns(self._folder / _RUNS)
        if homes := self._homes():
            moved = SortedRuns(self._folder / "comments-at-home")
            for pieces in map(_decode_pieces, runs.blocks()):
                for piece in pieces:
                    if home := homes.get(piece.thread):
                        piece.thread, piece.is_final = home, False
                moved.extend([_encoder.encode(piece) + b"\n" for piece in pieces])
            runs = moved
        return chain.from_iterable(map(_decode_pieces, runs.blocks()))


def _as_written(thread: str, comments: Iterable[Comment], respelt: dict[str, str]) -> Iterator[Comment]:
    for comment in with_renamed_parents(each for each in comments if each.author):
        comment.thread, comment.author = thread, respelt.get(comment.author, comment.author)
        yield comment
