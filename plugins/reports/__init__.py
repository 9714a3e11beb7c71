"""Reports: one offline HTML page, and a CSV for each extractor."""

from pathlib import Path

from crawl_and_count import Report, Results, hookimpl

from .spreadsheet import render_csv


def _render_html(results: Results, folder: Path) -> None:
    from .page import render_html

    render_html(results, folder)


@hookimpl
def register_reports() -> list[Report]:
    return [
        Report("html", _render_html, "index.html: cloud, table, timeline and coverage"),
        Report("csv", render_csv, "<extractor>.csv: tag,url,count"),
    ]
