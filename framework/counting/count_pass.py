"""The second pass's mapper: the records that were kept in, and sums by key, group and month out."""

from collections.abc import Iterable, Iterator
from functools import partial

import msgspec

from ..extraction.comment import Comment
from ..extraction.extractor import Extractor, Passage
from ..extraction.findings import find
from ..messages.errors import Failure
from ..settings.key_rules import KeyRules
from ..settings.site import Site
from .attempts import Attempts
from .copies import distinct_comments
from .counter import HitCounter
from .lines import RECORD_KINDS, Kind, Line, not_ours, read_json, read_lines
from .records import HitRecord, PassageRecord

_decode_hit = msgspec.json.Decoder(HitRecord).decode
_decode_passage = msgspec.json.Decoder(PassageRecord).decode


def map_records(site: Site, extractors: list[Extractor], kept: Iterable[bytes]) -> Iterator[bytes]:
    """Run the second pass's mapper on the lines that `aggregate` made of the first's, and give blocks of lines."""
    counters = {extractor.name: _RecordCounter(site, extractor) for extractor in extractors}
    readers = [counters[extractor.name] for extractor in extractors if extractor.reads == "comments"]
    for found in read_lines(kept):
        if not (owner := counters.get(found.extractor)):
            raise not_ours(found)
        if found.kind not in RECORD_KINDS:  # it is a result already
            continue
        try:
            owner.count(found, readers)
        except msgspec.DecodeError:
            raise not_ours(found) from None
        for each in (owner, *readers):
            if each.counter.is_full:
                yield each.counter.drain()
    yield b"".join(each.finish() for each in counters.values())


def keys_in(extractor: Extractor, rules: KeyRules, passage: Passage) -> list[str]:
    assert extractor.split
    passage.text = rules.without_ignored(passage.text)
    keys = list(extractor.split(passage))
    if not extractor.trusted and not all(isinstance(key, str) for key in keys):
        raise Failure("its split function must give strings")
    return keys


class _RecordCounter:
    def __init__(self, site: Site, extractor: Extractor) -> None:
        self._find = partial(find, extractor)
        self.counter = HitCounter(site, extractor)
        self._split = partial(keys_in, extractor, self.counter.rules)
        self._rules = self.counter.rules
        self._attempts = Attempts(self.counter)
        self._records = self._kept = self._comments = 0

    def count(self, found: Line, readers: list["_RecordCounter"]) -> None:
        self._records += len(found.values)
        if found.kind == Kind.COMMENT:
            for record in distinct_comments(found.values):
                self._count_comment(record.comment, readers)
        elif found.kind == Kind.HIT:
            hit = _decode_hit(read_json(found.values[0]))
            self.counter.add(hit.key, hit.group, hit.date, hit.weight, hit.link, hit.rule, hit.author, hit.value)
            self._kept += hit.weight
        else:
            kept = _decode_passage(read_json(found.values[0]))
            self._count_passage(kept.passage, kept.link)

    def _count_comment(self, comment: Comment, readers: list["_RecordCounter"]) -> None:
        self._kept += 1
        if author := self._rules.tidy(comment.author):
            comment.author = author
            self.counter.add(author, "", comment.time[:10], 1, comment.url, comment.rule, author)
            for reader in readers:
                reader._read(msgspec.structs.replace(comment))

    def _read(self, comment: Comment) -> None:
        self._comments += 1
        url, day = comment.url, comment.time[:10]
        if not (found := self._attempts.run(self._find, comment, len(comment.text), url)):
            return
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
        self.counter.add_to(Kind.READ, "records", amount=self._records)
        self.counter.add_to(Kind.READ, "comments", amount=self._comments)
        self.counter.add_to(Kind.DUPLICATES, amount=-self._kept)
        return self.counter.drain()
