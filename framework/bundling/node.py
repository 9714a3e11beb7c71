"""What a bundle's `mapper.py` does on a node."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import IO

import msgspec
from msgspec import Struct

from ..archive import Entry
from ..catalog import Catalog, Provider
from ..counting.mapper import map_pages
from ..counting.reading import read_pages
from ..errors import Failure
from ..page import Page
from ..site import Site
from ..sitefiles.choice import choose_extractors
from ..sitefiles.lookup import load_site_code

SITE_CODE = "site_code"
_SECONDS_BETWEEN_HEARTBEATS = 10


class BundledJob(Struct):
    site: Site
    store: str
    plugins: list[str]
    site_code: str | None


def run_bundle(folder: str, records: IO[bytes]) -> None:
    job = msgspec.json.decode(Path(folder, "job.json").read_bytes(), type=BundledJob)
    lines = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a plugin that reads stdin must not swallow pages
    try:
        catalog = Catalog()
        for target in job.plugins:
            catalog.load(Provider(target, target))
        if job.site_code:
            load_site_code(Path(folder, SITE_CODE, job.site_code), catalog)
        extractors = choose_extractors(job.site, catalog)
        pages = _with_heartbeat(read_pages(catalog.open_store(job.store), _entries(lines)))
        with records:
            records.writelines(map_pages(job.site, extractors, pages))
    except Failure as failure:
        sys.exit(f"mapper.py: {failure}")


def _with_heartbeat(pages: Iterator[Page]) -> Iterator[Page]:
    """Hadoop kills a task that is silent for ten minutes."""
    last_beat = -float("inf")
    for number, page in enumerate(pages, 1):
        if monotonic() - last_beat > _SECONDS_BETWEEN_HEARTBEATS:
            last_beat = monotonic()
            print(f"reporter:status:{number} pages read", file=sys.stderr, flush=True)
        yield page


def _entries(lines: IO[bytes]) -> Iterator[Entry]:
    for line in filter(bytes.strip, lines):
        try:
            # NLineInputFormat puts an offset and a tab first.
            yield msgspec.json.decode(line.rpartition(b"\t")[2], type=Entry)
        except msgspec.DecodeError:
            raise Failure(f"The input must be lines from the bundle's input/, not {line[:100]!r}.") from None
