"""Text as a reader sees it."""

import hashlib
import html
import re
import unicodedata

_TAG = re.compile(r"<(?:/?[a-zA-Z]|[!?])[^<>]*>")
_SURROGATE = re.compile("[\ud800-\udfff]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def clean_text(text: str) -> str:
    """Give the text in NFC, with its white space collapsed and without invisible control characters."""
    if not (tidy := " ".join(text.split())).isprintable():
        tidy = " ".join(_INVISIBLE.sub("", text).split())
    return tidy if tidy.isascii() else unicodedata.normalize("NFC", tidy)


def text_in_markup(markup: str) -> str:
    """Give the text of a name or a title that is written as HTML."""
    return clean_text(without_markup(markup))


def without_markup(markup: str) -> str:
    return html.unescape(_TAG.sub("", markup))


def valid_text(text: str) -> str:
    """Replace lone surrogates, which no file can hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def digest(text: str) -> str:
    """Give 20 hex digits that stand for the text."""
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=10).hexdigest()
