"""Runs a job on Hadoop: copies local inputs to its file system, submits, and brings the output back."""

import shlex
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from crawl_and_count import CountJob, Failure
from crawl_and_count.bundling import Target
from crawl_and_count.registry import Context
from crawl_and_count.streaming import JobOutput, StreamJob, find_inputs, stage_files

from .installation import Hadoop
from .options import HadoopOptions
from .submission import count_as_streams, input_layout, streaming_arguments

_SHIPPED_STORE = "store"


def run_count(job: CountJob, context: Context) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as folder:
        scratch = Path(folder)
        hadoop, remote = Hadoop(scratch, context.console), _new_remote_folder()
        store = job.store.location if job.store.remote else _SHIPPED_STORE
        keep, count = count_as_streams(job, context, Target.of(context.options_as(HadoopOptions)), store, scratch)
        if not job.store.remote:  # other nodes cannot see this disk
            keep.archives[_SHIPPED_STORE] = _zipped_pages(job, scratch / "store.zip")
        keep = replace(_staged(keep, context, scratch, remote), output=f"{remote}/output/kept")
        archives = {name: keep.archives[name] for name in count.archives}
        count = replace(count, inputs=[keep.output], output=f"{remote}/output/counted", archives=archives)
        if context.options_as(HadoopOptions).dry_run:
            _show([keep, count], hadoop, context)
            return
        try:
            hadoop.fs("-put", str(scratch / "upload"), remote)
            for each in (keep, count):
                hadoop.stream(streaming_arguments(each))
            hadoop.fs("-get", f"{remote}/output", str(scratch / "output"))
        finally:
            if not (scratch / remote).exists():
                hadoop.fs("-rm", "-r", "-f", "-skipTrash", remote, check=False)
        for name in ("counted", "kept"):
            yield from JobOutput(str(scratch / "output" / name), context.catalog.open_store).lines()


def _new_remote_folder() -> str:
    """Relative, so it lies in the user's home on HDFS, or in our scratch folder where there is no HDFS."""
    return f"crawl-and-count-{uuid.uuid4().hex[:12]}"


def _show(jobs: list[StreamJob], hadoop: Hadoop, context: Context) -> None:
    for job in jobs:
        context.console.show(shlex.join([hadoop.program, "jar", hadoop.jar, *streaming_arguments(job)]))


def _zipped_pages(job: CountJob, path: Path) -> str:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for entry, page in zip(job.entries, job.pages(), strict=True):
            archive.writestr(entry.file, page.body)
    return str(path)


def run_stream(job: StreamJob, context: Context) -> None:
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as folder:
        scratch = Path(folder)
        hadoop = Hadoop(scratch, context.console)
        remote = _new_remote_folder()
        output = None if _only_hadoop_reads(job.output, context) else JobOutput(job.output, context.catalog.open_store)
        if output:
            output.require_absent()
        else:
            _require_absent(job.output, hadoop)
        # Never the user's own path, so that cleaning up can remove nothing of theirs.
        draft = f"{remote}/output" if output else f"{job.output}.{remote}"
        staged = replace(_staged(job, context, scratch, remote), output=draft)
        if context.options_as(HadoopOptions).dry_run:
            _show([staged], hadoop, context)
            return
        try:
            hadoop.fs("-put", str(scratch / "upload"), remote)
            hadoop.stream(streaming_arguments(staged))
            if output:
                with output.writing() as parts:
                    parts.rmdir()
                    hadoop.fs("-get", draft, str(parts))
            else:
                _require_absent(job.output, hadoop)
                hadoop.fs("-mv", draft, job.output)
        finally:
            if not output or not (scratch / remote).exists():
                hadoop.fs("-rm", "-r", "-f", "-skipTrash", draft, remote, check=False)


def _require_absent(location: str, hadoop: Hadoop) -> None:
    if hadoop.fs("-test", "-e", location, check=False):
        raise Failure(f"The output {location} already exists. Remove it, or choose another --output.")


def _only_hadoop_reads(location: str, context: Context) -> bool:
    return "://" in location and location.partition("://")[0] not in context.catalog.stores


def _staged(job: StreamJob, context: Context, scratch: Path, remote: str) -> StreamJob:
    checkable = [location for location in job.inputs if not _only_hadoop_reads(location, context)]
    files = find_inputs(replace(job, inputs=checkable), context.catalog.open_store)
    (scratch / "upload" / "input" / "0").mkdir(parents=True)
    for name, file in input_layout([file for file in files if file.is_local]).items():
        link = scratch / "upload" / "input" / name
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(file.location)
    # Plain Hadoop knows S3 only as s3a.
    elsewhere = [location.replace("s3://", "s3a://", 1) for location in job.inputs if "://" in location]
    return replace(
        job,
        inputs=[f"{remote}/input/*", *elsewhere],
        files={name: path.as_uri() for name, path in stage_files(job.files, scratch / "files").items()},
        archives={name: Path(path).as_uri() for name, path in job.archives.items()},
    )
