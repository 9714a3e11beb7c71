"""`--source api`: comments from a platform's own API. Each platform is one small reader."""

from typing import Annotated

from msgspec import Struct

from crawl_and_count import Platform, Source, Workspace, hookimpl
from crawl_and_count.registry import described

from . import blogger, discourse, disqus, wordpress, wordpress_com


class ApiOptions(Struct, frozen=True):
    platform: Annotated[str, described("Read this one, where a site has two.", "NAME")] = ""
    api_key: Annotated[str, described("Your public key for Disqus. Default: $DISQUS_API_KEY.", "KEY")] = ""
    api_origin: Annotated[str, described("Ask this server in place of a hosted platform's own.", "URL")] = ""


def _collect(workspace: Workspace) -> None:
    from .run import read_api

    read_api(workspace)


@hookimpl
def register_sources() -> list[Source]:
    return [Source("api", _collect, "Reads the comments from the platform's API", None, ApiOptions, gives_pages=False)]


@hookimpl
def register_platforms() -> list[Platform]:
    return [reader.PLATFORM for reader in (wordpress, wordpress_com, discourse, blogger, disqus)]
