"""A page that a browser has saved as one file."""

import email
import re
from collections.abc import Callable

from crawl_and_count.storage import Outcome
from crawl_and_count.web import MAX_PAGE_BYTES, too_large

from .found import Found, Missed
from .mirror import time_of_mail
from .streams import Stream

_HEAD = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:(?:[\w-]+:|[ \t]).*\n)*?content-type:\s*multipart/related")
_READ_BYTES = 4 * MAX_PAGE_BYTES  # the page comes before its pictures, and its encoding can triple it


def is_mhtml(start: bytes) -> bool:
    return bool(_HEAD.match(start))


def read_mhtml(stream: Stream, name: str, url_by_place: Callable[[bytes], str]) -> Found | Missed:
    message = email.message_from_bytes(stream.read_up_to(_READ_BYTES).removeprefix(b"\xef\xbb\xbf").lstrip())
    parts = list(message.walk())
    pages = [part for part in parts if part.get_content_type() in ("text/html", "application/xhtml+xml")]
    if not pages or (message.defects and pages[0] is parts[-1]):
        return Missed(Outcome.FAILED, "an MHTML file that is cut short, or holds no page", name)
    page = next((page for page in pages if page["Content-ID"] == message.get_param("start", "")), pages[0])
    body = page.get_payload(decode=True)
    if not isinstance(body, bytes) or len(body) > MAX_PAGE_BYTES:
        return Missed(Outcome.FAILED, str(too_large(MAX_PAGE_BYTES)), name)
    url = "".join(str(page["Content-Location"] or message["Snapshot-Content-Location"] or "").split())
    saved = time_of_mail(str(message["Date"] or "").encode(errors="replace"))
    return Found(url if url.startswith("http") else url_by_place(body), body, page.get_content_charset(), saved)
