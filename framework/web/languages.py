"""The words of words.toml, and the months and weekdays of calendar.json."""

import re
from collections import defaultdict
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


@cache
def any_word(*kinds: str) -> str:
    """Give a regex for the words of these kinds in every language, the longest first. It ignores letter case."""
    by_initial = defaultdict[str, list[str]](list)
    for word in sorted(_words_of(kinds), key=lambda word: (-len(word), word)):
        initials = {word[0], *(each for each in (word[0].lower(), word[0].upper()) if len(each) == 1)}
        by_initial["".join(sorted(initials))].append(re.escape(word[1:]).replace("\\ ", r"\s"))
    # `re` skips a branch quickly only if that starts with exact characters.
    branches = (f"(?-i:[{re.escape(initials)}])(?:{'|'.join(ends)})" for initials, ends in by_initial.items())
    return f"(?i:{'|'.join(branches)})"


def _words_of(kinds: tuple[str, ...]) -> set[str]:
    return {" ".join(word.split()) for table in _tables().values() for kind in kinds for word in table.get(kind, ())}


@cache
def month_names(language: str = "") -> dict[str, int]:
    """Give the number of each month by its names in lower case. Where languages differ, `language` decides."""
    rare = {name: number for table in _tables().values() for name, number in table.get("months", {}).items()}
    return rare | _numbered("months", language, 1)


@cache
def weekday_names(language: str = "") -> dict[str, int]:
    """Give the number of each weekday, from 0 for Monday, by its names in lower case."""
    return _numbered("weekdays", language, 0)


def _numbered(kind: str, language: str, first: int) -> dict[str, int]:
    calendars = _calendars()
    return {
        name: number
        for each in (*reversed(calendars), *[language] * (language in calendars))
        for number, names in enumerate(calendars[each][kind], first)
        for name in names.split()
    }
