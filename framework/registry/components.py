"""What sources, reports and exporters are."""

from collections.abc import Callable, Coroutine, Iterator
from pathlib import Path
from typing import Any, Literal, Protocol

from msgspec import Struct, field

from ..messages.console import Console
from ..results.comparison import Comparison
from ..results.results import Results
from ..settings.site import Site
from ..storage.archive import Archive
from ..web.page import Page
from .fetching import Client, Platform


class ClientWork(Protocol):
    """This is a coroutine function that does a source's asking."""

    def __call__(self, client: Client, /) -> Coroutine[Any, Any, None]: ...


class Workspace(Struct, frozen=True):
    """A workspace is what a source works with."""

    site: Site
    archive: Archive
    state: Path  # a private folder that lasts from run to run
    console: Console
    paths: list[Path] = field(default_factory=list)  # those given to `import`
    options: Any = None  # an instance of the source's own struct
    platforms: list[Platform] = field(default_factory=list)
    scrapy_settings: dict[str, Any] = field(default_factory=dict)
    runner: Callable[["Workspace", ClientWork], object] | None = None

    def fetch(self, work: ClientWork) -> None:
        """Run an async function that makes requests through the `Client` that it is given."""
        assert self.runner
        self.runner(self, work)


class Source(Struct, frozen=True):
    """A source's `collect` adds pages to the archive, and updates its coverage. `explain` serves `why`.

    `options` is a msgspec struct. Its fields become command-line options, and keys of a site file's `[sources.NAME]`.
    """

    name: str
    collect: Callable[[Workspace], None]
    description: str = ""
    explain: Callable[[Workspace, str], str] | None = None
    options: type[Struct] | None = None
    gives_pages: bool = True


class Report(Struct, frozen=True):
    """A report's `render` writes files into a folder. They reach `OUT/report/` once every report has succeeded."""

    name: str
    render: Callable[[Results, Path], None]
    description: str = ""
    compare: Callable[[Comparison, Path], None] | None = None  # does the same for `compare`


class Export(Struct, frozen=True):
    """An export is what an exporter may write. Each function reads afresh, so nothing need be held in memory."""

    name: str  # `comments`, or an extractor's
    columns: dict[str, type]
    rows: Callable[[], Iterator[tuple[Any, ...]]]  # an unknown value is None
    replies: Callable[[], Iterator[tuple[str, str | None]]]  # each comment's author, and whom it answers
    pages: Callable[[], Iterator[Page]]


class Exporter(Struct, frozen=True):
    """An exporter's name is a file's ending, such as `csv`. Its `write` makes the file.

    `holds` says which of an export's functions it uses. With `updates`, it gets a copy of any file that is there.
    """

    name: str
    write: Callable[[Export, Path], None]
    description: str = ""
    holds: Literal["rows", "replies", "pages"] = "rows"
    updates: bool = False
