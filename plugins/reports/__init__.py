"""Reports: one offline HTML page, and a CSV for each extractor."""

from pathlib import Path

from crawl_and_count import Report, Results, hookimpl
from crawl_and_count.results import Comparison

from .spreadsheet import compare_in_csv, render_csv


def _render_html(results: Results, folder: Path) -> None:
    from .page import render_html

    render_html(results, folder)


def _compare_in_html(comparison: Comparison, folder: Path) -> None:
    from .page import compare_in_html

    compare_in_html(comparison, folder)


@hookimpl
def register_reports() -> list[Report]:
    return [
        Report("html", _render_html, "index.html: cloud, table, timeline and coverage", _compare_in_html),
        Report("csv", render_csv, "<extractor>.csv: tag,url,count", compare_in_csv),
    ]
