"""Groups of options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

import typer


def option(help: str, metavar: str | None = None, *names: str, heading: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False, rich_help_panel=heading)


class Brought(dict[str, Any]):
    """The values of the options that plugins of one kind bring. Those that were not given are left out."""

    kind: ClassVar[str]


class SourceOptions(Brought):
    kind = "source"


SiteArgument = Annotated[str, typer.Argument(metavar="SITE", help="A URL, a site's name, or a site file.")]
Extract = Annotated[list[str] | None, option("What to count. Default: the site's, else comment-authors.", "NAME,...")]
AcceptLosses = Annotated[bool, option("Take held pages out of the counts.", None, "--accept-losses")]
Pseudonymous = Annotated[bool, option("Replace names with labels, for publishing.", None, "--pseudonyms")]
CapturedUntil = Annotated[str | None, option("With --source wayback: take no later capture.", "DATE")]
Open = Annotated[bool, option("Open the report in a browser.", None, "--open")]


@dataclass
class Places:
    out: Annotated[Path | None, option("Where results go. Default: crawls/<site>.", "DIR")] = None
    store: Annotated[str | None, option("Where pages go. Default: under --out.", "s3://BUCKET/PREFIX")] = None


@dataclass
class Narrow:
    since: Annotated[str | None, option("From this year, month or day, such as 2013-05.", "DATE")] = None
    until: Annotated[str | None, option("To the end of this year, month or day.", "DATE")] = None
    author: Annotated[list[str] | None, option("Only what this person wrote. Repeatable.", "NAME")] = None


@dataclass
class Crawling:
    """Named as in a site file."""

    source: Annotated[str | None, option("Where to read the site. Default: crawler.", "crawler|api|wayback")] = None
    delay: Annotated[float | None, option("The gap between requests to a host. Default: 0.25.", "SECONDS")] = None
    concurrency: Annotated[int | None, option("Requests in flight to a host. Default: 4.", "N")] = None
    timeout: Annotated[float | None, option("The time allowed for one request. Default: 60.", "SECONDS")] = None
    max_pages: Annotated[int | None, option("Stop at this many pages.", "N")] = None
    max_depth: Annotated[int | None, option("Go this many links from a seed at most.", "N")] = None
    max_bytes: Annotated[str | None, option("Stop at this much HTML, such as 500MB.", "SIZE")] = None
    max_time: Annotated[str | None, option("Stop after this long, such as 90s, 30m or 8h.", "TIME")] = None
    seeds: Annotated[list[str] | None, option("Start here too. Repeatable.", "URL", "--seed")] = None
    hosts: Annotated[list[str] | None, option("Crawl this host too. Repeatable.", "HOST", "--host")] = None
    filters: Annotated[list[str] | None, option("An HTTrack rule: '-*/tag/*'. Repeatable.", "RULE", "--filter")] = None
    headers: Annotated[list[str] | None, option("Send a header. Repeatable.", "'NAME: VALUE'", "--header")] = None
    cookies: Annotated[str | None, option("A Netscape cookie file.", "FILE")] = None
    auth: Annotated[str | None, option("Basic authentication.", "USER:PASSWORD")] = None
    proxy: Annotated[str | None, option("An HTTP proxy.", "URL")] = None


@dataclass
class Nodes:
    node_python: Annotated[str | None, option("The Python of the cluster's nodes, such as 3.11.", "VERSION")] = None
    node_cpu: Annotated[str | None, option("The CPU of the cluster's Linux nodes.", "x86_64|aarch64")] = None
    pages_per_task: Annotated[int | None, option("Pages to a map task. Default: 2000.", "N")] = None


@dataclass
class Running:
    executor: Annotated[str, option("Where the job runs. Default: local.", "local|hadoop|emr")] = "local"
    dry_run: Annotated[bool, option("Cluster: check, print the request, start nothing.", None, "--dry-run")] = False
    skip_sample: Annotated[bool, option("EMR: do not try the mapper here first.", None, "--skip-sample")] = False
    staging: Annotated[str | None, option("EMR: where to upload the job's files.", "s3://BUCKET/PREFIX")] = None
    cluster_id: Annotated[str | None, option("EMR: use this running cluster.", "ID")] = None
    release: Annotated[str | None, option("EMR: the release. Default: emr-7.13.0.", "LABEL")] = None
    instance_type: Annotated[str | None, option("EMR: the type of each node. Default: m5.xlarge.", "TYPE")] = None
    num_instances: Annotated[int | None, option("EMR: nodes, the primary among them. Default: 3.", "N")] = None
    spot: Annotated[bool, option("EMR: run the worker nodes on spot capacity.", None, "--spot")] = False
    subnet: Annotated[str | None, option("EMR: the subnet.", "ID")] = None
    service_role: Annotated[str | None, option("EMR: default EMR_DefaultRole_V2.", "NAME")] = None
    instance_profile: Annotated[str | None, option("EMR: default EMR_EC2_DefaultRole.", "NAME")] = None
    log_uri: Annotated[str | None, option("EMR: where logs go. Default: under --staging.", "S3_URL")] = None
    bootstrap: Annotated[list[str] | None, option("EMR: run this on each new node. Repeatable.", "SCRIPT")] = None
    max_hours: Annotated[float | None, option("EMR: end the job after this long. Default: 4.", "HOURS")] = None
