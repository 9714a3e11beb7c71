"""Executors that hand the job to a cluster."""

from __future__ import annotations

from collections.abc import Iterable

from crawl_and_count import CountJob, Executor, hookimpl
from crawl_and_count.registry import Context, JobStatus
from crawl_and_count.streaming import StreamJob

from .options import EmrOptions, HadoopOptions


class HadoopExecutor:
    name = "hadoop"
    description = "The Hadoop installation that HADOOP_HOME or the PATH leads to"
    options = HadoopOptions

    def count(self, job: CountJob, context: Context) -> Iterable[bytes]:
        from .hadoop import run_count

        return run_count(job, context)

    def stream(self, job: StreamJob, context: Context) -> None:
        from .hadoop import run_stream

        run_stream(job, context)


class EmrExecutor:
    name = "emr"
    description = "Amazon EMR, on a new cluster or one that is running"
    options = EmrOptions

    def count(self, job: CountJob, context: Context) -> Iterable[bytes]:
        from .emr.run import run_count

        return run_count(job, context)

    def stream(self, job: StreamJob, context: Context) -> None:
        from .emr.run import run_stream

        run_stream(job, context)

    def jobs(self, context: Context) -> list[JobStatus]:
        from .emr.lifecycle import EmrJob

        return [job.status() for job in EmrJob.recent(context)]

    def watch(self, job_id: str, context: Context) -> JobStatus:
        from .emr.lifecycle import EmrJob

        job = EmrJob.named(job_id, context)
        job.wait()
        return job.status()

    def cancel(self, job_id: str, context: Context) -> None:
        from .emr.lifecycle import EmrJob

        EmrJob.named(job_id, context).cancel(even_if_done=True)

    def collect(self, job_id: str, context: Context) -> Iterable[bytes]:
        from .emr.lifecycle import EmrJob

        return EmrJob.named(job_id, context).collect()


@hookimpl
def register_executors() -> list[Executor]:
    return [HadoopExecutor(), EmrExecutor()]
