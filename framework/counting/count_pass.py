"""The second pass's mapper: the records that were kept in, and sums by key, group and month out."""

from collections.abc import Iterable, Iterator
from functools import partial

import msgspec

from ..extraction.comment import Comment
from ..extraction.extractor import COMMENT_FINDER, Extractor, Passage
from ..extraction.findings import find
from ..messages.errors import Failure
from ..settings.key_rules import KeyRules
from ..settings.site import Site
from .attempts import Attempts
from .copies import distinct_comments
from .counter import HitCounter
from .lines import Kind, Line, Records, not_ours, read_lines
from .records import CommentRecord, HitRecord, PassageRecord
from .shortcut import Shortcut

_decode_hits = msgspec.json.Decoder(HitRecord).decode_lines
_decode_passages = msgspec.json.Decoder(PassageRecord).decode_lines


def map_records(
    site: Site, extractors: list[Extractor], kept: Iterable[bytes], shortcut: Shortcut | None = None
) -> Iterator[bytes]:
    """Run the second pass's mapper on the lines that `aggregate` made of the first's, and give blocks of lines.

    With a shortcut, its rows and the comments go there, and the records need not be given to the command.
    """
    mapper = SecondMapper(site, extractors, shortcut)
    share = shortcut and shortcut.comment_share()
    for found in read_lines(kept):
        if not (owner := mapper.counters.get(found.extractor)):
            raise not_ours(found)
        if isinstance(found, Line):  # it is a result already
            continue
        owner.records += 0 if shortcut else len(found)
        try:
            if found.kind != Kind.COMMENT:
                yield from owner.count(found)
            else:
                records = tidy_comments(found, owner.counter.rules)
                mapper.count_comments([record.comment for record in records])
                if share:
                    share.add(records)
        except msgspec.DecodeError:
            raise not_ours(found) from None
        yield from mapper.drain_full()
    if share:
        share.close()
    yield mapper.finish()


def tidy_comments(kept: Records, rules: KeyRules) -> list[CommentRecord]:
    """Give each once, with its author as counted, or empty if that is to be left out."""
    records, tidy = distinct_comments(kept), rules.tidy
    for record in records:
        record.comment.author = tidy(record.comment.author) or ""
    return records


class SecondMapper:
    def __init__(self, site: Site, extractors: list[Extractor], shortcut: Shortcut | None) -> None:
        self.counters = {each.name: _RecordCounter(site, each, shortcut) for each in extractors}
        self._readers = [self.counters[each.name] for each in extractors if each.reads == "comments"]

    def count_comments(self, comments: list[Comment]) -> None:
        finder = self.counters[COMMENT_FINDER]
        finder.kept += len(comments)
        add = finder.counter.add
        for comment in comments:
            if author := comment.author:
                add(author, "", comment.time[:10], 1, comment.url, comment.rule, author)
                for reader in self._readers:
                    reader.read(msgspec.structs.replace(comment))

    def drain_full(self) -> list[bytes]:
        return [each.counter.drain() for each in self.counters.values() if each.counter.is_full]

    def finish(self) -> bytes:
        return b"".join(each.finish() for each in self.counters.values())


def keys_in(extractor: Extractor, rules: KeyRules, passage: Passage) -> list[str]:
    assert extractor.split
    passage.text = rules.without_ignored(passage.text)
    keys = list(extractor.split(passage))
    if not extractor.trusted and not all(isinstance(key, str) for key in keys):
        raise Failure("its split function must give strings")
    return keys


class _RecordCounter:
    def __init__(self, site: Site, extractor: Extractor, shortcut: Shortcut | None) -> None:
        self._find = partial(find, extractor)
        self.counter = HitCounter(site, extractor, shortcut)
        self._split = partial(keys_in, extractor, self.counter.rules)
        self._attempts = Attempts(self.counter)
        self.records = self.kept = self._comments = 0

    def count(self, found: Records) -> Iterator[bytes]:
        if found.kind == Kind.HIT:
            for hit in _decode_hits(found.lone):
                self.counter.add_record(hit)
                self.kept += hit.weight
        else:
            for kept in _decode_passages(found.lone):
                self._count_passage(kept.passage, kept.link)
                if self.counter.is_full:
                    yield self.counter.drain()

    def read(self, comment: Comment) -> None:
        self._comments += 1
        url, day = comment.url, comment.time[:10]
        if not (found := self._attempts.run(self._find, comment, len(comment.text), url)):
            return
        if found.notes:
            self.counter.add_notes(url, found.notes)
        for hit in found.hits:
            self.counter.add_hit(hit, url, day, comment.author)
        for passage in found.passages:
            passage.date, passage.author = passage.date or day, passage.author or comment.author
            self._count_passage(passage, url)

    def _count_passage(self, passage: Passage, link: str) -> None:
        if keys := self._attempts.run(self._split, passage, len(passage.text), link):
            self.counter.add_keys(keys, passage, link)

    def finish(self) -> bytes:
        self.counter.add_to(Kind.READ, "records", amount=self.records)
        self.counter.add_to(Kind.READ, "comments", amount=self._comments)
        self.counter.add_to(Kind.DUPLICATES, amount=-self.kept)
        return self.counter.drain()
