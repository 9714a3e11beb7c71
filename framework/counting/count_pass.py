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
from .records import HitRecord, PassageRecord, link_to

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


class _RecordCounter:
    def __init__(self, site: Site, extractor: Extractor) -> None:
        self._extractor, self._find = extractor, partial(find, extractor)
        self._rules = KeyRules(site, extractor)
        self.counter = HitCounter(extractor.name, self._rules)
        self._attempts = Attempts(self.counter)
        self._records = self._kept = 0

    def count(self, found: Line, readers: list["_RecordCounter"]) -> None:
        self._records += len(found.values)
        if found.kind == Kind.COMMENT:
            for record in distinct_comments(found.values):
                self._count_comment(record.comment, readers)
        elif found.kind == Kind.HIT:
            hit = _decode_hit(read_json(found.values[0]))
            self.counter.add(hit.key, hit.group, hit.date, hit.weight, hit.link, hit.rule)
            self._kept += hit.weight
        else:
            kept = _decode_passage(read_json(found.values[0]))
            keys = self._attempts.run(self._split, kept.passage, len(kept.passage.text), kept.link)
            if keys and (group := self._rules.tidy_group(kept.passage.group)) is not None:
                self.counter.add_keys(keys, group, kept.link)

    def _count_comment(self, comment: Comment, readers: list["_RecordCounter"]) -> None:
        self._kept += 1
        if author := self._rules.tidy(comment.author):
            comment.author = author
            self.counter.add(author, "", comment.time[:10], 1, comment.url, comment.rule)
            for reader in readers:
                reader._read(msgspec.structs.replace(comment))

    def _read(self, comment: Comment) -> None:
        url, day = comment.url, comment.time[:10]
        if not (found := self._attempts.run(self._find, comment, len(comment.text), url)):
            return
        self.counter.add_notes(url, found.notes)
        for hit in found.hits:
            key, group = self._rules.tidy(hit.key), self._rules.tidy_group(hit.group)
            if key is not None and group is not None:
                link = link_to(url.partition("#")[0], hit.anchor) if hit.anchor else url
                self.counter.add(key, group, hit.date or day, hit.weight, link, hit.rule)

    def _split(self, passage: Passage) -> list[str]:
        assert self._extractor.split
        keys = list(self._extractor.split(passage))
        if not self._extractor.trusted and not all(isinstance(key, str) for key in keys):
            raise Failure("its split function must give strings")
        return keys

    def finish(self) -> bytes:
        self.counter.add_to(Kind.READ, "records", amount=self._records)
        self.counter.add_to(Kind.READ, "comments", amount=self._attempts.made * (self._extractor.reads == "comments"))
        self.counter.add_to(Kind.DUPLICATES, amount=-self._kept)
        return self.counter.drain()
