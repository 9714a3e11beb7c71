"""What an extractor is, and what it yields."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


class Hit(Struct, gc=False):
    """One thing found on a page.

    Hits with the same key, group and identity count once, however many pages show them.
    """

    key: str
    identity: str | None = None
    group: str = ""
    date: str | None = None  # YYYY-MM-DD, YYYY-MM or YYYY
    weight: int = 1
    anchor: str | None = None  # the element id that a link to this hit should jump to
    rule: str = ""  # which of the extractor's rules found it


class Note(Struct):
    """Something that the user should know about a page, such as why it gave no hits."""

    text: str


class Extractor(Struct, frozen=True):
    """A function of a page that yields hits. Its keyword-only parameters are a site's options.

    `keys` says how keys are tidied: `exact` leaves them alone, `text` collapses white space and
    merges letter case, and `names` also applies the site's aliases and names to ignore.

    `trusted` spares each hit the check of its fields. It is for code that a type checker holds to `Hit`'s types.
    """

    name: str
    extract: Callable[..., Iterable[Hit | Note]]
    description: str = ""
    unit: str = "hits"
    keys: Literal["names", "text", "exact"] = "names"
    trusted: bool = False


def clean_text(text: str) -> str:
    """NFC, with white space collapsed and without invisible control characters."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(text.split()))
