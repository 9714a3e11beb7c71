"""Writes `comments.jsonl`, in the same order on every executor and in bounded memory.

Any process may take a share of the comments. It leaves them in sorted runs, each behind what it is sorted by.
"""

import io
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from operator import attrgetter
from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..extraction.comment import Comment
from ..streaming.sorting import SortedRuns
from .copies import RENAMED
from .records import CommentRecord

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Comment).decode
_thread, _title, _author = attrgetter("thread"), attrgetter("title"), attrgetter("author")
_RUNS, _FACTS = "comment-runs", "comment-facts-"
_FIRST_PLACE = 10**8  # so that all places have as many digits


class _Order(Struct, array_like=True, gc=False):
    thread: str
    follows: bool
    time: str
    place: int
    id: str
    author: str


_decode_orders = msgspec.json.Decoder(_Order).decode_lines


class ThreadFacts(Struct):
    """These are known only once every comment has been seen. Threads go by their URLs."""

    sizes: dict[str, int] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)  # the least of each
    opened: set[str] = field(default_factory=set)
    with_renamed: set[str] = field(default_factory=set)
    spellings: dict[str, int] = field(default_factory=dict)  # of the authors

    def add_titles(self, titles: Iterable[tuple[str, str]]) -> None:
        known = self.titles
        for thread, title in titles:
            if title <= known.get(thread, title):
                known[thread] = title


class CommentShare:
    def __init__(self, folder: Path) -> None:
        self._folder, self._runs = folder, SortedRuns(folder / _RUNS)
        self._sizes, self._spellings = Counter[str](), Counter[str]()
        self._facts = ThreadFacts(self._sizes, spellings=self._spellings)

    def add(self, records: list[CommentRecord]) -> None:
        """Their authors are tidy. One that is to be left out is empty, and only the audit knows of its comment."""
        facts, comments = self._facts, [record.comment for record in records]
        self._sizes.update(map(_thread, comments))
        self._spellings.update(map(_author, comments))
        facts.add_titles(zip(map(_thread, comments), map(_title, comments), strict=True))
        facts.opened.update([each.thread for each in comments if each.opens])
        facts.with_renamed.update([each.thread for each in comments if RENAMED in each.id])
        self._runs.extend(
            [
                b"%b\t%b\n"
                % (
                    _encode(
                        _Order(
                            each.thread, not each.opens, each.time, _FIRST_PLACE + record.place, each.id, each.author
                        )
                    ),
                    _encode(each),
                )
                for record, each in zip(records, comments, strict=True)
                if each.author
            ]
        )

    def close(self) -> None:
        self._runs.flush()
        with open(tempfile.mkstemp(prefix=_FACTS, dir=self._folder)[0], "wb") as file:
            file.write(_encode(self._facts))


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
            self.facts.add_titles(share.titles.items())
            self.facts.opened |= share.opened
            self.facts.with_renamed |= share.with_renamed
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
        homes = self._homes()
        respelt = {name: names[0] for names in self.spellings.values() for name in names[1:]}
        changing = self.facts.with_renamed | set(homes.values())
        thread, renamed = "", dict[str, str]()
        with path.open("wb") as file:
            for block in self._in_order(homes).blocks():
                orders, lines = _halves(block)
                for place, order in enumerate(_decode_orders(b"\n".join(orders)) if respelt or changing else ()):
                    if order.author in respelt or order.thread in changing:
                        comment = _decode(lines[place])
                        if order.thread != thread:
                            thread, renamed = order.thread, {}
                        if RENAMED in comment.id:
                            renamed[comment.id.rpartition(RENAMED)[0]] = comment.id
                        comment.thread, comment.parent = thread, renamed.get(comment.parent, comment.parent)
                        comment.author = respelt.get(comment.author, comment.author)
                        lines[place] = _encode(comment) + b"\n"
                file.write(b"".join(lines))

    def _homes(self) -> dict[str, str]:
        """A forum's later pages can have URLs of their own. They join the one opened thread that has their title."""
        titles, opened, by_title = self.facts.titles, self.facts.opened, defaultdict[str, list[str]](list)
        for thread in opened:
            by_title[titles[thread]].append(thread)
        strays = (
            (thread, by_title.get(title, [])) for thread, title in titles.items() if title and thread not in opened
        )
        return {thread: homes[0] for thread, homes in strays if len(homes) == 1}

    def _in_order(self, homes: dict[str, str]) -> SortedRuns:
        runs = SortedRuns(self._folder / _RUNS)
        if not homes:
            return runs
        moved = SortedRuns(self._folder / "comments-at-home")
        for block in runs.blocks():
            orders, records = _halves(block)
            at_home = _decode_orders(b"\n".join(orders))
            for order in at_home:
                order.thread = homes.get(order.thread, order.thread)
            moved.extend([b"%b\t%b" % (_encode(order), record) for order, record in zip(at_home, records, strict=True)])
        return moved


def _halves(block: bytes) -> tuple[list[bytes], list[bytes]]:
    orders, _, records = zip(*[line.partition(b"\t") for line in io.BytesIO(block)], strict=True)
    return list(orders), list(records)
