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
from ..counting.mapper import read_pages, run_mapper
from ..errors import Failure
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
    last_beat = -float("inf")

    def heartbeat(pages: int) -> None:
        nonlocal last_beat
        if monotonic() - last_beat > _SECONDS_BETWEEN_HEARTBEATS:
            last_beat = monotonic()
            print(f"reporter:status:{pages} pages read", file=sys.stderr, flush=True)

    try:
        catalog = Catalog()
        for target in job.plugins:
            catalog.load(Provider(target, target))
        if job.site_code:
            load_site_code(Path(folder, SITE_CODE, job.site_code), catalog)
        extractors = choose_extractors(job.site, catalog)
        with records:
            run_mapper(
                job.site, extractors, read_pages(catalog.open_store(job.store), _entries(lines)), records, heartbeat
            )
    except Failure as failure:
        sys.exit(f"mapper.py: {failure}")


def _entries(lines: IO[bytes]) -> Iterator[Entry]:
    for line in filter(bytes.strip, lines):
        try:
            # NLineInputFormat puts an offset and a tab first.
            yield msgspec.json.decode(line.rpartition(b"\t")[2], type=Entry)
        except msgspec.DecodeError:
            raise Failure(f"The input must be lines from the bundle's input/, not {line[:100]!r}.") from None
