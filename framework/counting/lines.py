"""The one format of the lines that both mappers print, with its writer beside its reader.

A line is `Aggregator:extractor|kind|field|...<TAB>value`. `aggregate` takes off the aggregator's name.
docs/architecture.md lists the kinds.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from urllib.parse import quote, unquote

from msgspec import Struct

from ..messages.errors import Failure

# What follows this in a key tells the versions of one comment apart. They must all reach the same reducer.
VERSION_MARK = ","

_PERCENT = ord("%")
_UNSAFE = re.compile("[%|,\x00-\x1f\x7f\x85\u2028\u2029]")


class Kind:
    """Not an enum, whose members are slow to reach."""

    COMMENT = "comment"
    HIT = "hit"
    PASSAGE = "passage"
    COUNT = "count"
    LINK = "link"
    FIRST = "first"
    LAST = "last"
    RULE = "rule"
    DUPLICATES = "duplicates"
    READ = "read"
    NOTE = "note"
    NOTE_URL = "note-url"
    FAILED = "failed"
    UNDATED = "undated"
    CLUE = "clue"
    SURPRISE = "surprise"
    FIGURE = "figure"
    VALUE_SUM = "value-sum"
    VALUE_MIN = "value-min"
    VALUE_MAX = "value-max"


RECORD_KINDS = (Kind.COMMENT, Kind.HIT, Kind.PASSAGE)
_SUMS = (Kind.COUNT, Kind.RULE, Kind.DUPLICATES, Kind.READ, Kind.NOTE, Kind.UNDATED, Kind.VALUE_SUM)
_AGGREGATORS = dict.fromkeys(_SUMS, "LongValueSum") | dict.fromkeys(
    (Kind.LAST, Kind.FIGURE, Kind.SURPRISE, Kind.VALUE_MAX), "StringValueMax"
)


class Line(Struct, gc=False):
    """One key of `aggregate`'s output. It has several values only where a comment has several versions."""

    extractor: str
    kind: str
    fields: list[str]
    values: list[bytes]


def line(extractor: str, kind: str, *fields: str, value: int | str) -> str:
    key = "|".join((extractor, kind, *map(_escape, fields)))
    return f"{_AGGREGATORS.get(kind, 'StringValueMin')}:{key}\t{_escape(value) if isinstance(value, str) else value}\n"


def month_lines(extractor: str, group: str, key: str, months: dict[str, int]) -> list[str]:
    start = line(extractor, Kind.COUNT, group, key, "", value=0).removesuffix("\t0\n")
    return [f"{start}{month}\t{count}\n" for month, count in months.items()]


def record_line(extractor: str, kind: str, identity: str, rank: str, json: bytes, version: str = "") -> bytes:
    """Of the lines with one identity and version, `aggregate` keeps the one whose rank is least."""
    start = f"StringValueMin:{extractor}|{kind}|{_escape(identity)}{VERSION_MARK}{version}\t{_escape_rank(rank)}\t"
    return b"%b%b\n" % (start.encode(), json)


def key_of(text: bytes) -> bytes:
    """Give a line's key without its version."""
    return text[: text.find(b"\t")].partition(b",")[0]


def read_lines(lines: Iterable[bytes]) -> Iterator[Line]:
    """Read `aggregate`'s output, in which the versions of a comment are neighbours."""
    for key, same in groupby(lines, key_of):
        parts = key.decode("utf-8", "replace").split("|")
        fields = list(map(unquote, parts[2:])) if _PERCENT in key else parts[2:]
        values = [text.partition(b"\t")[2] for text in same]
        yield Line(parts[0], parts[1] if len(parts) > 1 else "", fields, values)


def read_text(value: bytes) -> str:
    return unquote(value.decode())


def read_json(value: bytes) -> bytes:
    """Give a record's JSON, without its rank."""
    return value.partition(b"\t")[2]


def not_ours(found: Line) -> Failure:
    key = "|".join((found.extractor, found.kind, *found.fields))
    return Failure(f"This line is not what `aggregate` makes of the mapper's: {key!r:.200}, {found.values[0]!r:.100}")


def _escape(text: str) -> str:
    if text.isprintable() and "%" not in text and "|" not in text and "," not in text:
        return text
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), text)


_escape_rank = lru_cache(maxsize=2)(_escape)  # the records of a page share theirs
