"""The words of words.toml, and the months and weekdays of calendar.json."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import msgspec


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return msgspec.toml.decode(Path(__file__).with_name("words.toml").read_bytes(), type=dict[str, dict[str, Any]])


@cache
def _calendars() -> dict[str, dict[str, list[str]]]:
    calendars = Path(__file__).with_name("calendar.json").read_bytes()
    return msgspec.json.decode(calendars, type=dict[str, dict[str, list[str]]])


def any_word(*kinds: str) -> str:
    """Give a regex for the words of these kinds in every language, the longest first. It ignores letter case."""
    words = {word for table in _tables().values() for kind in kinds for word in table.get(kind, ())}
    escaped = (r"\s".join(map(re.escape, word.split())) for word in sorted(words, key=lambda word: (-len(word), word)))
    return f"(?i:{'|'.join(escaped)})"


@cache
def month_names(language: str = "") -> dict[str, int]:
    """Give the number of each month by its names in lower case. Where languages differ, `language` decides."""
    rare = {name: number for table in _tables().values() for name, number in table.get("months", {}).items()}
    return rare | _numbered("months", language, 1)


@cache
def weekday_names(language: str = "") -> dict[str, int]:
    return _numbered("weekdays", language, 0)


def _numbered(kind: str, language: str, first: int) -> dict[str, int]:
    calendars = _calendars()
    return {
        name: number
        for each in (*reversed(calendars), *[language] * (language in calendars))
        for number, names in enumerate(calendars[each][kind], first)
        for name in names.split()
    }
