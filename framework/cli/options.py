"""Groups of options that several commands share."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer


def option(help: str, metavar: str | None = None, *names: str, heading: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False, rich_help_panel=heading)


class Brought(dict[str, Any]):
    """The values of the options that plugins bring. Those that were not given are left out."""


class SourceOptions(Brought):
    pass


class ExecutorOptions(Brought):
    pass


class BundleOptions(Brought):
    pass


SiteArgument = Annotated[str, typer.Argument(metavar="SITE", help="A URL, a site's name, or a site file.")]
Extract = Annotated[list[str] | None, option("What to count. Default: the site's, else comment-authors.", "NAME,...")]
AcceptLosses = Annotated[bool, option("Give up held pages and failed imports.", None, "--accept-losses")]
Pseudonymous = Annotated[bool, option("Replace names with labels, for publishing.", None, "--pseudonyms")]
CapturedUntil = Annotated[str | None, option("With --source wayback: take no later capture.", "DATE")]
ExecutorName = Annotated[str, option("Where the job runs. Default: local.", "local|hadoop|emr", "--executor")]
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


_crawling = partial(option, heading="Crawling")
_members = partial(option, heading="Members' sites")


@dataclass
class Crawling:
    """Named as in a site file."""

    source: Annotated[str | None, option("Where to read the site. Default: crawler.", "crawler|api|wayback")] = None
    max_pages: Annotated[int | None, option("Stop at this many pages.", "N")] = None
    delay: Annotated[float | None, _crawling("The gap between requests to a host. Default: 0.25.", "SECONDS")] = None
    concurrency: Annotated[int | None, _crawling("Requests in flight to a host. Default: 4.", "N")] = None
    timeout: Annotated[float | None, _crawling("The time allowed for one request. Default: 60.", "SECONDS")] = None
    max_depth: Annotated[int | None, _crawling("Go this many links from a seed at most.", "N")] = None
    max_bytes: Annotated[str | None, _crawling("Stop at this much HTML, such as 500MB.", "SIZE")] = None
    max_time: Annotated[str | None, _crawling("Stop after this long, such as 90s, 30m or 8h.", "TIME")] = None
    seeds: Annotated[list[str] | None, _crawling("Start here too. Repeatable.", "URL", "--seed")] = None
    hosts: Annotated[list[str] | None, _crawling("Crawl this host too. Repeatable.", "HOST", "--host")] = None
    filters: Annotated[list[str] | None, _crawling("Such as '-*/tag/*'. Repeatable.", "RULE", "--filter")] = None
    proxy: Annotated[str | None, _crawling("An HTTP proxy.", "URL")] = None
    headers: Annotated[list[str] | None, _members("Send a header. Repeatable.", "'NAME: VALUE'", "--header")] = None
    cookies: Annotated[str | None, _members("A Netscape cookie file.", "FILE")] = None
    auth: Annotated[str | None, _members("Basic authentication.", "USER:PASSWORD")] = None
