"""What an executor is, and what it works with."""

from collections.abc import Iterable
from typing import Protocol, runtime_checkable

from msgspec import Struct, field

from ..counting.count_job import CountJob, CountRequest
from ..messages.console import Console
from ..streaming.stream_job import StreamJob
from .catalog import Catalog


class ClusterOptions(Struct, frozen=True, kw_only=True):
    """These are the command line's options for a cluster. None leaves the choice to the executor."""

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


class Context(Struct, frozen=True):
    """The context is what an executor works with."""

    catalog: Catalog
    console: Console
    cluster: ClusterOptions = field(default_factory=ClusterOptions)

    def executor(self, name: str) -> "Executor":
        executor: Executor = self.catalog.executors[name]
        return executor


class Executor(Protocol):
    """An executor runs jobs. One that takes `ClusterOptions` lists their names in an attribute `options`."""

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
