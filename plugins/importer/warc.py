"""Pages in a WARC file."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from crawl_and_count.storage import Outcome
from crawl_and_count.web import MAX_PAGE_BYTES, BadBody, decompress, looks_like_html, read_content_type, too_large

from .found import Found, Missed

_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]+(;.*)?\r\n")
_LAST_CHUNK = re.compile(rb"(^|\n)0+(;.*)?\r\n")


def is_warc(start: bytes) -> bool:
    return start.startswith(b"WARC/") or (start.startswith(b"\x1f\x8b") and _unzipped(start).startswith(b"WARC/"))


def _unzipped(start: bytes) -> bytes:
    try:
        return zlib.decompressobj(31).decompress(start, 16)
    except zlib.error:
        return b""


def read_warc(path: Path, name: str, start: bytes) -> Iterator[Found | Missed]:
    # Unzipped here, since warcio refuses a file that was gzipped whole, and is silent when one is cut short.
    with gzip.open(path) if start.startswith(b"\x1f\x8b") else path.open("rb") as file:
        source = _Strict(file)
        records = WARCIterator(source)
        try:
            while True:
                with redirect_stderr(io.StringIO()):  # warcio prints what it finds odd
                    record = next(records, None)
                if record is None:
                    if not source.tail.endswith((b"\r\n\r\n", b"\n\n")):
                        raise _CutShort
                    return
                if record.length is None:  # nothing says where the next record starts
                    raise _CutShort
                if record.rec_type in ("response", "resource") and (found := _page_in(record)):
                    yield found if isinstance(found, Missed) or _ends_as_stated(records) else _misstated(found)
        except (ArchiveLoadFailed, gzip.BadGzipFile, zlib.error, _CutShort, AttributeError):
            yield Missed(Outcome.FAILED, "a WARC file that is cut short or damaged", name)


def _ends_as_stated(records: WARCIterator) -> bool:
    errors = records.err_count
    with redirect_stderr(io.StringIO()):
        records.read_to_end()
    return bool(records.err_count == errors)


def _misstated(found: Found) -> Missed:
    return Missed(Outcome.FAILED, "its record is longer than its Content-Length says", found.url)


class _CutShort(Exception):
    pass


class _Strict:
    """warcio takes an EOFError for the file's proper end."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.tell = file.tell
        self.tail = b""

    def read(self, size: int = -1) -> bytes:
        try:
            data = bytes(self._file.read1(size))
        except EOFError:
            raise _CutShort from None
        self.tail = (self.tail + data[-4:])[-4:]
        return data


def _page_in(record: Any) -> Found | Missed | None:
    url, http = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>"), record.http_headers
    if not url.lower().startswith(("http://", "https://")):
        return None
    if http and http.get_statuscode() not in ("200", "203"):
        return Missed(Outcome.SKIPPED, "recorded as an error or a redirect", url)
    is_html, charset = read_content_type((http or record.rec_headers).get_header("Content-Type") or "")
    if is_html is False:
        return Missed(Outcome.SKIPPED, "not HTML", url)
    try:
        body = record.raw_stream.read(MAX_PAGE_BYTES + 1)
        if len(body) > MAX_PAGE_BYTES:
            raise too_large(MAX_PAGE_BYTES)
        if getattr(record.raw_stream, "limit", 0) or record.rec_headers.get_header("WARC-Truncated"):
            raise BadBody("its record is cut short")
        if http and "chunked" in (http.get_header("Transfer-Encoding") or "").lower():
            if _FIRST_CHUNK.match(body) and not _LAST_CHUNK.search(body[-1000:]):
                raise BadBody("its record is cut short")
            body = ChunkedDataReader(io.BytesIO(body)).read()
        # Some recorders store the plain page and keep the header.
        if http and not looks_like_html(body):
            body = decompress(body, http.get_header("Content-Encoding") or "", MAX_PAGE_BYTES)
    except BadBody as error:
        return Missed(Outcome.FAILED, str(error), url)
    if not is_html and not looks_like_html(body):
        return Missed(Outcome.SKIPPED, "not HTML", url)
    return Found(url, body, charset, record.rec_headers.get_header("WARC-Date"))
