"""The records that the mapper prints for Hadoop's `aggregate`.

Each is `Aggregator:extractor|kind|field|...<TAB>value`. docs/architecture.md lists the kinds.
"""

import re
from urllib.parse import quote, unquote

_UNSAFE = re.compile("[%|\x00-\x1f\x7f\x85\u2028\u2029]")


class Kind:
    """Not an enum, whose members are slow to reach."""

    COUNT = "count"
    SPELLING = "spelling"
    URL = "url"
    FIRST = "first"
    LAST = "last"
    ORIGIN = "origin"
    MATCHES = "matches"
    NOTE = "note"
    NOTE_URL = "note-url"
    FAILED = "failed"
    PAGES = "pages"


def escape(text: str) -> str:
    if text.isprintable() and "%" not in text and "|" not in text:
        return text
    return _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), text)


def unescape(text: str) -> str:
    return unquote(text) if "%" in text else text
