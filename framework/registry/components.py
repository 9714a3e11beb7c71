"""What sources and reports are."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, field

from ..messages.console import Console
from ..results.results import Results
from ..settings.site import Site
from ..storage.archive import Archive


class Workspace(Struct, frozen=True):
    """A workspace is what a source works with."""

    site: Site
    archive: Archive
    state: Path  # a private folder that lasts from run to run
    console: Console
    paths: list[Path] = field(default_factory=list)  # those given to `import`


class Source(Struct, frozen=True):
    """A source's `collect` adds pages to the archive, and updates its coverage. `explain` serves `why`."""

    name: str
    collect: Callable[[Workspace], None]
    description: str = ""
    explain: Callable[[Workspace, str], str] | None = None


class Report(Struct, frozen=True):
    """A report's `render` writes files into a folder. They reach `OUT/report/` once every report has succeeded."""

    name: str
    render: Callable[[Results, Path], None]
    description: str = ""
