import gzip
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path

from warcio.recordbuilder import RecordBuilder
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from crawl_and_count import Export, Page
from crawl_and_count.streaming import core_count

_RECORDS_AT_ONCE = 16
_compressed = partial(gzip.compress, compresslevel=4, mtime=0)


def write(export: Export, path: Path) -> None:
    """Each record is compressed alone, as readers expect. That is most of the work, and threads can share it."""
    records = map(_as_bytes, _records(export, path.name))
    with path.open("wb") as file, ThreadPoolExecutor(core_count()) as pool:
        while some := [pool.submit(_compressed, record) for record in islice(records, _RECORDS_AT_ONCE)]:
            file.writelines(each.result() for each in some)


def _records(export: Export, name: str) -> Iterator[ArcWarcRecord]:
    """The store keeps no headers, so each response has only those that say how to read it."""
    builder = RecordBuilder(warc_version="1.1")
    yield builder.create_warcinfo_record(name, {"software": "crawl-and-count"})
    for page in export.pages():
        charset = f"; charset={page.charset}" if re.fullmatch(r"[\w.:-]+", page.charset or "", re.ASCII) else ""
        headers = [("Content-Type", f"text/html{charset}"), ("Content-Length", str(len(page.body)))]
        yield builder.create_warc_record(
            _address_of(page),
            "response",
            payload=BytesIO(page.body),
            length=len(page.body),
            http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
            warc_headers_dict={"WARC-Date": page.fetched} if page.fetched else None,
        )


def _as_bytes(record: ArcWarcRecord) -> bytes:
    writer = BufferWARCWriter(gzip=False, warc_version="1.1")
    writer.write_record(record)
    return bytes(writer.get_contents())


def _address_of(page: Page) -> str:
    """A response needs an http URL, and a file that was imported for a site without seeds has none."""
    return page.url if page.url.startswith("http") else f"http://files.invalid/{page.url.partition(':')[2].lstrip('/')}"
