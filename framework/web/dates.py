"""Dates as pages write them. One that can be read in two ways is left out, not guessed."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, cast

_MONTH_NAMES = (
    "january jan januar jänner janvier janv enero ene gennaio gen janeiro januari января stycznia",
    "february feb februar février févr fév febrero febbraio fevereiro fev februari февраля lutego",
    "march mar märz mär mrz mars marzo março maart mrt марта marca",
    "april apr avril avr abril abr aprile апреля kwietnia",
    "may mai mayo maggio mag maio mei maj мая maja",
    "june jun juni juin junio giugno giu junho июня czerwca",
    "july jul juli juillet juil julio luglio lug julho июля lipca",
    "august aug août agosto ago augustus augusti августа sierpnia",
    "september sep sept septembre septiembre settembre set setembro сентября września",
    "october oct oktober okt octobre octubre ottobre ott outubro out октября października",
    "november nov novembre noviembre novembro ноября listopada",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro декабря grudnia",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_MONTH_FIRST = re.compile(r"\b([^\W\d]{3,12})\.?[ -](\d\d?)(?:st|nd|rd|th)?(?:, ?| |-)(\d{4})(?!\d)")
_DAY_FIRST = re.compile(
    r"(?<![\d:])(\d\d?)(?:st|nd|rd|th|er|\.)?[ -]?(?:de |of )?([^\W\d]{3,12})\.?,?[ -](?:de )?(\d{4})(?!\d)"
)
_NUMERIC = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})[a-z]*\W*$")
_CLOCK = re.compile(
    r"""(?ix) (?<![\d:+]) (?P<hour>[01]?\d|2[0-3]) [:h] (?P<minute>[0-5]\d) (?:(?P<second>:[0-5]\d)(?:[.,]\d+)?)? (?!\d)
        (?: \s? (?P<half>[ap]) \.?\s?m\b\.? )?
        (?: \s? (?:UTC|GMT)? (?P<offset>[+-](?:0\d|1[0-4])) (?::?(?P<offset_minutes>[0-5]\d))? (?![\d:./-])
          | \s? (?P<utc>Z|UTC|GMT)\b (?![+-]) )?"""
)
_PASSING_TIME = re.compile(
    rf"""(?ix) \b\d\d?:\d\d(?::[\d.]+)? (?:\s?[ap]m\b)? | \b(?:(?:\d+|an?)\ \w+,?\ )+ago\b
      | \b(?:vor|il\ y\ a|hace)\ \d+\ \w+ | \b(?:{"|".join(_WEEKDAYS)})[a-z]*,?(?=\ \w*\ *\d)
      | \b(?:\d\d?\w{{0,2}}\.?\ )?(?:{"|".join(MONTHS)})\.?\ +\d+(?:st|nd|rd|th)?\b"""
)
_LONGEST_TEXT = 300
_DIGITS = "0123456789"


class _Unsure(NamedTuple):
    """A date in numbers alone. A reading that is no date is None."""

    day_first: str | None
    month_first: str | None


def read_date(text: str) -> str | None:
    """Give the date in `text` as YYYY-MM-DD, or None if it has none that is clear."""
    return read_dates([text])[0]


def read_dates(texts: Sequence[str]) -> list[str | None]:
    """Read the dates of one page. A 28/10/2011 among them settles how to read 04/06/2014."""
    # What stands before the time of day is the same for many comments, so its reading is at hand.
    readings = [_read(text.partition(":")[0].rstrip(_DIGITS) if ":" in text else text) or _read(text) for text in texts]
    if _Unsure not in map(type, readings):
        return cast("list[str | None]", readings)
    unsure = [each for each in readings if isinstance(each, _Unsure)]
    possible = [order for order in (0, 1) if all(each[order] for each in unsure)]

    def settled(reading: _Unsure) -> str | None:
        if len(possible) == 1:
            return reading[possible[0]]
        return None if all(reading) else reading.day_first or reading.month_first

    return [settled(each) if isinstance(each, _Unsure) else each for each in readings]


def read_times(texts: Sequence[str]) -> list[str | None]:
    """Read the dates of one page with their times of day, in ISO 8601. A zone is given only where the text has one."""
    return [date and date + _clock_in(text) for date, text in zip(read_dates(texts), texts, strict=True)]


def without_times(text: str) -> str:
    """Give a text without the dates, times of day and ages in it, which a page may print anew on each request."""
    return _PASSING_TIME.sub(" ", text) if any(map(str.isdigit, text)) or " ago" in text else text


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
def _read(text: str) -> str | _Unsure | None:
    text = " ".join(text.split())[:_LONGEST_TEXT].lower()
    if found := _YEAR_FIRST.search(text):
        return _iso(found[1], found[2], found[3])
    if (found := _MONTH_FIRST.search(text)) and found[1] in MONTHS:
        return _iso(found[3], MONTHS[found[1]], found[2])
    if (found := _DAY_FIRST.search(text)) and found[2] in MONTHS:
        return _iso(found[3], MONTHS[found[2]], found[1])
    if not (found := _NUMERIC.search(text)):
        return None
    both = _Unsure(_iso(found[4], found[3], found[1]), _iso(found[4], found[1], found[3]))
    weekday = _WEEKDAY.search(text, 0, found.start())
    if weekday and len(fitting := [day for day in both if day and _weekday_of(day) == weekday[1]]) == 1:
        both = _Unsure(*(day if day in fitting else None for day in both))
    # With dots, the day comes first everywhere.
    return both.day_first if both.day_first == both.month_first or (found[2] == "." and both.day_first) else both


def _weekday_of(day: str) -> str:
    return _WEEKDAYS[datetime.date.fromisoformat(day).weekday()]


def _iso(year: str, month: str | int, day: str) -> str | None:
    try:
        return datetime.date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
