"""A count or a streaming job on EMR: reattach to it, or check, upload and start it."""

import hashlib
import json
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from crawl_and_count import Archive, CountJob, Failure, Store
from crawl_and_count.bundling import Target
from crawl_and_count.registry import Context
from crawl_and_count.streaming import InputFile, JobOutput, StreamJob, find_inputs

from ..options import EmrOptions
from ..submission import count_as_streams
from . import preflight
from .api import Aws
from .lifecycle import EmrJob
from .plan import Plan, checked_options, cpu_of
from .record import JobRecord, submitting

_PARALLEL_UPLOADS = 16

# Gives the jobs to submit and their local input files, and uploads anything else when it is called.
_Prepare = Callable[[Plan], tuple[list[StreamJob], list[InputFile], Callable[[], None]]]


def run_count(job: CountJob, context: Context) -> Iterator[bytes]:
    is_on_s3 = job.store.location.startswith("s3://")
    options = checked_options(context, staging=f"{job.store.location}/emr" if is_on_s3 else None)

    def prepare(plan: Plan) -> tuple[list[StreamJob], list[InputFile], Callable[[], None]]:
        preflight.check_python(plan.options, context.console)
        if not options.skip_sample:
            job.try_sample()
        store = job.store if is_on_s3 else context.catalog.open_store(f"{options.staging}/stores/{job.site.name}")
        target = Target.of(options, python="3.11", cpu=cpu_of(plan.options.instance_type))
        keep, count = count_as_streams(job, context, target, store.location, plan.scratch)
        record.kept = f"{plan.folder}/kept"
        return (
            [replace(keep, output=record.kept), replace(count, inputs=[record.kept], output=f"{plan.folder}/output")],
            find_inputs(keep, context.catalog.open_store),
            lambda: None if is_on_s3 else _copy_pages(job, store, context),
        )

    # The pages are no part of either digest, since the main command refreshes them before it gets here.
    record = JobRecord(
        id=JobRecord.new_id(),
        title=f"count {job.site.name}",
        command=_digest(job.request.out),
        code=_digest(job.site.extract, job.request.settings_version),
        count=job.request,
    )
    if not (finished := _run(record, options, context, prepare)):
        return iter(())
    job.request = finished.record.count or job.request  # a job that was left behind counted the pages of its day
    return finished.collect()


def _digest(*values: object, files: Iterable[str] = ()) -> str:
    digest = hashlib.sha256(ascii(values).encode())
    for path in files:
        with open(path, "rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:24]


def run_stream(job: StreamJob, context: Context) -> None:
    is_on_s3 = job.output.startswith("s3://")
    options = checked_options(context, staging=f"{job.output}.emr" if is_on_s3 else None)

    def prepare(plan: Plan) -> tuple[list[StreamJob], list[InputFile], Callable[[], None]]:
        JobOutput(job.output, context.catalog.open_store).require_absent()
        files = find_inputs(job, context.catalog.open_store)
        preflight.try_mapper(job, files, context, plan.scratch)
        stream = job if is_on_s3 else replace(job, output=f"{plan.folder}/output")
        return [stream], [file for file in files if file.is_local], lambda: None

    record = JobRecord(
        id=JobRecord.new_id(),
        title=f"stream {job.output}",
        command=_digest(job.output),
        code=_digest(job, files=[*job.files.values(), *job.archives.values()]),
        deliver_to="" if is_on_s3 else job.output,
    )
    if finished := _run(record, options, context, prepare):
        list(finished.collect())


def _run(record: JobRecord, options: EmrOptions, context: Context, prepare: _Prepare) -> EmrJob | None:
    """The job once it has succeeded, or None for a dry run."""
    job = None
    try:
        with submitting(record.command):
            job = None if options.dry_run else _left_behind(record, context)
            if not job:
                if not (request := _ready_request(record, options, context, prepare)):
                    return None
                job = EmrJob(record, context)
                job.start(request)
                context.console.say(f"Started {record.id}. Ctrl-C cancels it; if this command dies, run it again.")
        job.wait()
    except KeyboardInterrupt:
        if job:
            job.cancel(even_if_done=False)
        raise
    return job


def _ready_request(
    record: JobRecord, options: EmrOptions, context: Context, prepare: _Prepare
) -> dict[str, Any] | None:
    """Check, announce and upload, and complete the record. A dry run prints the request instead."""
    aws = Aws()
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as scratch:
        plan = Plan(record.id, preflight.check_cluster(aws, options, context), Path(scratch))
        streams, local_inputs, upload_rest = prepare(plan)
        for stream in streams:
            stream.environment.setdefault("AWS_DEFAULT_REGION", aws.region)
        request = plan.request(streams, local_inputs)
        context.console.say(f"{'Would start' if options.dry_run else 'Starting'} {plan.announcement(aws.region)}")
        if options.dry_run:
            context.console.show(json.dumps(request, indent=2))
            return None
        upload_rest()
        _upload(plan, context)
        record.region, record.output, record.log_uri = aws.region, streams[-1].output, plan.options.log_uri
        record.cluster_id, record.owns_cluster = options.cluster_id, not options.cluster_id
        request = plan.request(streams, local_inputs)  # again, so that uploading does not use up the time limit
        record.deadline = time.time() + 3600 * options.max_hours
        first, *later = request["Steps"]
        record.steps = [step["Name"] for step in request["Steps"]]
        if later and options.cluster_id and preflight.runs_steps_together(aws, options.cluster_id):
            request, record.held_back = request | {"Steps": [first]}, request | {"Steps": later}
        return request


def _left_behind(wanted: JobRecord, context: Context) -> EmrJob | None:
    for record in JobRecord.all():
        if record.command == wanted.command and not record.closed and (job := EmrJob(record, context)).was_started():
            if record.code != wanted.code:
                raise Failure(
                    f"The job {record.id} is still open for this output, with other scripts or settings. First run "
                    f"`crawl-and-count jobs collect {record.id}` or `crawl-and-count jobs cancel {record.id}`."
                )
            context.console.say(f"Reattaching to {record.id}, which reads the input as it was when it started.")
            return job
    return None


def _upload(plan: Plan, context: Context) -> None:
    store = context.catalog.open_store(plan.folder)
    _write_all(lambda name: store.write(name, plan.uploads[name]), list(plan.uploads), context)


def _copy_pages(job: CountJob, store: Store, context: Context) -> None:
    """Makes a whole store there, so that the next job uploads only the pages that have changed."""
    copy = Archive(store, job.site)
    known = {entry.guid: entry.digest for entry in copy.entries.values() if entry.file in copy.files}
    changed = [entry.file for entry in job.entries if known.get(entry.guid) != entry.digest]
    _write_all(lambda name: store.write(name, job.store.read(name)), changed, context)
    copy.entries = {entry.guid: entry for entry in job.entries}
    copy.save()


def _write_all(write: Callable[[str], None], names: list[str], context: Context) -> None:
    with ThreadPoolExecutor(_PARALLEL_UPLOADS) as pool:
        for done, _ in enumerate(pool.map(write, names), 1):
            context.console.progress(f"Uploading: {done:,} of {len(names):,} files")
