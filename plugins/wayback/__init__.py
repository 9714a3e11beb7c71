"""`--source wayback`: a site's pages from the Wayback Machine, or from any pywb."""

from typing import Annotated

from msgspec import Meta, Struct

from crawl_and_count import Source, Workspace, hookimpl


class WaybackOptions(Struct, frozen=True):
    archive: Annotated[
        str, Meta(description="A pywb collection. Default: the Wayback Machine.", extra={"metavar": "URL"})
    ] = "https://web.archive.org/web/"
    captured_until: Annotated[
        str, Meta(description="Take no later capture. Default: --until.", extra={"metavar": "DATE"})
    ] = ""
    prefer_imported: Annotated[bool, Meta(description="Do not ask the archive if pages were imported.")] = False


def _collect(workspace: Workspace) -> None:
    from .run import rebuild

    rebuild(workspace)


@hookimpl
def register_sources() -> list[Source]:
    return [Source("wayback", _collect, "Rebuilds a site from the Wayback Machine", options=WaybackOptions)]
