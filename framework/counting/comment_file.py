"""Writes `comments.jsonl`, in the same order on every executor and in bounded memory."""

import os
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path
from typing import IO

import msgspec

from ..extraction.comment import Comment
from ..settings.key_rules import KeyRules
from ..streaming.sorting import LineSorter
from .audit import Auditor
from .copies import RENAMED, distinct_comments

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Comment).decode


class CommentFile:
    """The comments wait in `spool`, and only short lines that say where each lies are sorted."""

    def __init__(self, rules: KeyRules, spool: IO[bytes], scratch: Path, auditor: Auditor) -> None:
        self._rules, self._auditor = rules, auditor
        self._spool, self._size = spool, 0
        self._scratch, self._order = scratch, LineSorter(scratch)
        self._titles: dict[str, str] = {}  # by thread
        self._opened: set[str] = set()
        self._has_renamed = False
        self._spellings = Counter[str]()

    def add(self, versions: list[bytes]) -> None:
        for record in distinct_comments(versions):
            comment = record.comment
            self._auditor.add_comment(comment)
            if author := self._rules.tidy(comment.author):
                comment.author = author
                size = self._spool.write(_encode(comment))
                order = _encode((not comment.opens, comment.time, f"{record.place:07}", comment.id))
                self._order.add(
                    b"%b\t%b\t%d\t%d\t%b" % (_encode(comment.thread), order, size, self._size, _encode(author))
                )
                self._titles[comment.thread] = min(comment.title, self._titles.get(comment.thread, comment.title))
                if comment.opens:
                    self._opened.add(comment.thread)
                self._size += size
                self._spellings[author] += 1
                self._has_renamed |= RENAMED in comment.id

    @property
    def count(self) -> int:
        return self._spellings.total()

    @cached_property
    def respelt(self) -> dict[str, str]:
        """By folded name, the commonest spelling of each that has several, however the count is narrowed."""
        spellings = defaultdict[str, list[str]](list)
        for name in sorted(self._spellings, key=lambda name: (-self._spellings[name], name)):
            spellings[self._rules.fold(name)].append(name)
        return {folded: names[0] for folded, names in spellings.items() if len(names) > 1}

    def write(self, path: Path) -> None:
        respelt = self.respelt
        self._spool.flush()
        spool, fold = self._spool.fileno(), self._rules.fold
        thread, renamed = "", dict[str, str]()
        homes = self._homes()
        joined = set(homes.values())
        with path.open("wb", 2**20) as file:
            for line in self._in_order(homes):
                place, _, size, start, author = line.split(b"\t")
                record = os.pread(spool, int(size), int(start))
                if (
                    (name := respelt and respelt.get(fold(msgspec.json.decode(author))))
                    or self._has_renamed
                    or place in joined
                ):
                    comment = _decode(record)
                    comment.thread = msgspec.json.decode(place)
                    if comment.thread != thread:
                        thread, renamed = comment.thread, {}
                    if RENAMED in comment.id:
                        renamed[comment.id.rpartition(RENAMED)[0]] = comment.id
                    comment.author, comment.parent = name or comment.author, renamed.get(comment.parent, comment.parent)
                    record = _encode(comment)
                file.write(record + b"\n")

    def _homes(self) -> dict[bytes, bytes]:
        """A forum's later pages can have URLs of their own. They join the one opened thread that has their title."""
        by_title = defaultdict[str, list[str]](list)
        for thread in self._opened:
            by_title[self._titles[thread]].append(thread)
        strays = ((thread, by_title.get(title, [])) for thread, title in self._titles.items() if title)
        return {_encode(one): _encode(homes[0]) for one, homes in strays if len(homes) == 1 and one not in self._opened}

    def _in_order(self, homes: dict[bytes, bytes]) -> LineSorter:
        if not homes:
            return self._order
        order = LineSorter(self._scratch)
        for line in self._order:
            thread, tab, rest = line.partition(b"\t")
            order.add(homes.get(thread, thread) + tab + rest)
        return order
