"""Tells HTML from other files, for the crawler and the importer."""

import re
from functools import lru_cache

import webencodings

SNIFFED_BYTES = 4096
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UNKNOWN_TYPES = ("", "unknown/unknown", "application/unknown", "*/*")
_FIRST_TAG = re.compile(r"\s*(?:(?:<\?.*?>|<!--.*?-->)\s*)*+<(?:!doctype\s+)?([\w:-]+)", re.I | re.S)
_HTML_TAGS = re.compile(
    r"(?i)html|head|body|meta|title|link|base|script|style|i?frame(set)?|div|span|p|a|b|br|h[1-6]|[oud]l|li"
    r"|table|font|center|form|img|nav|main|header|article|section"
)
_DOCUMENT = re.compile(r"(?im)^\s*<(?:!doctype\s+html|html[\s>])")


@lru_cache(maxsize=256)
def read_content_type(header: str) -> tuple[bool | None, str | None]:
    """Tell whether a Content-Type means HTML (None if only the content can tell), and its charset."""
    charset = re.search(r"""(?i);\s*charset\s*=\s*["']?([\w:.-]+)""", header)
    kind = header.partition(";")[0].strip().lower()
    return None if kind in _UNKNOWN_TYPES else kind in _HTML_TYPES, charset[1].lower() if charset else None


def looks_like_html(body: bytes) -> bool:
    """Tell from its first bytes whether a file is HTML."""
    start = webencodings.decode(body[:SNIFFED_BYTES], "windows-1252")[0]
    if "\0" in start[:512]:
        return False
    if tag := _FIRST_TAG.match(start):
        return bool(_HTML_TAGS.fullmatch(tag[1]))
    # A long opening comment, or a server's warning, can stand before the page.
    return start.lstrip().startswith("<!--") or bool(_DOCUMENT.search(start[:1024]))
