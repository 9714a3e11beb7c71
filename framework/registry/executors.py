"""What an executor is, and what it works with."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar, runtime_checkable

from msgspec import Struct, field

from ..counting.count_job import CountJob, CountRequest
from ..messages.console import Console
from ..streaming.stream_job import StreamJob
from .catalog import Catalog

Options = TypeVar("Options", bound=Struct)


class Context(Struct, frozen=True):
    """The context is what an executor works with."""

    catalog: Catalog
    console: Console
    options: dict[str, Any] = field(default_factory=dict)  # those that were given for the executor

    def options_as(self, kind: type[Options]) -> Options:
        """Give the executor's options as an instance of its struct."""
        return kind(**{name: value for name, value in self.options.items() if name in kind.__struct_fields__})

    def executor(self, name: str) -> "Executor":
        executor: Executor = self.catalog.executors[name]
        return executor


class Executor(Protocol):
    """An executor runs jobs. It may have `options`: a msgspec struct whose fields become command-line options."""

    name: str
    description: str

    def count(self, job: CountJob, context: Context) -> Iterable[bytes]:
        """Run both passes, and give the second's output and then the first's, as lines without their ends.

        Each reducer's lines stay in their order. An executor that gives only the first's leaves the second to us.
        """

    def stream(self, job: StreamJob, context: Context) -> None:
        """Run the job and write its output."""


class JobStatus(Struct, frozen=True):
    """A status is what `jobs` shows of one job."""

    id: str
    title: str
    submitted: str
    state: str
    count: CountRequest | None  # None for a `stream` job


@runtime_checkable
class JobControl(Protocol):
    """This is what `jobs` needs of an executor whose jobs outlive the command that started them."""

    def jobs(self, context: Context) -> list[JobStatus]: ...

    def watch(self, job_id: str, context: Context) -> JobStatus:
        """Wait for the job to succeed, or raise its failure."""

    def cancel(self, job_id: str, context: Context) -> None: ...

    def collect(self, job_id: str, context: Context) -> Iterable[bytes]:
        """Give a finished count's output lines, or deliver a finished `stream` job's output."""
