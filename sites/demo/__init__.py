"""A blog that is made up and served on loopback, and then really crawled."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from msgspec.structs import replace

from crawl_and_count import Site, hookimpl

ADDRESS = "http://demo.localhost/"


@hookimpl
def register_sites() -> list[Site]:
    about = "A made-up blog, served on this machine"
    return [Site(name="demo", title="The Slow Oven, a demo blog", description=about, seeds=[ADDRESS], delay=0)]


@hookimpl
def prepare_crawl(site: Site) -> AbstractContextManager[Site] | None:
    return _served(site) if any(seed.startswith(ADDRESS) for seed in site.seeds) else None


@contextmanager
def _served(site: Site) -> Iterator[Site]:
    from .server import serve

    # The server acts as a proxy, so pages keep their URLs whichever port is free.
    with serve() as port:
        yield replace(site, proxy=f"http://127.0.0.1:{port}")
