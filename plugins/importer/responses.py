"""The page in an HTTP response that a web archive has recorded."""

import io
import re
from typing import Any

from warcio.bufferedreaders import ChunkedDataReader
from warcio.statusandheaders import StatusAndHeadersParser

from crawl_and_count.storage import Outcome
from crawl_and_count.web import MAX_PAGE_BYTES, BadBody, decompress, looks_like_html, read_content_type, too_large

from .found import Found, Missed

_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]+(;.*)?\r\n")
_LAST_CHUNK = re.compile(rb"(^|\n)0+(;.*)?\r\n")
_GZIP_OVERHEAD = 32
_parse = StatusAndHeadersParser(["HTTP/1.0", "HTTP/1.1"], verify=False).parse


def final_headers(block: Any) -> Any:
    """Read past answers such as 103 Early Hints. This gives None if the block holds no other."""
    try:
        while (http := _parse(block)).get_statuscode().startswith("1"):
            pass
    except EOFError:
        return None
    return http if http.protocol else None


def why_no_page(url: str, headers: Any, is_http: bool) -> Missed | None:
    if is_http and headers.get_statuscode() not in ("200", "203"):
        return Missed(Outcome.SKIPPED, "recorded as an error or a redirect", url)
    if read_content_type(headers.get_header("Content-Type") or "")[0] is False:
        return Missed(Outcome.SKIPPED, "not HTML", url)
    return None


def page_of(url: str, warc: Any, http: Any, body: bytes) -> Found | Missed:
    """`warc` and `http` are headers. A resource record has none of HTTP."""
    is_html, charset = read_content_type((http or warc).get_header("Content-Type") or "")
    try:
        if len(body) > MAX_PAGE_BYTES:
            raise too_large(MAX_PAGE_BYTES)
        if not is_html and not looks_like_html(body) and not (http and http.get_header("Content-Encoding")):
            return Missed(Outcome.SKIPPED, "not HTML", url)
        if warc.get_header("WARC-Truncated"):
            raise BadBody("its record is cut short")
        body = _decoded(body, http) if http else body
    except BadBody as error:
        return Missed(Outcome.FAILED, str(error), url)
    if not (body and (is_html or looks_like_html(body))):
        return Missed(Outcome.SKIPPED, "not HTML", url)
    return Found(url, body, charset, warc.get_header("WARC-Date"))


def _decoded(body: bytes, http: Any) -> bytes:
    coding, length = http.get_header("Content-Encoding") or "", (http.get_header("Content-Length") or "").strip()
    if "chunked" in (http.get_header("Transfer-Encoding") or "").lower():
        if _FIRST_CHUNK.match(body) and not _LAST_CHUNK.search(body[-1000:]):
            raise BadBody("its record is cut short")
        body, length = ChunkedDataReader(io.BytesIO(body)).read(), ""
    # Some recorders store the plain page, and keep the headers.
    is_unpacked = coding not in ("", "identity") and looks_like_html(body)
    if length.isdecimal() and len(body) + _GZIP_OVERHEAD * is_unpacked < int(length):
        raise BadBody("its body is cut short of its Content-Length")
    return body if is_unpacked else decompress(body, coding, MAX_PAGE_BYTES)
