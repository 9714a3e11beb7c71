"""`--source wayback`: a site's pages from the Wayback Machine, or from any pywb."""

from typing import Annotated

from msgspec import Struct

from crawl_and_count import Source, Workspace, hookimpl
from crawl_and_count.registry import described


class WaybackOptions(Struct, frozen=True):
    archive: Annotated[str, described("The archive, or a pywb collection.", "URL")] = "https://web.archive.org/web/"
    captured_until: Annotated[str, described("Take no later capture. Default: --until.", "DATE")] = ""
    prefer_imported: Annotated[bool, described("Do not ask the archive if pages were imported.")] = False


def _collect(workspace: Workspace) -> None:
    from .run import rebuild

    rebuild(workspace)


@hookimpl
def register_sources() -> list[Source]:
    return [Source("wayback", _collect, "Rebuilds a site from the Wayback Machine", options=WaybackOptions)]
