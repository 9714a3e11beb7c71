import re
from io import BytesIO
from pathlib import Path

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawl_and_count import Export, Page


def write(export: Export, path: Path) -> None:
    """The store keeps no headers, so each response has only those that say how to read it."""
    with path.open("wb") as file:
        writer = WARCWriter(file, gzip=True, warc_version="1.1")
        writer.write_record(writer.create_warcinfo_record(path.name, {"software": "crawl-and-count"}))
        for page in export.pages():
            charset = f"; charset={page.charset}" if re.fullmatch(r"[\w.:-]+", page.charset or "", re.ASCII) else ""
            headers = [("Content-Type", f"text/html{charset}"), ("Content-Length", str(len(page.body)))]
            record = writer.create_warc_record(
                _address_of(page),
                "response",
                payload=BytesIO(page.body),
                length=len(page.body),
                http_headers=StatusAndHeaders("200 OK", headers, protocol="HTTP/1.1"),
                warc_headers_dict={"WARC-Date": page.fetched} if page.fetched else None,
            )
            writer.write_record(record)


def _address_of(page: Page) -> str:
    """A response needs an http URL, and a file that was imported for a site without seeds has none."""
    return page.url if page.url.startswith("http") else f"http://files.invalid/{page.url.partition(':')[2].lstrip('/')}"
