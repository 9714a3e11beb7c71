"""Checks that take seconds here, for mistakes that would take minutes and money on a cluster."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from crawl_and_count import Console, Failure, UsageError
from crawl_and_count.messages import suggest
from crawl_and_count.registry import Context
from crawl_and_count.streaming import HADOOP_PROPERTY, InputFile, Split, StreamJob, read_split

from ..options import EmrOptions
from .api import Aws, AwsError, calling
from .network import usable_subnet

_ALIVE = ("STARTING", "BOOTSTRAPPING", "RUNNING", "WAITING")
# By their release notes, these releases and those between them have /usr/bin/python3.11.
_FIRST_WITH_PYTHON, _LAST_CHECKED = (7, 1), (7, 13)
_SAMPLE_LINES = 1000
_ROLE_ADVICE = "does not exist. Create it as docs/clusters.md shows, or name another with"


def check_cluster(aws: Aws, options: EmrOptions, context: Context) -> EmrOptions:
    """Give the options with a subnet, or with the release, instance type and logs of a running cluster."""
    for location in (options.staging, options.log_uri):
        context.catalog.open_store(location or "").check()
    for script in options.bootstrap or ():
        folder, _, name = script.rpartition("/")
        if script.startswith("s3://") and name not in dict(context.catalog.open_store(folder).list(name)):
            raise UsageError(f"--bootstrap: there is no file at {script}.")
    if options.cluster_id:
        return _running_cluster(aws, options, context.console)
    console, release = context.console, options.release
    with _check(
        "the release", console, "InvalidRequestException", f"--release: EMR has no '{release}' in {aws.region}."
    ):
        aws.emr.describe_release_label(ReleaseLabel=release)
    with _check("the instance type", console):
        if (types := _instance_types(aws, release)) and options.instance_type not in types:
            nearest = suggest(options.instance_type, types)[:200]
            raise UsageError(f"--instance-type: {release} has no '{options.instance_type}' in {aws.region}. {nearest}")
    role, profile = options.service_role, options.instance_profile
    with _check("the service role", console, "NoSuchEntity", f"The role '{role}' {_ROLE_ADVICE} --service-role."):
        aws.iam.get_role(RoleName=role.rpartition("/")[2])
    missing = f"The instance profile '{profile}' {_ROLE_ADVICE} --instance-profile."
    with _check("the instance profile", console, "NoSuchEntity", missing):
        aws.iam.get_instance_profile(InstanceProfileName=profile.rpartition("/")[2])
    return replace(options, subnet=usable_subnet(aws, options, console))


@contextmanager
def _check(what: str, console: Console, code: str | None = None, problem: str = "") -> Iterator[None]:
    """A check that the user may not make is no reason to stop."""
    try:
        with calling(f"check {what}"):
            yield
    except AwsError as error:
        if error.code == code or (code and error.code == "ValidationException"):
            raise UsageError(problem) from None
        if not error.code:  # AWS is out of reach
            raise
        console.say(f"Going on without checking {what} ({error.code}).")


def _instance_types(aws: Aws, release: str) -> set[str]:
    page = aws.emr.list_supported_instance_types(ReleaseLabel=release)
    types = list(page["SupportedInstanceTypes"])
    while marker := page.get("Marker"):
        page = aws.emr.list_supported_instance_types(ReleaseLabel=release, Marker=marker)
        types += page["SupportedInstanceTypes"]
    return {offer["Type"] for offer in types}


def _running_cluster(aws: Aws, options: EmrOptions, console: Console) -> EmrOptions:
    cluster_id, instance_type = options.cluster_id, ""
    with calling(f"find the cluster {cluster_id} in {aws.region}"):
        cluster = aws.emr.describe_cluster(ClusterId=cluster_id)["Cluster"]
    if (state := cluster["Status"]["State"]) not in _ALIVE:
        raise Failure(f"The cluster {cluster_id} is {state}. Leave --cluster-id out to start a new one.")
    with _check("the cluster's CPUs", console):
        if cluster.get("InstanceCollectionType") == "INSTANCE_FLEET":
            fleets = aws.emr.list_instance_fleets(ClusterId=cluster_id)["InstanceFleets"]
            fleet = max(fleets, key=lambda fleet: fleet["InstanceFleetType"] == "CORE")
            instance_type = fleet["InstanceTypeSpecifications"][0]["InstanceType"]
        else:
            groups = aws.emr.list_instance_groups(ClusterId=cluster_id)["InstanceGroups"]
            instance_type = max(groups, key=lambda group: group["InstanceGroupType"] == "CORE")["InstanceType"]
    logs = re.sub("^s3[an]", "s3", cluster.get("LogUri", ""))
    return replace(options, release=cluster.get("ReleaseLabel", ""), instance_type=instance_type, log_uri=logs)


def runs_steps_together(aws: Aws, cluster_id: str) -> bool:
    with calling(f"find the cluster {cluster_id} in {aws.region}"):
        return aws.emr.describe_cluster(ClusterId=cluster_id)["Cluster"].get("StepConcurrencyLevel", 1) > 1


def check_python(options: EmrOptions, console: Console) -> None:
    version = tuple(map(int, re.findall(r"\d+", options.release)))
    if version < _FIRST_WITH_PYTHON and not options.node_python:
        raise UsageError(
            f"A count needs Python 3.11, which EMR has from emr-7.1.0 on, and this is {options.release}. "
            "Use a later release, or name the Python that you installed with --node-python."
        )
    if version[:2] > _LAST_CHECKED and not options.node_python:
        console.say(
            f"{options.release} is newer than the releases known to have Python 3.11. If it has not, the job says so."
        )
    if not options.instance_type and not options.node_cpu:
        raise UsageError("The CPU of this cluster's nodes is not known. Add --node-cpu x86_64 or aarch64.")


def try_mapper(job: StreamJob, files: list[InputFile], context: Context, scratch: Path) -> None:
    """Run the mapper here on the first lines of the input, and check its records if `aggregate` takes them."""
    program = _interpreter(job)
    if not files or job.input_format or context.options.get("skip_sample") or (program and not shutil.which(program)):
        context.console.say(f"The mapper is not tried on a sample here ({program or job.mapper[0]}).")
        return
    first = max(files[:100], key=lambda file: file.size > 0)
    block = next(read_split(Split(first, 0, first.size), context.catalog.open_store(first.root)), b"")
    sample = scratch / "sample" / re.sub(r"(?i)\.(gz|bz2)$", "", Path(first.name).name)
    sample.parent.mkdir()
    sample.write_bytes(b"".join(block.splitlines(keepends=True)[:_SAMPLE_LINES]))
    trial = StreamJob(
        inputs=[str(sample)],
        output=str(scratch / "sample-output"),
        mapper=job.mapper,
        aggregate=job.aggregate,
        reducers=int(job.aggregate and job.reducers > 0),
        properties={
            name: value
            for name, value in job.properties.items()
            if re.fullmatch(r"stream\.(num\.)?map\.output\.(key\.fields|field\.separator)", name)
            or not HADOOP_PROPERTY.match(name)
        },
        environment=job.environment,
        files=job.files,
        archives=job.archives,
    )
    try:
        context.executor("local").stream(trial, context)
    except Failure as failure:
        raise Failure(
            f"The mapper failed on the first lines of {first.location}, so nothing was started. If it can only "
            f"run on the cluster, add --skip-sample.\n{str(failure).replace(f'On the input {sample}: ', '')}"
        ) from None


def _interpreter(job: StreamJob) -> str:
    if not (script := job.files.get(job.mapper[0].removeprefix("./"))):
        return job.mapper[0]
    with open(script, "rb") as file:
        shebang = re.search(rb"#!\s*(?:\S*/env\s+(?:-\S+\s+)*)?(\S+)", file.readline(500))
    return shebang[1].decode(errors="replace") if shebang else ""
