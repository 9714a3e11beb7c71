"""Writes the comments, an extractor's counts or the pages to a file, in the format that its ending names."""

import shutil
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

from ..extraction.comment import Comment
from ..messages.errors import Failure, UsageError, describe, suggest
from ..messages.wording import counted
from ..registry.catalog import Catalog
from ..registry.components import Export, Exporter
from ..results.results import Results
from ..results.summary import VALUE_COLUMNS
from ..settings.sieve import Sieve
from ..storage.reading import read_pages
from ..storage.scratch import scratch_in
from ..web.page import Page
from .pipeline import Pipeline
from .pseudonyms import Pseudonyms

_COMMENT_COLUMNS: dict[str, type] = {name: bool if name == "opens" else str for name in Comment.__struct_fields__}
_TELLING_COLUMNS = ("title", "url", "text")
_OWN_FOLDERS = ("pages", "history", "counts", "records", ".state")


def export(pipeline: Pipeline, file: Path, counts: str | None, pseudonyms: bool) -> list[str]:
    """Give sentences on what was written. The folder must be locked."""
    exporter = _exporter_for(file, pipeline.context.catalog)
    _check_place(file, pipeline.out.path)
    is_narrowed = bool(pipeline.site.narrowing)
    if exporter.holds == "pages" and (counts or pseudonyms or is_narrowed):
        raise UsageError(f".{exporter.name} holds the pages as they are. Leave out the options that narrow or hide.")
    if counts and (is_narrowed or exporter.holds != "rows"):
        raise UsageError(
            "--counts writes a table of the last count. Narrow `count` instead, and choose .csv or the like."
        )
    contents = _Contents(pipeline, Pseudonyms(pipeline.out.path) if pseudonyms else None)
    if exporter.holds == "pages":
        _write(exporter, contents.of_comments(), file)
        return [f"Wrote {counted(len(pipeline.archive.pages), 'pages')} to {file}."]
    results = contents.results = pipeline.up_to_date()
    if not counts:
        _write(exporter, contents.of_comments(), file)
        narrowed = [pipeline.site.narrowing.sentence(counted(contents.undated, "comments"))] * is_narrowed
        return [f"Wrote {file} from {counted(contents.taken, 'comments')}.", *narrowed]
    with pipeline.pseudonymous(results) if pseudonyms else nullcontext(results) as shown:
        _write(exporter, contents.of_counts(shown, counts), file)
        return [
            f"Wrote {counted(shown.section(counts).rows, 'rows')} to {file}.",
            *filter(None, [results.summary.narrowed]),
        ]


def _exporter_for(file: Path, catalog: Catalog) -> Exporter:
    endings = sorted(catalog.exporters.names(), key=len, reverse=True)
    for ending in (ending for ending in endings if file.name.lower().endswith(f".{ending.lower()}")):
        return catalog.exporters[ending]
    known = [f".{ending}" for ending in endings]
    raise UsageError(f"The ending of '{file.name}' names no format. {suggest('', known)}")


def _check_place(file: Path, out: Path) -> None:
    place, out = file.resolve(), out.resolve()
    if place == out / "manifest.jsonl" or any(place.is_relative_to(out / name) for name in _OWN_FOLDERS):
        raise UsageError(f"{file} is among the files that a run keeps for itself. Choose another place.")
    if file.is_dir():
        raise UsageError(f"{file} is a folder. Name a file.")


def _write(exporter: Exporter, export: Export, file: Path) -> None:
    """The file appears whole or not at all."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with scratch_in(file.parent) as folder:
        draft = Path(folder, file.name)
        if exporter.updates and file.exists():
            shutil.copyfile(file, draft)
        try:
            exporter.write(export, draft)
        except (Failure, OSError):
            raise
        except Exception as error:
            raise Failure(f"{file} could not be written as {exporter.name}: {describe(error)}") from None
        draft.replace(file)


class _Contents:
    results: Results

    def __init__(self, pipeline: Pipeline, labels: Pseudonyms | None) -> None:
        self._pipeline, self._sieve, self.labels = pipeline, Sieve(pipeline.site), labels
        self.taken = self.undated = 0

    def of_comments(self) -> Export:
        hidden = _TELLING_COLUMNS if self.labels else ()
        columns = {name: kind for name, kind in _COMMENT_COLUMNS.items() if name not in hidden}
        cells = attrgetter(*columns)

        def rows() -> Iterator[tuple[Any, ...]]:
            for comment, _ in self._comments():
                yield tuple([None if cell == "" else cell for cell in cells(comment)])

        def replies() -> Iterator[tuple[str, str | None]]:
            return ((comment.author, answered) for comment, answered in self._comments())

        return Export("comments", columns, rows, replies, self._pages)

    def of_counts(self, results: Results, extractor: str) -> Export:
        total = results.section(extractor).total
        columns = {
            "group": str,
            "key": str,
            "count": type(total),
            "share": float,
            "first": str,
            "last": str,
            "url": str,
        }
        more = VALUE_COLUMNS * results.section(extractor).has_values
        columns |= dict.fromkeys(more, float)

        def rows() -> Iterator[tuple[Any, ...]]:
            for row in results.rows(extractor):
                share = row.count / total if total else None
                cells = (
                    row.group or None,
                    row.key,
                    row.count,
                    share,
                    row.first or None,
                    row.last or None,
                    row.url or None,
                )
                yield *cells, *row.figures[: len(more)]

        return Export(extractor, columns, rows, lambda: iter(()), self._pages)

    def _comments(self) -> Iterator[tuple[Comment, str | None]]:
        """Each with the author whom it answers, even where that comment is not among them."""
        self.taken = self.undated = 0
        for _, same in groupby(self.results.all_comments(), attrgetter("thread")):
            thread = list(same)
            authors = {each.id: self.labels.person(each.author) if self.labels else each.author for each in thread}
            for comment in thread:
                is_taken = self._sieve.takes(comment.time, comment.author) if self._sieve.is_needed else True
                self.taken, self.undated = self.taken + bool(is_taken), self.undated + (is_taken is None)
                if is_taken:
                    yield self.labels.comment(comment) if self.labels else comment, authors.get(comment.parent)

    def _pages(self) -> Iterator[Page]:
        archive = self._pipeline.archive
        if not archive.pages:
            remedy = "Crawl the site first" if archive.entries else "Give the same --out and --store as the crawl"
            raise Failure(f"{archive.store.location} holds no pages. {remedy}.")
        return read_pages(archive.store, archive.pages)
