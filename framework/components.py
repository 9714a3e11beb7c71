"""The shapes of the things that plugins register."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Protocol, runtime_checkable

from msgspec import Struct, field

if TYPE_CHECKING:
    from .archive import Archive
    from .catalog import Context
    from .counting.job import CountJob
    from .counting.results import Results
    from .site import Site
    from .streaming import StreamJob


class Console(Protocol):
    def say(self, text: str) -> None:
        """Tell the user something that should stay on the screen."""

    def progress(self, text: str) -> None:
        """Replace the line of progress. It is cheap, so call it freely."""

    def show(self, text: str) -> None:
        """Print a result on standard output."""


class Store(Protocol):
    """Files by `/`-separated name. Safe across threads and `fork`. Every fault is a `Failure`."""

    location: str  # what `Catalog.open_store` opens it by
    remote: bool  # whether requests are slow enough to overlap

    def check(self) -> None:
        """Fail now if the store cannot be reached."""

    def read(self, name: str) -> bytes:
        """Raises `NotFound` if there is no such file."""

    def open(self, name: str) -> IO[bytes]: ...

    def write(self, name: str, data: bytes | Path) -> None:
        """The file appears whole or not at all."""

    def delete(self, name: str) -> None: ...

    def list(self, prefix: str) -> Iterator[tuple[str, int]]:
        """The name and size of each file whose name starts with `prefix`."""


class StoreKind(Struct, frozen=True):
    name: str  # the URL scheme
    open: Callable[[str], Store]
    description: str = ""
    needs: tuple[str, ...] = ()  # distributions that a bundle must carry, beyond those its plugin's package requires


class Workspace(Struct, frozen=True):
    """What a source works with."""

    site: Site
    archive: Archive
    state: Path  # a private folder that lasts from run to run
    console: Console
    paths: list[Path] = field(default_factory=list)  # those given to `import`


class Source(Struct, frozen=True):
    """`collect` writes pages, and updates the archive's entries and coverage. `explain` serves `why`."""

    name: str
    collect: Callable[[Workspace], None]
    description: str = ""
    explain: Callable[[Workspace, str], str] | None = None


class Report(Struct, frozen=True):
    """`render` writes files into a folder. They reach `OUT/report/` once every report has succeeded."""

    name: str
    render: Callable[[Results, Path], None]
    description: str = ""


class ClusterOptions(Struct, frozen=True, kw_only=True):
    """The command line's options for a cluster. None leaves the choice to the executor."""

    node_python: str | None = None
    node_cpu: str | None = None
    pages_per_task: int | None = None
    dry_run: bool = False
    skip_sample: bool = False
    staging: str | None = None
    cluster_id: str | None = None
    release: str | None = None
    instance_type: str | None = None
    num_instances: int | None = None
    spot: bool = False
    subnet: str | None = None
    service_role: str | None = None
    instance_profile: str | None = None
    log_uri: str | None = None
    bootstrap: list[str] | None = None
    max_hours: float | None = None


class Executor(Protocol):
    """One that takes `ClusterOptions` lists their names in an attribute `options`."""

    name: str
    description: str

    def count(self, job: CountJob, context: Context) -> Iterable[bytes]:
        """Run the mapper and `aggregate`, and give the output's lines in any order, without line ends."""

    def stream(self, job: StreamJob, context: Context) -> None:
        """Run the job and write its output."""


class JobStatus(Struct, frozen=True):
    id: str
    title: str
    submitted: str
    state: str
    ticket: dict[str, str]  # of a count; empty for a `stream` job


@runtime_checkable
class JobControl(Protocol):
    """What `jobs` needs of an executor whose jobs outlive the command that started them."""

    def jobs(self, context: Context) -> list[JobStatus]: ...

    def watch(self, job_id: str, context: Context) -> JobStatus:
        """Wait for the job to succeed, or raise its failure."""

    def cancel(self, job_id: str, context: Context) -> None: ...

    def collect(self, job_id: str, context: Context) -> Iterable[bytes]:
        """Give a finished count's output lines, or deliver a finished `stream` job's output."""
