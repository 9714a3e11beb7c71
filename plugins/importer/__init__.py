"""`import`: mirror folders, HTML files and WARC files."""

from crawl_and_count import Source, Workspace, hookimpl


def _collect(workspace: Workspace) -> None:
    from .run import import_paths

    import_paths(workspace)


@hookimpl
def register_sources() -> list[Source]:
    return [Source("import", _collect, "Takes HTTrack and wget folders, HTML files and WARC files")]
