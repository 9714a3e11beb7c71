"""The formats of `export`. Each is loaded only when it is asked for."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from crawl_and_count import Export, Exporter, hookimpl


def _writer(module: str) -> Callable[[Export, Path], None]:
    def write(export: Export, path: Path) -> None:
        import_module(f"{__name__}.{module}").write(export, path)

    return write


@hookimpl
def register_exporters() -> list[Exporter]:
    return [
        Exporter("csv", _writer("csv"), "A table that Excel opens"),
        Exporter("xlsx", _writer("xlsx"), "An Excel workbook"),
        Exporter("jsonl", _writer("jsonl"), "A JSON object on each line"),
        Exporter("sqlite", _writer("sqlite"), "A table in a database", updates=True),
        Exporter("parquet", _writer("parquet"), "A Parquet table; needs the extra `parquet`"),
        Exporter("gexf", _writer("gexf"), "Who answers whom, as a graph for Gephi", holds="replies"),
        Exporter("warc.gz", _writer("warc"), "The pages, as a web archive", holds="pages"),
    ]
