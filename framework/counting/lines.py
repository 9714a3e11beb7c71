"""The one format of the lines that both mappers print, with its writer beside its reader.

A line is `Aggregator:extractor|kind|field|...<TAB>value`. `aggregate` takes off the aggregator's name.
docs/architecture.md lists the kinds.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from urllib.parse import quote, unquote

import msgspec
from msgspec import Struct

from ..messages.errors import Failure

# What follows this in a key tells the versions of one comment apart. They must all reach the same reducer.
VERSION_MARK = ","

_RECORDS_AT_ONCE = 500
_encode = msgspec.json.Encoder().encode
_PERCENT = ord("%")
_UNSAFE = re.compile("[%|,\x00-\x1f\x7f\x85\u2028\u2029]")
_UNSAFE_IN_VALUE = re.compile("[%\x00-\x1f\x7f\x85\u2028\u2029]")  # fewer, so that links keep their order
_MARK = VERSION_MARK.encode()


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
    ON_SHEETS = "on-sheets"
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
_SUMS = (Kind.COUNT, Kind.RULE, Kind.DUPLICATES, Kind.READ, Kind.ON_SHEETS, Kind.NOTE, Kind.UNDATED, Kind.VALUE_SUM)
_AGGREGATORS = dict.fromkeys(_SUMS, "LongValueSum") | dict.fromkeys(
    (Kind.LAST, Kind.FIGURE, Kind.SURPRISE, Kind.VALUE_MAX), "StringValueMax"
)


class Line(Struct, gc=False):
    """This is a line of `aggregate`'s output that holds a result."""

    extractor: str
    kind: str
    fields: list[str]
    value: bytes


class Records(Struct, gc=False):
    """These are neighbouring lines of records of one kind."""

    extractor: str
    kind: str
    lines: list[list[bytes]]  # those of each identity, which are several where a comment has several versions

    def __len__(self) -> int:
        return sum(map(len, self.lines))

    @property
    def lone(self) -> bytes:
        """The JSON of those that have one version, a line each."""
        return b"\n".join([line[line.rfind(b"\t") + 1 :] for line, *others in self.lines if not others])

    @property
    def versions(self) -> Iterator[list[bytes]]:
        """The JSON of each of the others' versions, the best first."""
        for same in (same for same in self.lines if len(same) > 1):
            yield [value.partition(b"\t")[2] for value in sorted(line.partition(b"\t")[2] for line in same)]


def line(extractor: str, kind: str, *fields: str, value: int | str) -> str:
    key = "|".join((extractor, kind, *map(_escape, fields)))
    shown = _UNSAFE_IN_VALUE.sub(_quoted, value) if isinstance(value, str) else value
    return f"{_AGGREGATORS.get(kind, 'StringValueMin')}:{key}\t{shown}\n"


def month_lines(extractor: str, group: str, key: str, months: Mapping[str, float]) -> list[str]:
    start = line(extractor, Kind.COUNT, group, key, "", value=0).removesuffix("\t0\n")
    return [f"{start}{month}\t{count}\n" for month, count in months.items()]


def record_lines(extractor: str, kind: str, records: Iterable[tuple[str, str, str, Struct]]) -> list[bytes]:
    """Each has its identity, version and rank. Of those that agree in the first two, the least rank is kept."""
    start = f"StringValueMin:{extractor}|{kind}|"
    return [
        b"%b%b\n"
        % (
            f"{start}{_escape(identity)}{VERSION_MARK}{version}\t{_escape_rank(rank)}\t".encode(),
            _encode(record),
        )
        for identity, version, rank, record in records
    ]


def is_record(text: bytes) -> bool:
    """Tell whether a line of `aggregate`'s output is a record, and not a result."""
    return text.find(_MARK, 0, text.find(b"\t")) > 0


def key_of(text: bytes) -> bytes:
    """Give a line's key without its version."""
    return text[: text.find(b"\t")].partition(_MARK)[0]


def read_lines(lines: Iterable[bytes]) -> Iterator[Line | Records]:
    """Read `aggregate`'s output, in which the versions of a comment are neighbours."""
    records, start, last_key = Records("", "", []), b"\n", b""
    for text in lines:
        if text.startswith(start):
            if (key := text[: text.find(_MARK)]) == last_key:
                records.lines[-1].append(text)
                continue
            if len(records.lines) < _RECORDS_AT_ONCE:
                records.lines.append([text])
                last_key = key
                continue
        if records.lines:
            yield records
        key, _, value = text.partition(b"\t")
        extractor, kind, *fields = [*key.decode("utf-8", "replace").split("|"), *[""] * (b"|" not in key)]
        if kind in RECORD_KINDS:
            records, start, last_key = Records(extractor, kind, [[text]]), f"{extractor}|{kind}|".encode(), key_of(text)
        else:
            records, start = Records("", "", []), b"\n"
            yield Line(extractor, kind, list(map(unquote, fields)) if _PERCENT in key else fields, value)
    if records.lines:
        yield records


def read_text(value: bytes) -> str:
    return unquote(value.decode())


def not_ours(found: Line | Records) -> Failure:
    if isinstance(found, Records):
        shown = f"one of those from {found.lines[0][0]!r:.200} on"
    else:
        shown = f"{'|'.join((found.extractor, found.kind, *found.fields))!r:.200}, {found.value!r:.100}"
    return Failure(f"This line is not what `aggregate` makes of the mapper's: {shown}")


def _escape(text: str) -> str:
    if text.isprintable() and "%" not in text and "|" not in text and "," not in text:
        return text
    return _UNSAFE.sub(_quoted, text)


def _quoted(unsafe: re.Match[str]) -> str:
    return quote(unsafe[0])


_escape_rank = lru_cache(maxsize=2)(_escape)  # the records of a page share theirs
