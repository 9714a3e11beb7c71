"""The records that the mapper prints for Hadoop's `aggregate`.

Each is `Aggregator:extractor|kind|field|...<TAB>value`. docs/architecture.md lists the kinds.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import lru_cache
from urllib.parse import quote, unquote

from msgspec import Struct, field

from ..errors import Failure
from ..extraction import Hit
from .names import KeyRules

_UNSAFE = re.compile("[%|\x00-\x1f\x7f\x85\u2028\u2029]")
_DATE = re.compile(r"\d{4}(-\d\d(-\d\d)?)?", re.ASCII)
_LARGEST_WEIGHT = 2**40  # keeps sums far from where Hadoop's wrap around


class Kind(StrEnum):
    COUNT = "count"  # group, folded key, weight
    SPELLING = "spelling"  # group, key, weight
    URL = "url"  # group, key
    FIRST = "first"  # group, key
    LAST = "last"  # group, key
    ORIGIN = "origin"  # group, month, rule, weight
    MATCHES = "matches"
    NOTE = "note"  # text
    NOTE_URL = "note-url"  # text
    FAILED = "failed"  # url
    PAGES = "pages"


def escape(text: str) -> str:
    if text.isprintable() and "%" not in text and "|" not in text:
        return text
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), text)


def unescape(text: str) -> str:
    return unquote(text) if "%" in text else text


def check_hits(hits: list[Hit]) -> None:
    """Raise now for a hit that could not be written, while the page to blame is known."""
    for hit in hits:
        if type(hit) is not Hit:
            raise Failure(f"it gave {hit!r:.80} where a Hit is expected")
        if not (isinstance(hit.key, str) and isinstance(hit.group, str) and isinstance(hit.rule, str)):
            raise Failure(f"a hit's key, group and rule must be strings: {hit!r:.200}")
        if not (type(hit.weight) is int and -_LARGEST_WEIGHT <= hit.weight <= _LARGEST_WEIGHT):
            raise Failure(f"a hit's weight must be a whole number within ±2^40, not {hit.weight!r}")
        if hit.date:
            hit.date = _checked_date(hit.date)


@lru_cache(maxsize=50_000)
def _checked_date(date: object) -> str:
    if not _DATE.fullmatch(str(date)):
        raise Failure(f"a hit's date must be YYYY-MM-DD, not {date!r}")
    return str(date)


def _counting(key: str, weight: int, identities: list[str]) -> str:
    """The records for hits that share a key. An empty identity stands for a hit that has none."""
    distinct, text = set(identities), ""
    if "" in distinct:
        distinct.remove("")
        text = f"LongValueSum:{key}|1\t{identities.count('') * weight}\n"
    if distinct:
        # The weight stands in the key, since UniqValueCount can only count.
        start = f"UniqValueCount:{key}|{weight}\t"
        text += start + f"\n{start}".join(distinct) + "\n"
    return text


class _Row(Struct, gc=False):
    """The hits with one spelling of a key."""

    group: str
    folded: str  # the group and the key, escaped
    spelt: str | None  # the same as written, unless that is the likeliest spelling
    url: str
    anchor: str | None
    identities: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)


class RecordBuffer:
    """Gathers one extractor's hits from many pages, so that a key's records are printed once."""

    def __init__(self, extractor: str, rules: KeyRules) -> None:
        self._name = extractor
        self._rules = rules
        self._clear()

    def _clear(self) -> None:
        self.size = self._pages = 0
        self._rows: dict[tuple[str, str, int], _Row | None] = {}
        self._origins = defaultdict[tuple[str, str, str, int], list[str]](list)
        self._notes = Counter[str]()
        self._remarks: list[str] = []

    def add_page(self, url: str, hits: list[Hit], notes: Iterable[str]) -> None:
        self._pages += 1
        self.size += len(hits) + 1
        rows, origins = self._rows, self._origins
        for hit in hits:
            try:
                row = rows[hit.key, hit.group, hit.weight]
            except KeyError:
                row = rows[hit.key, hit.group, hit.weight] = self._new_row(hit, url)
            if row is None:
                continue
            identity = hit.identity
            if not (type(identity) is str and identity.isprintable()):
                identity = "" if identity is None else ascii(identity)
            row.identities.append(identity)
            # The least URL is the example, so that every executor picks the same one.
            if url < row.url:
                row.url, row.anchor = url, hit.anchor
            if date := hit.date or "":
                row.dates.append(date)
            if date or hit.rule:
                origins[row.group, date[:7], hit.rule, hit.weight].append(identity and identity + row.folded)
        for note in set(notes):
            self._notes[note] += 1
            self._remarks.append(f"StringValueMin:{self._name}|{Kind.NOTE_URL}|{escape(note)}\t{escape(url)}\n")

    def _new_row(self, hit: Hit, url: str) -> _Row | None:
        rules = self._rules
        key, group = rules.tidy(hit.key), rules.tidy(hit.group) if hit.group.strip() else ""
        if key is None or group is None:
            return None
        folded_group, folded_key = group and rules.fold(group), rules.fold(key)
        is_likeliest = key == rules.unfold(folded_key) and group == rules.unfold(folded_group)
        spelt = None if is_likeliest else f"|{escape(group)}|{escape(key)}"
        return _Row(escape(group), f"|{escape(folded_group)}|{escape(folded_key)}", spelt, url, hit.anchor)

    def add_failure(self, url: str, message: str) -> None:
        self._pages += 1
        self.size += 1
        self._remarks.append(f"StringValueMin:{self._name}|{Kind.FAILED}|{escape(url)}\t{escape(message)}\n")

    def drain(self) -> bytes:
        text = "".join(self._records())
        self._clear()
        return text.encode(errors="replace")

    def _records(self) -> Iterator[str]:
        name, matches = self._name, 0
        kinds = (Kind.COUNT, Kind.SPELLING, Kind.URL, Kind.FIRST, Kind.LAST)
        count, spelling, url, first, last = (f"{name}|{kind}" for kind in kinds)
        for (_, _, weight), row in self._rows.items():
            if row is None:
                continue
            matches += weight * len(row.identities)
            yield _counting(count + row.folded, weight, row.identities)
            if row.spelt:
                yield _counting(spelling + row.spelt, weight, row.identities)
            # A space sorts before every character of a URL, so the order of URLs is kept.
            example = f"{row.url} {row.anchor}" if row.anchor else row.url
            yield f"StringValueMin:{url}{row.folded}\t{escape(example)}\n"
            if row.dates:
                yield f"StringValueMin:{first}{row.folded}\t{min(row.dates)}\n"
                yield f"StringValueMax:{last}{row.folded}\t{max(row.dates)}\n"
        for (group, month, rule, weight), identities in self._origins.items():
            yield _counting(f"{name}|{Kind.ORIGIN}|{group}|{month}|{escape(rule)}", weight, identities)
        for note, pages in self._notes.items():
            yield f"LongValueSum:{name}|{Kind.NOTE}|{escape(note)}\t{pages}\n"
        yield from self._remarks
        yield f"LongValueSum:{name}|{Kind.MATCHES}\t{matches}\n"
        yield f"LongValueSum:{name}|{Kind.PAGES}\t{self._pages}\n"
