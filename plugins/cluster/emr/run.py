"""A count or a streaming job on EMR: reattach to it, or check, upload and start it."""

import hashlib
import json
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
from msgspec.structs import replace

from crawl_and_count import Archive, ClusterOptions, Context, CountJob, Store
from crawl_and_count.bundling import Target
from crawl_and_count.streaming import InputFile, JobOutput, StreamJob, find_inputs

from ..submission import count_as_stream
from . import preflight
from .api import Aws
from .job import EmrJob
from .plan import Plan, cpu_of, with_defaults
from .record import JobRecord, submitting

_PARALLEL_UPLOADS = 16

# Gives the job to submit and its local input files, and uploads anything else when it is called.
_Prepare = Callable[[Plan], tuple[StreamJob, list[InputFile], Callable[[], None]]]


def run_count(job: CountJob, context: Context) -> Iterator[bytes]:
    is_on_s3 = job.store.location.startswith("s3://")
    options = with_defaults(context.cluster, staging=f"{job.store.location}/emr" if is_on_s3 else None)

    def prepare(plan: Plan) -> tuple[StreamJob, list[InputFile], Callable[[], None]]:
        preflight.check_python(plan.options)
        if not options.skip_sample:
            job.try_sample()
        store = job.store if is_on_s3 else context.catalog.open_store(f"{options.staging}/stores/{job.site.name}")
        target = Target.of(options, python="3.11", cpu=cpu_of(plan.options.instance_type or ""))
        stream = count_as_stream(job, context, target, store.location, plan.scratch)
        stream = replace(stream, output=f"{plan.folder}/output")
        return (
            stream,
            find_inputs(stream, context.catalog),
            lambda: None if is_on_s3 else _copy_pages(job, store, context),
        )

    # Not the fetch times, since the main command refreshes the crawl before it gets here.
    pages = sorted((entry.guid, entry.digest) for entry in job.entries)
    identity = (job.ticket["out"], job.ticket["extract"], job.site.for_counting(), pages)
    yield from _run(f"count {job.site.name}", identity, options, context, prepare, ticket=job.ticket)


def run_stream(job: StreamJob, context: Context) -> None:
    is_on_s3 = job.output.startswith("s3://")
    options = with_defaults(context.cluster, staging=f"{job.output}.emr" if is_on_s3 else None)

    def prepare(plan: Plan) -> tuple[StreamJob, list[InputFile], Callable[[], None]]:
        JobOutput(job.output, context.catalog).require_absent()
        files = find_inputs(job, context.catalog)
        preflight.try_mapper(job, files, context, plan.scratch)
        stream = job if is_on_s3 else replace(job, output=f"{plan.folder}/output")
        return stream, [file for file in files if file.is_local], lambda: None

    list(_run(f"stream {job.output}", job, options, context, prepare, deliver_to="" if is_on_s3 else job.output))


def _run(
    title: str,
    identity: object,
    options: ClusterOptions,
    context: Context,
    prepare: _Prepare,
    ticket: dict[str, str] | None = None,
    deliver_to: str = "",
) -> Iterator[bytes]:
    aws, console = Aws(), context.console
    fingerprint = hashlib.sha256(msgspec.json.encode(identity)).hexdigest()[:24]
    job = None
    try:
        with submitting(fingerprint):
            if not options.dry_run and (job := _left_behind(fingerprint, context)):
                console.say(f"Reattaching to {job.record.id}, which an earlier command started.")
            else:
                with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as scratch:
                    plan = Plan(JobRecord.new_id(), preflight.check_cluster(aws, options, context), Path(scratch))
                    stream, local_inputs, upload_rest = prepare(plan)
                    stream.environment.setdefault("AWS_DEFAULT_REGION", aws.region)
                    request = plan.request(stream, local_inputs)
                    console.say(f"{'Would start' if options.dry_run else 'Starting'} {plan.announcement(aws.region)}")
                    if options.dry_run:
                        return console.show(json.dumps(request, indent=2))
                    upload_rest()
                    _upload(plan, context)
                record = JobRecord(
                    id=plan.name,
                    title=title,
                    fingerprint=fingerprint,
                    region=aws.region,
                    output=stream.output,
                    deliver_to=deliver_to,
                    ticket=ticket or {},
                    owns_cluster=not options.cluster_id,
                    cluster_id=options.cluster_id or "",
                    log_uri=plan.options.log_uri or "",
                )
                job = EmrJob(record, context)
                job.start(request)
                console.say(f"Started {record.id}. Ctrl-C cancels it. If this command dies, run it again to reattach.")
        job.wait()
    except KeyboardInterrupt:
        if job:
            job.cancel()
        raise
    yield from job.collect()


def _left_behind(fingerprint: str, context: Context) -> EmrJob | None:
    open_records = (record for record in JobRecord.all() if record.fingerprint == fingerprint and not record.closed)
    return next((job for record in open_records if (job := EmrJob(record, context)).was_started()), None)


def _upload(plan: Plan, context: Context) -> None:
    store = context.catalog.open_store(plan.folder)
    _write_all(lambda name: store.write(name, plan.uploads[name]), list(plan.uploads), context)


def _copy_pages(job: CountJob, store: Store, context: Context) -> None:
    """Makes a whole store there, so that the next job uploads only the pages that have changed."""
    copy, present = Archive(store, job.site), dict(store.list("pages/"))
    known = {entry.guid: entry.digest for entry in copy.entries.values() if entry.file in present}
    changed = [entry.file for entry in job.entries if known.get(entry.guid) != entry.digest]
    _write_all(lambda name: store.write(name, job.store.read(name)), changed, context)
    copy.entries = {entry.guid: entry for entry in job.entries}
    copy.save()


def _write_all(write: Callable[[str], None], names: list[str], context: Context) -> None:
    with ThreadPoolExecutor(_PARALLEL_UPLOADS) as pool:
        for done, _ in enumerate(pool.map(write, names), 1):
            context.console.progress(f"Uploading: {done:,} of {len(names):,} files")
