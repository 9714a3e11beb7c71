"""What a bundle's `mapper.py` does on a node."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from time import monotonic
from typing import IO

import msgspec
from msgspec import Struct

from ..counting.count_job import with_comments
from ..counting.count_pass import map_records
from ..counting.keep_pass import map_pages
from ..messages.errors import Failure
from ..registry.catalog import Catalog
from ..registry.choice import choose_extractors
from ..registry.lookup import load_site_code
from ..registry.offers import Provider
from ..settings.site import Site
from ..storage.manifest import Entry
from ..storage.reading import read_pages

SITE_CODE = "site_code"
_SECONDS_BETWEEN_HEARTBEATS = 10


class BundledJob(Struct):
    site: Site
    store: str
    plugins: list[str]
    site_code: str | None


def run_bundle(folder: str, arguments: list[str], output: IO[bytes]) -> None:
    if arguments not in ([], ["keep"], ["count"]):
        sys.exit("Usage: mapper.py [keep|count]")
    job = msgspec.convert(json.loads(Path(folder, "job.json").read_bytes()), BundledJob)
    given = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # a plugin that reads stdin must not swallow the input
    lines = _with_heartbeat(line.rstrip(b"\r\n") for line in given if not line.isspace())
    try:
        catalog = Catalog()
        for target in job.plugins:
            catalog.load(Provider(target, target))
        if job.site_code:
            load_site_code(Path(folder, SITE_CODE, job.site_code), catalog)
        extractors, finder = choose_extractors(job.site, catalog)
        with output:
            if arguments == ["count"]:
                output.writelines(map_records(job.site, extractors, lines))
            else:
                pages = with_comments(read_pages(catalog.open_store(job.store), _entries(lines)), finder)
                output.writelines(map_pages(job.site, extractors, pages))
    except Failure as failure:
        sys.exit(f"mapper.py: {failure}")


def _with_heartbeat(lines: Iterator[bytes]) -> Iterator[bytes]:
    """Hadoop kills a task that is silent for ten minutes."""
    last_beat = -float("inf")
    for number, line in enumerate(lines, 1):
        if monotonic() - last_beat > _SECONDS_BETWEEN_HEARTBEATS:
            last_beat = monotonic()
            print(f"reporter:status:{number} lines read", file=sys.stderr, flush=True)
        yield line


def _entries(lines: Iterator[bytes]) -> Iterator[Entry]:
    for line in lines:
        try:
            # NLineInputFormat puts an offset and a tab first.
            yield msgspec.json.decode(line.rpartition(b"\t")[2], type=Entry)
        except msgspec.DecodeError:
            raise Failure(f"The input must be lines from the bundle's input/, not {line[:100]!r}.") from None
