"""Writes `comments.jsonl`, in the same order on every executor and in bounded memory."""

import os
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
        self._order = LineSorter(scratch)
        self._has_renamed = False
        self.count = 0

    def add(self, versions: list[bytes]) -> None:
        for record in distinct_comments(versions):
            comment = record.comment
            self._auditor.add_comment(comment)
            if author := self._rules.tidy(comment.author):
                comment.author = author
                size = self._spool.write(_encode(comment))
                order = _encode((comment.thread, not comment.opens, comment.time, f"{record.place:07}", comment.id))
                self._order.add(b"%b\t%d\t%d\t%b" % (order, size, self._size, _encode(author)))
                self._size += size
                self.count += 1
                self._has_renamed |= RENAMED in comment.id

    def write(self, path: Path, respelt: dict[str, str]) -> None:
        """`respelt` has the name to write for each folded name that has several spellings."""
        self._spool.flush()
        spool, fold = self._spool.fileno(), self._rules.fold
        thread, renamed = "", dict[str, str]()
        with path.open("wb", 2**20) as file:
            for line in self._order:
                _, size, start, author = line.split(b"\t")
                record = os.pread(spool, int(size), int(start))
                if (name := respelt and respelt.get(fold(msgspec.json.decode(author)))) or self._has_renamed:
                    comment = _decode(record)
                    if comment.thread != thread:
                        thread, renamed = comment.thread, {}
                    if RENAMED in comment.id:
                        renamed[comment.id.rpartition(RENAMED)[0]] = comment.id
                    comment.author, comment.parent = name or comment.author, renamed.get(comment.parent, comment.parent)
                    record = _encode(comment)
                file.write(record + b"\n")
