from pathlib import Path

from crawl_and_count import Export
from crawl_and_count.results import write_csv


def write(export: Export, path: Path) -> None:
    write_csv(path, export.columns, export.rows())
