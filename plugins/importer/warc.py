"""Pages in WARC and ARC files."""

import io
import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed

from crawl_and_count.storage import Outcome
from crawl_and_count.web import MAX_PAGE_BYTES

from .found import Found, Missed
from .responses import final_headers, page_of, why_no_page
from .streams import Damaged, Stream

LOST_ORIGINAL = "recorded only as a revisit of a capture that is in none of these files"
_ARC = b"filedesc://"


def is_web_archive(start: bytes) -> bool:
    return start.startswith((b"WARC/", _ARC))


@dataclass
class _Segmented:
    """A record in several parts, which can lie in different files."""

    first: tuple[str, Any, Any] | None = None  # its URL and its headers
    bodies: dict[int, bytes] = field(default_factory=dict)
    last: int = 0
    is_wanted: bool = True


class WarcReader:
    def __init__(self) -> None:
        self._segmented = defaultdict[str, _Segmented](_Segmented)
        self._originals: set[int] = set()  # hashes of the digests, ids and URLs that a revisit can name
        self._revisits: list[tuple[str, set[int]]] = []

    def read(self, stream: Stream, name: str) -> Iterator[Found | Missed]:
        # It comes unpacked, since warcio refuses a file that was gzipped whole, and is silent when one is cut short.
        is_arc = stream.start.startswith(_ARC)
        if is_arc and re.match(rb".*\n2 ", stream.start):
            yield Missed(Outcome.FAILED, "an ARC file of version 2; convert it to WARC", name)
            return
        records = ArchiveIterator(stream, no_record_parse=True, arc2warc=True)
        try:
            while True:
                with redirect_stderr(io.StringIO()):  # warcio prints what it finds odd
                    record = next(records, None)
                if record is None:
                    if not is_arc and not stream.tail.endswith((b"\r\n\r\n", b"\n\n")):
                        raise Damaged
                    return
                if record.length is None:  # nothing says where the next record starts
                    raise Damaged
                found = self._take(record)
                if isinstance(found, Found) and not _ends_as_stated(records):
                    found = Missed(Outcome.FAILED, "its record is longer than its Content-Length says", found.url)
                if found:
                    yield found
        except (ArchiveLoadFailed, Damaged, AttributeError, ValueError):
            yield Missed(Outcome.FAILED, f"{'an ARC' if is_arc else 'a WARC'} file that is cut short or damaged", name)

    def _take(self, record: Any) -> Found | Missed | None:
        warc, kind, block = record.rec_headers, record.rec_type, record.raw_stream
        url = (warc.get_header("WARC-Target-URI") or "").strip("<>")
        if kind == "continuation":
            return self._add_segment(warc.get_header("WARC-Segment-Origin-ID"), record)
        if kind not in ("response", "resource", "revisit") or not url.lower().startswith(("http://", "https://")):
            return None
        http = None if kind == "resource" else final_headers(block)
        if kind == "revisit":
            return self._note_revisit(url, warc, http)
        if kind == "response" and not http:
            return None
        self._originals |= _hashes(url, warc.get_header("WARC-Payload-Digest"), warc.get_header("WARC-Record-ID"))
        refusal = why_no_page(url, http or warc, is_http=bool(http))
        if warc.get_header("WARC-Segment-Number"):
            whole = self._segmented[name := warc.get_header("WARC-Record-ID")]
            whole.first, whole.is_wanted = (url, warc, http), not refusal
            return refusal or self._add_segment(name, record)
        return refusal or page_of(url, warc, http, _rest_of(block, MAX_PAGE_BYTES + 1))

    def _add_segment(self, name: str, record: Any) -> Found | Missed | None:
        whole, number = self._segmented[name], int(record.rec_headers.get_header("WARC-Segment-Number") or "")
        if not whole.is_wanted:
            return None
        room = MAX_PAGE_BYTES + 1 - sum(map(len, whole.bodies.values()))
        whole.bodies[number] = _rest_of(record.raw_stream, room)
        if record.rec_headers.get_header("WARC-Segment-Total-Length"):
            whole.last = number
        if not (whole.first and len(whole.bodies) == whole.last):
            return None
        del self._segmented[name]
        return page_of(*whole.first, b"".join(body for _, body in sorted(whole.bodies.items())))

    def _note_revisit(self, url: str, warc: Any, http: Any) -> Missed | None:
        is_stated = http and http.get_statuscode() != "304"
        guessed = mimetypes.guess_type(url.partition("?")[0])[0] or "text/html"
        if refusal := why_no_page(url, http, is_http=True) if is_stated else None:
            return refusal
        if not is_stated and "html" not in guessed and "php" not in guessed:
            return Missed(Outcome.SKIPPED, "not HTML", url)
        # A revisit after a 304 may have the digest of its own empty body.
        digest = warc.get_header("WARC-Payload-Digest") if is_stated or not http else None
        named = _hashes(digest, warc.get_header("WARC-Refers-To"))
        self._revisits.append(
            (url, named or _hashes((warc.get_header("WARC-Refers-To-Target-URI") or url).strip("<>")))
        )
        return None

    def left_over(self) -> Iterator[Missed]:
        """Give what can be judged only once every file is read."""
        for whole in self._segmented.values():
            if whole.first and whole.is_wanted:
                yield Missed(
                    Outcome.FAILED, "its record is in segments, and not all are in these files", whole.first[0]
                )
        for url, originals in self._revisits:
            if originals & self._originals:
                yield Missed(Outcome.SKIPPED, "a revisit, which repeats another capture in these files", url)
            else:
                yield Missed(Outcome.FAILED, LOST_ORIGINAL, url)


def _hashes(*names: str | None) -> set[int]:
    return {hash(name) for name in names if name}


def _rest_of(block: Any, most: int) -> bytes:
    body: bytes = block.read(most) if most > 0 else b""
    if len(body) < most and block.limit:
        raise Damaged
    return body


def _ends_as_stated(records: ArchiveIterator) -> bool:
    errors = records.err_count
    with redirect_stderr(io.StringIO()):
        records.read_to_end()
    return bool(records.err_count == errors)
