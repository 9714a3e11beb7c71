"""`import`: saved pages, mirrors, web archives, and the exports of platforms."""

from crawl_and_count import Source, Workspace, hookimpl


def _collect(workspace: Workspace) -> None:
    from .run import import_paths

    import_paths(workspace)


@hookimpl
def register_sources() -> list[Source]:
    return [Source("import", _collect, "Takes saved pages, mirrors, web archives and exports")]
