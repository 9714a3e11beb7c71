"""Dates as pages write them. One that can be read in two ways is left out, not guessed."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache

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
_LONGEST_TEXT = 300
_DIGITS = "0123456789"

# A date if its first number is the day, and if its first number is the month.
_Readings = tuple[str | None, str | None]
_NO_DATE: _Readings = None, None


def read_date(text: str) -> str | None:
    """The date in `text` as YYYY-MM-DD, or None."""
    return read_dates([text])[0]


def read_dates(texts: Sequence[str]) -> list[str | None]:
    """The dates of one page. A 28/10/2011 among them settles how to read 04/06/2014."""
    # What stands before the time of day is the same for many comments, so its reading is at hand.
    readings = [
        _readings(text.partition(":")[0].rstrip(_DIGITS) if ":" in text else text) or _readings(text) or _NO_DATE
        for text in texts
    ]
    if not readings:
        return []
    one_way, other_way = zip(*readings, strict=True)
    if one_way == other_way:
        return list(one_way)
    unsure = [pair for pair in readings if pair[0] != pair[1]]
    day_first = all(pair[0] for pair in unsure)
    month_first = all(pair[1] for pair in unsure)
    if day_first != month_first:
        return [pair[month_first] for pair in readings]
    return [None if one and other and one != other else one or other for one, other in readings]


@lru_cache(maxsize=20_000)
def _readings(text: str) -> _Readings | None:
    text = " ".join(text.split())[:_LONGEST_TEXT].lower()
    if found := _YEAR_FIRST.search(text):
        date = _iso(found[1], found[2], found[3])
    elif (found := _MONTH_FIRST.search(text)) and found[1] in MONTHS:
        date = _iso(found[3], MONTHS[found[1]], found[2])
    elif (found := _DAY_FIRST.search(text)) and found[2] in MONTHS:
        date = _iso(found[3], MONTHS[found[2]], found[1])
    elif found := _NUMERIC.search(text):
        date = _iso(found[4], found[3], found[1])
        if found[2] != "." or not date:  # with dots, the day comes first everywhere
            return date, _iso(found[4], found[1], found[3])
    else:
        return None
    return date, date


def _iso(year: str, month: str | int, day: str) -> str | None:
    try:
        return datetime.date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None
