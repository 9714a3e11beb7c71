"""Runs a job on Hadoop: copies local inputs to its file system, submits, and brings the output back."""

import shlex
import tempfile
import uuid
import zipfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from crawl_and_count import Context, CountJob, Failure
from crawl_and_count.bundling import Target
from crawl_and_count.streaming import JobOutput, StreamJob, find_inputs, stage_files

from .installation import Hadoop
from .submission import count_as_stream, input_layout, streaming_arguments

_SHIPPED_STORE = "store"


def run_count(job: CountJob, context: Context) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as folder:
        scratch = Path(folder)
        Hadoop(scratch, context.console)  # fails before any packing if there is none
        store = job.store.location if job.store.remote else _SHIPPED_STORE
        stream = count_as_stream(job, context, Target.of(context.cluster), store, scratch)
        if not job.store.remote:  # other nodes cannot see this disk
            stream.archives[_SHIPPED_STORE] = _zipped_pages(job, scratch / "store.zip")
        run_stream(replace(stream, output=str(scratch / "output")), context)
        yield from JobOutput(str(scratch / "output"), context.catalog).lines()


def _zipped_pages(job: CountJob, path: Path) -> str:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for entry, page in zip(job.entries, job.pages(), strict=True):
            archive.writestr(entry.file, page.body)
    return str(path)


def run_stream(job: StreamJob, context: Context) -> None:
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as folder:
        scratch = Path(folder)
        hadoop = Hadoop(scratch, context.console)
        # Relative, so it lies in the user's home on HDFS, or in `scratch` where there is no HDFS.
        remote = f"crawl-and-count-{uuid.uuid4().hex[:12]}"
        output = None if _only_hadoop_reads(job.output, context) else JobOutput(job.output, context.catalog)
        if output:
            output.require_absent()
        else:
            _require_absent(job.output, hadoop)
        # Never the user's own path, so that cleaning up can remove nothing of theirs.
        draft = f"{remote}/output" if output else f"{job.output}.{remote}"
        arguments = streaming_arguments(replace(_staged(job, context, scratch, remote), output=draft))
        if context.cluster.dry_run:
            context.console.show(shlex.join([hadoop.program, "jar", hadoop.jar, *arguments]))
            return
        try:
            hadoop.fs("-put", str(scratch / "upload"), remote)
            hadoop.stream(arguments)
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
    files = find_inputs(replace(job, inputs=checkable), context.catalog)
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
