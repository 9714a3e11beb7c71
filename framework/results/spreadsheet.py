"""CSV that Excel opens correctly, and in which no cell runs as a formula."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def write_csv(path: Path, headings: Iterable[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table. A text that would run as a formula gets a leading `'`."""
    # Excel needs the BOM to read UTF-8. Quotes keep a cell whole where `;` is the separator.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerow(map(_as_text, headings))
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_as_text, row) for row in rows)


def _as_text(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    cell = cell.replace("\0", "")
    return f"'{cell}" if _FORMULA.match(cell) else cell
