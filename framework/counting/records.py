"""The records that the mapper prints for Hadoop's `aggregate`.

Each is `Aggregator:extractor|kind|field|...<TAB>value`. docs/architecture.md lists the kinds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from urllib.parse import quote, unquote

from ..extraction import Hit
from .names import KeyRules

_UNSAFE = re.compile("[%|\x00-\x1f\x7f\x85\u2028\u2029]")
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d)?)?", re.ASCII)
_LARGEST_WEIGHT = 2**40  # keeps sums far from where Hadoop's wrap around


class Kind(StrEnum):
    COUNT = "count"  # group, key, weight
    URL = "url"  # group, key
    FIRST = "first"  # group, key
    LAST = "last"  # group, key
    MONTH = "month"  # group, month, weight
    RULE = "rule"  # rule, weight
    MATCHES = "matches"
    NOTE = "note"  # text
    NOTE_URL = "note-url"  # text
    FAILED = "failed"  # url
    PAGES = "pages"


def escape(text: str) -> str:
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), text)


def unescape(text: str) -> str:
    return unquote(text) if "%" in text else text


@lru_cache(maxsize=50_000)
def _month_of(date: str) -> str:
    if not _DATE.fullmatch(date):
        raise ValueError(f"a hit's date must be YYYY-MM-DD, not {date!r}")
    return date[:7]


def check_hit(hit: Hit) -> None:
    """Raise now for a hit that could not be written, while the page to blame is known."""
    if not (type(hit.weight) is int and abs(hit.weight) <= _LARGEST_WEIGHT):
        raise ValueError(f"a hit's weight must be a whole number within ±2^40, not {hit.weight!r}")
    if not (isinstance(hit.key, str) and isinstance(hit.group, str) and isinstance(hit.rule, str)):
        raise TypeError(f"a hit's key, group and rule must be strings: {hit!r}")
    if hit.date:
        hit.date = str(hit.date)
        _month_of(hit.date)


class _Bucket:
    """The hits that share a record's key."""

    __slots__ = ("identities", "unnamed")

    def __init__(self) -> None:
        self.identities: list[str] = []
        self.unnamed = 0

    def records(self, key: str, weight: int) -> str:
        text = f"LongValueSum:{key}|1\t{self.unnamed * weight}\n" if self.unnamed else ""
        if self.identities:
            # The weight stands in the key, since UniqValueCount can only count.
            start = f"UniqValueCount:{key}|{weight}\t"
            text += start + f"\n{start}".join(set(self.identities)) + "\n"
        return text


class _Row(_Bucket):
    __slots__ = ("anchor", "fields", "first", "group", "last", "url")

    def __init__(self, group: str, key: str, url: str, anchor: str | None) -> None:
        super().__init__()
        self.group = escape(group)
        self.fields = f"{self.group}|{escape(key)}"
        self.url, self.anchor = url, anchor
        self.first = self.last = ""


class RecordBuffer:
    """Gathers one extractor's hits from many pages, so that a key's records are printed once."""

    def __init__(self, extractor: str, rules: KeyRules) -> None:
        self._name = extractor
        self._rules = rules
        self._clear()

    def _clear(self) -> None:
        self.size = self._matches = self._pages = 0
        self._rows: dict[tuple[str, str, int], _Row | None] = {}
        self._origins = defaultdict[tuple[str, str, str, int], _Bucket](_Bucket)
        self._notes = Counter[str]()
        self._remarks: list[str] = []

    def add_page(self, url: str, hits: list[Hit], notes: Iterable[str]) -> None:
        self._pages += 1
        self.size += len(hits) + 1
        rows, origins, matches = self._rows, self._origins, 0
        for hit in hits:
            weight, date, identity = hit.weight, hit.date, hit.identity
            try:
                row = rows[hit.key, hit.group, weight]
            except KeyError:
                row = rows[hit.key, hit.group, weight] = self._new_row(hit, url)
            if row is None:
                continue
            matches += weight
            # The least URL is the example, so that every executor picks the same one.
            if url < row.url:
                row.url, row.anchor = url, hit.anchor
            if date:
                if date > row.last:
                    row.last = date
                if date < row.first or not row.first:
                    row.first = date
            origin = origins[row.group, date[:7] if date else "", hit.rule, weight] if date or hit.rule else None
            if identity is None or identity == "":
                row.unnamed += 1
                if origin:
                    origin.unnamed += 1
            else:
                if not (type(identity) is str and identity.isprintable()):
                    identity = ascii(identity)
                row.identities.append(identity)
                if origin:
                    origin.identities.append(f"{identity}|{row.fields}")
        self._matches += matches
        for note in set(notes):
            self._notes[note] += 1
            self._remarks.append(f"StringValueMin:{self._name}|{Kind.NOTE_URL}|{escape(note)}\t{escape(url)}\n")

    def _new_row(self, hit: Hit, url: str) -> _Row | None:
        key, group = self._rules.tidy(hit.key), self._rules.tidy(hit.group) if hit.group.strip() else ""
        return None if key is None or group is None else _Row(group, key, url, hit.anchor)

    def add_failure(self, url: str, message: str) -> None:
        self._pages += 1
        self.size += 1
        self._remarks.append(f"StringValueMin:{self._name}|{Kind.FAILED}|{escape(url)}\t{escape(message)}\n")

    def drain(self) -> bytes:
        text = "".join(self._records())
        self._clear()
        return text.encode(errors="replace")

    def _records(self) -> Iterator[str]:
        name = self._name
        count, url, first, last = (f"{name}|{kind}|" for kind in (Kind.COUNT, Kind.URL, Kind.FIRST, Kind.LAST))
        for (_, _, weight), row in self._rows.items():
            if row:
                yield row.records(count + row.fields, weight)
                # A space sorts before every character of a URL, so the order of URLs is kept.
                example = f"{row.url} {row.anchor}" if row.anchor else row.url
                yield f"StringValueMin:{url}{row.fields}\t{escape(example)}\n"
                if row.first:
                    yield f"StringValueMin:{first}{row.fields}\t{row.first}\n"
                    yield f"StringValueMax:{last}{row.fields}\t{row.last}\n"
        for (group, month, rule, weight), bucket in self._origins.items():
            if month:
                yield bucket.records(f"{name}|{Kind.MONTH}|{group}|{month}", weight)
            if rule:
                yield bucket.records(f"{name}|{Kind.RULE}|{escape(rule)}", weight)
        for note, pages in self._notes.items():
            yield f"LongValueSum:{name}|{Kind.NOTE}|{escape(note)}\t{pages}\n"
        yield from self._remarks
        yield f"LongValueSum:{name}|{Kind.MATCHES}\t{self._matches}\n"
        yield f"LongValueSum:{name}|{Kind.PAGES}\t{self._pages}\n"
