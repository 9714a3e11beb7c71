"""The local executor: the job on every core of this machine."""

from collections.abc import Iterable

from crawl_and_count import CountJob, Executor, hookimpl
from crawl_and_count.registry import Context
from crawl_and_count.streaming import StreamJob


class LocalExecutor:
    name = "local"
    description = "Every core of this machine"

    def count(self, job: CountJob, context: Context) -> Iterable[bytes]:
        from .count import run_count

        return run_count(job, context.console)

    def stream(self, job: StreamJob, context: Context) -> None:
        from .stream import run_stream

        run_stream(job, context)


@hookimpl
def register_executors() -> list[Executor]:
    return [LocalExecutor()]
