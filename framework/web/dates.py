"""Dates as pages write them. One that can be read in two ways is left out, not guessed."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, cast

from .languages import any_word, month_names, weekday_names


class DateOrder(StrEnum):
    """The order says which of the first two numbers of a date is the day."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


_ORDERS = list(DateOrder)
_NAME = r"[^\W\d_][^\s\d.,:/()'׳-]{1,14}"  # some scripts write vowels with marks, which are no letters to `\w`
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_MONTH = rf"(?P<month>{_NAME})[.׳]?"
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_WITH_MONTH_NAME = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_MONTH}[ -]{_DAY}(?:, ?| |-)(?:[\d:]{{5,8}} (?:[a-z]{{1,5}} |[+-]\d{{4}} )?)?{_YEAR}",
        rf"(?<![\d:]){_DAY}[ /-]?(?:de |of |d[’']|ב)?{_MONTH},?[ /-](?:del? )?{_YEAR}",
        rf"(?<![\d:]){_DAY}[ -]{_MONTH}[ -]['’]?(?P<year>\d\d)(?=,? \d\d?:\d\d)",
        rf"(?<!\d){_YEAR}(?:[.,]| m\.)?[ /-]{_MONTH}[ /-]{_DAY}(?![\d:])",
    )
]
_NUMERIC = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_SHORT_YEAR = re.compile(r"(?<![\d./-])(\d\d?)(/|[-.](?=.*\d:\d))(\d\d?)\2(\d\d)(?![\d/]|[.-]\d)")
_WRITE_YEAR_FIRST = ("zh", "ja", "ko", "sv", "hu", "lt")
_YEAR_OR_MONTH = re.compile(r"(\d{4})(?:[-/. ](\w+))?|(\w+)[-/. ]+(\d{4})")
_LAST_WORD = re.compile(r"([^\W\d]+)\W*$")
_CLOCK = re.compile(
    r"""(?ix) (?<![\d:+]) (?P<hour>[01]?\d|2[0-3]) [:h] (?P<minute>[0-5]\d) (?:(?P<second>:[0-5]\d)(?:[.,]\d+)?)? (?!\d)
        (?: \s? (?P<half>[ap]) \.?\s?m\b\.? )?
        (?: \s? (?:UTC|GMT)? (?P<offset>[+-](?:0\d|1[0-4])) (?::?(?P<offset_minutes>[0-5]\d))? (?![\d:./-])
          | \s? (?P<utc>Z|UTC|GMT)\b (?![+-]) )?"""
)
_AGE = rf"\b(?:(?:\d+|an?) ?[^\W\d]+,? )+{any_word('ago')}\b|\b{any_word('before')} (?:\d+|eine[mr]|une?) \w+"
_PASSING_TIME = re.compile(rf"(?i)\b\d\d?:\d\d(?::[\d.]+)?(?:\s?[ap]m\b)?|{_AGE}")
_DAY_OF_MONTH = re.compile(
    rf"(?i)\b(?:(?P<weekday>{_NAME}),? +)??(?:\d\d?\w{{0,2}}\.? )?(?P<month>{_NAME})\.? +\d+(?:st|nd|rd|th)?\b"
)
_ANY_TIME = re.compile(
    rf"""(?ix) \b\d\d?[:h]\d\d(?!\d) | \b\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?!\d) | \d[ ]?[年년][ ]?\d\d?[ ]?[月월]
      | \w[ ]{any_word("ago")}\b | \b{any_word("before")}[ ](?:\d|ein|un) | ^{any_word("days")}$ | ^\d\d?[ ]?[hdwy]$"""
)
_BESIDE_NUMBER = re.compile(rf"(?<=\d)(?:st|nd|rd|th|\.)? (?:de )?({_NAME})(?!\w)|\b({_NAME})\.? '?(?=\d)")
_ALL_AS_WE_WRITE = re.compile(r"(?a)(?:\d{4}-\d\d-\d\dT[012]\d:\d\d:\d\d(?:Z|[+-](?:0\d|1[0-4]):\d\d)? ?)+")
_WORDS = re.compile("[a-z]+").findall
_FIRST_DIGIT = re.compile(r"\d")
_LONGEST_TEXT = 300
_DIGITS = "0123456789"
_ENGLISH = frozenset(["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"])


class _Unsure(NamedTuple):
    """A date in numbers alone. A reading that is no date is None."""

    day_first: str | None
    month_first: str | None


def read_date(text: str) -> str | None:
    """Give the date in `text` as YYYY-MM-DD, or None if it has none that is clear."""
    return read_dates([text])[0]


def read_period(text: str) -> str | None:
    """Give a year, a month or a day, as someone typed it, as YYYY, YYYY-MM or YYYY-MM-DD."""
    text = text.strip().lower()
    if not (found := _YEAR_OR_MONTH.fullmatch(text)):
        return read_date(text)
    year, month = found[1] or found[4], found[2] or found[3]
    number = month and (int(month) if month.isdecimal() else month_names().get(month))
    return year if not month else f"{year}-{number:02}" if number in range(1, 13) else None


def read_dates(texts: Sequence[str], order: DateOrder | None = None, language: str = "") -> list[str | None]:
    """Read the dates of one page. A 28/10/2011 among them settles how to read 04/06/2014, and else `order` does."""
    readings = _readings(texts, language)
    if _Unsure not in map(type, readings):
        return cast("list[str | None]", readings)
    possible = _possible_orders(readings)
    settled = possible[0] if len(possible) == 1 else order

    def chosen(reading: _Unsure) -> str | None:
        if all(reading):
            return reading[_ORDERS.index(settled)] if settled else None
        return reading.day_first or reading.month_first

    return [chosen(each) if isinstance(each, _Unsure) else each for each in readings]


def date_order(texts: Sequence[str], language: str = "") -> DateOrder | None:
    """Give the order of day and month that fits all these dates, if only one does."""
    possible = _possible_orders(_readings(texts, language))
    return possible[0] if len(possible) == 1 else None


def _readings(texts: Sequence[str], language: str) -> list[str | _Unsure | None]:
    return [(":" in text and _read(_day_part(text), language)) or _read(text, language) for text in texts]


def _day_part(text: str) -> str:
    """Leave out the time of day and the writer's name. The rest is the same for many, so its reading is at hand."""
    day = text.partition(":")[0].rstrip(_DIGITS)
    digit = _FIRST_DIGIT.search(day)
    lead = day[: digit.start()].rsplit(None, 2) if digit else ()  # a month or a weekday, and perhaps a sign
    return day[len(lead[0]) :] if len(lead) > 2 else day


def _possible_orders(readings: list[str | _Unsure | None]) -> list[DateOrder]:
    unsure = [each for each in readings if isinstance(each, _Unsure) and any(each)]
    return [order for place, order in enumerate(_ORDERS) if all(each[place] for each in unsure)]


def read_times(texts: Sequence[str], order: DateOrder | None = None, language: str = "") -> list[str | None]:
    """Read the dates of one page with their times of day, in ISO 8601. A zone is given only where the text has one."""
    if _ALL_AS_WE_WRITE.fullmatch(" ".join(texts)):  # as in most `time` elements
        with suppress(ValueError):
            return [text for text in texts if datetime.datetime.fromisoformat(text)]
    dates = read_dates(texts, order, language)
    return [date and date + _clock_in(text) for date, text in zip(dates, texts, strict=True)]


@lru_cache(maxsize=20_000)
def tells_time(text: str) -> bool:
    """Tell whether a short text has a date, a time of day or an age in it, even one that cannot be read exactly."""
    if _ANY_TIME.search(text):
        return True
    if not any(map(str.isdigit, text)):
        return False
    # Without a year, another language's short name of a month is more likely a word.
    words = (after or before for after, before in _BESIDE_NUMBER.findall(text.lower()))
    return bool(_read(text, "")) or any(word in month_names() and (len(word) > 3 or word in _ENGLISH) for word in words)


def without_times(text: str) -> str:
    """Give a text without the dates, times of day and ages in it, which a page may print anew on each request."""

    def unless_date(found: re.Match[str]) -> str:
        if found["month"].lower() not in month_names():
            return found[0]
        return " " if (found["weekday"] or "").lower() in weekday_names() else f"{found['weekday'] or ''} "

    if not (any(map(str.isdigit, text)) or " ago" in text):
        return text
    return _DAY_OF_MONTH.sub(unless_date, _PASSING_TIME.sub(" ", text))


def _clock_in(text: str) -> str:
    colon = text.find(":")
    # The cut leaves out most of the date, so that the cache serves every day alike.
    return (colon > 0 and _read_clock(text[max(colon - 3, 0) : colon + 22])) or _read_clock(text[:_LONGEST_TEXT])


@lru_cache(maxsize=20_000)
def _read_clock(text: str) -> str:
    if not (found := _CLOCK.search(text)):
        return ""
    hour, half = int(found["hour"]), (found["half"] or "").lower()
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    zone = f"{found['offset']}:{found['offset_minutes'] or '00'}" if found["offset"] else "Z" if found["utc"] else ""
    return f"T{hour:02}:{found['minute']}{found['second'] or ''}{zone}"


@lru_cache(maxsize=20_000)
def _read(text: str, language: str) -> str | _Unsure | None:
    text = " ".join(text.split())[:_LONGEST_TEXT].replace("İ", "i").lower()
    if found := _YEAR_FIRST.search(text):
        return _iso(found[1], found[2], found[3])
    months = month_names(language)
    numeric = _NUMERIC.search(text)
    patterns = () if numeric and text.isascii() and months.keys().isdisjoint(_WORDS(text)) else _WITH_MONTH_NAME
    named = [found for pattern in patterns for found in pattern.finditer(text) if found["month"] in months]
    if named:
        found = min(named, key=lambda found: found.end())
        return _iso(found["year"], months[found["month"]], found["day"])
    if not (found := numeric or (None if language in _WRITE_YEAR_FIRST else _SHORT_YEAR.search(text))):
        return None
    both = _Unsure(_iso(found[4], found[3], found[1]), _iso(found[4], found[1], found[3]))
    before = _LAST_WORD.search(text, 0, found.start())
    weekday = weekday_names(language).get(before[1]) if before else None
    if len(fitting := [day for day in both if day and datetime.date.fromisoformat(day).weekday() == weekday]) == 1:
        both = _Unsure(*(day if day in fitting else None for day in both))
    # With dots, the day comes first everywhere.
    return both.day_first if both.day_first == both.month_first or (found[2] == "." and both.day_first) else both


def _iso(year: str, month: str | int, day: str) -> str | None:
    if len(year) == 2:
        year = f"{19 if year >= '70' else 20}{year}"
    try:
        return datetime.date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
