"""Sorts what an extractor yields by its type, and checks it while the page to blame is still known."""

import datetime
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct, field

from ..messages.errors import Failure
from ..web.numbers import read_number
from ..web.page import Page
from ..web.text import valid_text
from .comment import Comment, complete_comments
from .extractor import COMMENT_FINDER, Extractor, Figure, Hit, Note, Passage, Surprise

_DATE = re.compile(r"\d{4}(-\d\d(-\d\d)?)?", re.ASCII)
_TIME = re.compile(r"(.*?)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII | re.DOTALL)
LARGEST_VALUE = 10**15
_LARGEST_WEIGHT = 2**40  # keeps sums far from where Hadoop's wrap around


class Findings(Struct):
    """These are what one extractor found on one page, or in one comment."""

    hits: list[Hit] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    surprise: int = 0
    notes: list[Note] = field(default_factory=list)


def find(extractor: Extractor, given: Page | Comment | list[Comment]) -> Findings:
    if isinstance(given, Page) and not extractor.takes(given):
        return Findings()
    found: Any = extractor.extract(given) or ()
    if isinstance(found, Hit | Passage | Comment | Note):
        raise Failure("it returned a single hit or note. Use yield, or return a list")
    findings, finds_comments = Findings(), extractor.name == COMMENT_FINDER and isinstance(given, Page)
    for each in found:
        if finds_comments and isinstance(each, Comment):
            findings.comments.append(each)
        elif isinstance(each, Hit):
            findings.hits.append(each)
        elif isinstance(each, Figure) and extractor.name == COMMENT_FINDER:
            findings.figures.append(each)
        elif isinstance(each, Passage) and extractor.split and not isinstance(given, list):
            findings.passages.append(each)
        elif isinstance(each, Surprise):
            findings.surprise = min(int(each.size), 9999)
        elif isinstance(each, Note):
            findings.notes.append(Note(valid_text(str(each.text)), bool(each.is_fault)))
        else:
            raise Failure(f"it gave {each!r:.80} where a Hit is expected")
    if not extractor.trusted:
        for hit in findings.hits:
            _check_hit(hit)
        findings.passages = list(map(_checked, findings.passages))
        findings.figures = [msgspec.convert(msgspec.structs.astuple(each), Figure) for each in findings.figures]
        findings.comments = list(map(_checked_comment, findings.comments))
    for hit in [hit for hit in findings.hits if hit.value is not None] if findings.hits else ():
        try:
            hit.value = _checked_value(hit.value)
        except ValueError as error:
            hit.value = None
            findings.notes.append(Note(f"{error}, so that hit counts without its value", is_fault=True))
    if isinstance(given, Page):
        complete_comments(findings.comments, given)
    elif (
        findings.hits
        and isinstance(given, Comment)
        and any(hit.identity not in (None, given.id) for hit in findings.hits)
    ):
        raise Failure("each comment is read once, so a hit takes no identity. Leave it out")
    return findings


def _check_hit(hit: Hit) -> None:
    if not (isinstance(hit.key, str) and isinstance(hit.group, str) and isinstance(hit.rule, str)):
        raise Failure(f"a hit's key, group and rule must be strings: {hit!r:.200}")
    if type(hit.weight) is not int or abs(hit.weight) > _LARGEST_WEIGHT:
        raise Failure(f"a hit's weight must be a whole number within ±2^40, not {hit.weight!r}")
    hit.date = _checked_date(str(hit.date)) if hit.date else None
    hit.rule, hit.anchor = valid_text(str(hit.rule)), valid_text(str(hit.anchor or ""))
    hit.author, hit.url = valid_text(str(hit.author or "")), valid_text(str(hit.url or ""))
    if hit.identity is not None and not isinstance(hit.identity, str):
        hit.identity = ascii(hit.identity)


def _checked_value(given: object) -> Decimal | None:
    if isinstance(given, bool) or not isinstance(given, int | float | Decimal | str):
        raise Failure(f"a hit's value must be a number or a text, not {given!r:.80}")
    value = read_number(given) if isinstance(given, str) else Decimal(str(given))
    if value is not None and not (value.is_finite() and abs(value) < LARGEST_VALUE):
        raise ValueError(f"{given!r:.60} is not within ±10^15")
    return value


def _checked(record: Any) -> Any:
    """A copy of a passage or comment whose fields have their types, and hold valid text."""
    fields = {
        name: valid_text(str(value)) if isinstance(value, str) else value
        for name, value in msgspec.structs.asdict(record).items()
        if value is not None
    }
    try:
        return msgspec.convert(fields, type(record))
    except msgspec.ValidationError as error:
        raise Failure(f"its {type(record).__name__} is not valid: {error}") from None


def _checked_comment(given: Comment) -> Comment:
    comment: Comment = _checked(given)
    if comment.time and (parts := _TIME.fullmatch(comment.time)) and not _checked_date(parts[1]):
        comment.time = ""
    return comment


@lru_cache(maxsize=50_000)
def _checked_date(date: str) -> str | None:
    """None for one that no calendar has, such as a database's 0000-00-00."""
    if not _DATE.fullmatch(date):
        raise Failure(f"a date must be YYYY-MM-DD, not {date!r}")
    try:
        datetime.date.fromisoformat(f"{date}-01-01"[:10])
    except ValueError:
        return None
    return date
