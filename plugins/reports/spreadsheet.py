"""The full counts as CSV."""

from pathlib import Path

from crawl_and_count import Results, Row
from crawl_and_count.results import VALUE_COLUMNS, Comparison, write_csv


def render_csv(results: Results, folder: Path) -> None:
    for section in results.summary.extractors:
        more = VALUE_COLUMNS * section.has_values
        rows = ((*_cells(row), *row.figures[: len(more)]) for row in results.rows(section.name))
        write_csv(folder / f"{section.name}.csv", ("tag", "url", "count", *more), rows)


def _cells(row: Row) -> tuple[str, str, float]:
    tag, url = row.key, row.url
    if row.group.startswith(("http://", "https://")):
        url = row.group
    elif row.group and row.group != tag:
        tag = f"{row.group}: {tag}"
    return tag, url, row.count


def compare_in_csv(comparison: Comparison, folder: Path) -> None:
    headings = ["name", *(site.title for site in comparison.sites)]
    write_csv(folder / "shared-names.csv", headings, ([name, *counts] for name, counts in comparison.shared))
