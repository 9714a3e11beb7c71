"""The options of the two executors."""

from typing import Annotated

from crawl_and_count.bundling import NodeOptions
from crawl_and_count.registry import described

DEFAULT_ROLE = "EMR_DefaultRole_V2"


class HadoopOptions(NodeOptions, frozen=True, kw_only=True):
    dry_run: Annotated[bool, described("Check, print the request, and start nothing.")] = False


class EmrOptions(HadoopOptions, frozen=True, kw_only=True):
    staging: Annotated[str, described("Where to upload the job's files.", "s3://BUCKET/PREFIX")] = ""
    cluster_id: Annotated[str, described("Use this running cluster.", "ID")] = ""
    release: Annotated[str, described("The release.", "LABEL")] = "emr-7.13.0"
    instance_type: Annotated[str, described("The type of each node.", "TYPE")] = "m5.xlarge"
    num_instances: Annotated[int, described("Nodes, the primary among them.", "N", gt=0, lt=10**6)] = 3
    spot: Annotated[bool, described("Run the worker nodes on spot capacity.")] = False
    subnet: Annotated[str, described("The subnet. Default: one that is tagged for EMR.", "ID")] = ""
    service_role: Annotated[str, described("EMR's own role.", "NAME")] = DEFAULT_ROLE
    instance_profile: Annotated[str, described("The nodes' role.", "NAME")] = "EMR_EC2_DefaultRole"
    log_uri: Annotated[str, described("Where logs go. Default: under --staging.", "S3_URL")] = ""
    bootstrap: Annotated[list[str] | None, described("Run this on each new node. Repeatable.", "SCRIPT")] = None
    max_hours: Annotated[float, described("End the job after this long.", "HOURS", gt=0, lt=10**6)] = 4
    skip_sample: Annotated[bool, described("Do not try the mapper here first.")] = False
