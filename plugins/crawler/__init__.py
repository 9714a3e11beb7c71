"""The crawler: Scrapy fetches, and the modules here decide what, when and how often."""

from crawl_and_count import Source, Workspace, hookimpl
from crawl_and_count.registry import ClientWork


def _collect(workspace: Workspace) -> None:
    if workspace.site.spider:
        from .spider import run_spider

        return run_spider(workspace)
    from .crawl import crawl

    return crawl(workspace)


def _explain(workspace: Workspace, url: str) -> str:
    from .explain import explain

    return explain(workspace, url)


@hookimpl
def register_sources() -> list[Source]:
    return [Source("crawler", _collect, "Crawls from the site's seeds, with Scrapy", _explain)]


@hookimpl(trylast=True)
def run_client(workspace: Workspace, work: ClientWork) -> bool:
    from . import client

    client.run_client(workspace, work)
    return True
