"""The full counts as CSV that Excel opens correctly."""

import csv
import re
from pathlib import Path

from crawl_and_count import Results, Row

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def render_csv(results: Results, folder: Path) -> None:
    for section in results.summary.extractors:
        # Excel needs the BOM to read UTF-8. Quotes keep a cell whole where `;` is the separator.
        with (folder / f"{section.name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            file.write("tag,url,count\r\n")
            csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cells, results.rows(section.name)))


def _cells(row: Row) -> tuple[str, str, float]:
    tag, url = row.key, row.url
    if row.group.startswith(("http://", "https://")):
        url = row.group
    elif row.group and row.group != tag:
        tag = f"{row.group}: {tag}"
    return as_text(tag), as_text(url), row.count


def as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell
