"""Turns the output of a user's streaming job into counts that a report can show."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

from ..messages.errors import Failure, UsageError, suggest
from ..results.results import Results
from ..results.summary import Section, Summary
from ..storage.coverage import Coverage
from ..web.dates import read_period
from .table import Table

_ROLES = ("key", "group", "date", "year", "month", "count", "-")


class Columns:
    """What each tab-separated column holds."""

    def __init__(self, typed: str) -> None:
        self._roles = [role.strip() for role in typed.lower().split(",")]
        for role in self._roles:
            if role not in _ROLES:
                raise UsageError(f"--columns: '{role}' is not known. {suggest(role, _ROLES)}")
        if not {"key", "group", "date", "year"} & set(self._roles):
            raise UsageError("--columns needs a key, a group or a date, as in key,count.")

    def write_counts(self, lines: Iterable[bytes], name: str, folder: Path) -> Results:
        table = Table(Section(name=name, description="What the job counted", unit="occurrences"), folder.parent)
        for line in filter(bytes.strip, lines):
            text = line.decode(errors="replace").removeprefix("\ufeff")
            try:
                key, group, date, count = self._read(text)
            except ValueError as error:
                raise Failure(
                    f"The output's line {text!r:.200} does not fit --columns {','.join(self._roles)}: {error}. "
                    "The output is kept: give `stream` just --output, --report and the right --columns."
                ) from None
            table.add(group, key, date[:7], count)
            table.row(group, key).widen(first=date, last=date)
        table.write(folder)
        Summary(site=name, title=name, counted=Coverage.now(), crawled=False, extractors=[table.section]).save(folder)
        return Results(folder)

    def _read(self, line: str) -> tuple[str, str, str, int | float]:
        fields = line.split("\t")
        if len(fields) < len(self._roles) or any(fields[len(self._roles) :]):
            raise ValueError(f"it has {len(fields)} columns")
        values: dict[str, str] = {}
        for role, field in zip(self._roles, fields, strict=False):
            values[role] = f"{values[role]} {field}" if role in values else field
        date = _date(values.get("date") or " ".join(values.get(role, "") for role in ("year", "month")))
        group = values.get("group", "")
        return values.get("key", group or date), group, date, _number(values.get("count", "1"))


def _number(text: str) -> int | float:
    if re.fullmatch(r"\s*[+-]?\d{1,19}\s*", text):
        return int(text)
    if not re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*", text) or not math.isfinite(float(text)):
        raise ValueError(f"{text!r:.40} is not a plain number")
    return float(text)


def _date(text: str) -> str:
    date = read_period(text)
    if text.strip() and not date:
        raise ValueError(f"{text.strip().lower()!r:.40} is no date, or can be read in two ways; print it as YYYY-MM-DD")
    return date or ""
