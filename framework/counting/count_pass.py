"""The second pass's mapper: the records that were kept in, and sums by key, group and month out."""

from collections.abc import Iterable, Iterator, Set
from functools import partial

import msgspec

from ..extraction.comment import Comment
from ..extraction.extractor import COMMENT_FINDER, Extractor, Passage
from ..extraction.findings import find
from ..messages.errors import Failure
from ..settings.key_rules import KeyRules
from ..settings.site import Site
from .attempts import Attempts
from .comment_file import CommentShare
from .counter import HitCounter
from .lines import Kind, Line, Records, not_ours, read_lines
from .records import HitRecord, PassageRecord
from .sheets import Sheet, columns_of
from .shortcut import Shortcut
from .versions import distinct_comments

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
                comments, places = tidy_comments(found, owner.counter.rules)
                mapper.count_comments(comments)
                if share:
                    share.add(comments, places)
        except msgspec.DecodeError:
            raise not_ours(found) from None
        yield from mapper.drain_full()
    if share:
        share.close()
    yield mapper.finish()


def map_sheets(
    site: Site, extractors: list[Extractor], sheets: Iterable[tuple[Sheet, Set[str]]], shortcut: Shortcut
) -> Iterator[bytes]:
    """Count the comments that have no copy, and give the first pass's lines for the others."""
    mapper, share = SecondMapper(site, extractors, shortcut), shortcut.comment_share()
    for sheet, copied in sheets:
        yield from mapper.sift(sheet, copied, share)
        yield from mapper.drain_full()
    share.close()
    yield mapper.finish()


def tidy_comments(kept: Records, rules: KeyRules) -> tuple[list[Comment], list[int]]:
    """Give each once, and its place on its page."""
    records = distinct_comments(kept)
    return _with_tidy_authors([each.comment for each in records], rules), [each.place for each in records]


def _with_tidy_authors(comments: list[Comment], rules: KeyRules) -> list[Comment]:
    """One that is to be left out becomes empty."""
    for comment in comments:
        comment.author = rules.tidy(comment.author) or ""
    return comments


class SecondMapper:
    def __init__(self, site: Site, extractors: list[Extractor], shortcut: Shortcut | None) -> None:
        self.counters = {each.name: _RecordCounter(site, each, shortcut) for each in extractors}
        self._readers = [self.counters[each.name] for each in extractors if each.reads == "comments"]

    def sift(self, sheet: Sheet, copied: Set[str], share: CommentShare) -> Iterator[bytes]:
        """Count those of its comments that are not `copied`, and give the lines of the others."""
        piece, counter = sheet.piece, self.counters[COMMENT_FINDER].counter
        counter.add_to(Kind.ON_SHEETS, amount=-len(piece.places))
        if copied:
            copies = list(zip(sheet.identities, share.files.comments(piece), piece.places, strict=True))
            yield b"".join(sheet.origin.lines(copy for copy in copies if copy[0] in copied))
            alone = [copy for copy in copies if copy[0] not in copied]
            self.count_comments(comments := _with_tidy_authors([comment for _, comment, _ in alone], counter.rules))
            share.add(comments, [place for _, _, place in alone])
            return
        authors = [name or "" for name in map(counter.rules.tidy, piece.authors)]
        piece.authors, piece.has_new_authors = authors, authors != piece.authors
        self._count_authors(authors, sheet.times, sheet.urls, sheet.rules)
        self._read(share.files.comments(piece) if self._readers else [])
        share.add_piece(piece)

    def count_comments(self, comments: list[Comment]) -> None:
        self._count_authors([each.author for each in comments], *columns_of(comments))
        self._read(comments)

    def _count_authors(self, authors: list[str], times: list[str], urls: list[str], rules: list[str]) -> None:
        finder = self.counters[COMMENT_FINDER]
        finder.kept += len(authors)
        add = finder.counter.add
        for author, time, url, rule in zip(authors, times, urls, rules, strict=True):
            if author:
                add(author, "", time[:10], 1, url, rule, author)

    def _read(self, comments: list[Comment]) -> None:
        for reader in self._readers:
            for comment in (each for each in comments if each.author):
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
