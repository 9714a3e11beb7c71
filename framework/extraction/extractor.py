"""What an extractor is, and what it yields."""

from collections.abc import Callable, Iterable
from typing import Literal

from msgspec import Struct

from .comment import Comment

COMMENT_FINDER = "comment-authors"  # the extractor of this name finds a site's comments


class Hit(Struct, gc=False):
    """A hit is one thing to count. Those with the same key, group, weight and identity count once."""

    key: str
    identity: str | None = None
    group: str = ""
    date: str | None = None  # YYYY-MM-DD, YYYY-MM or YYYY
    weight: int = 1
    anchor: str | None = None  # the element id that a link to this hit should jump to
    rule: str = ""  # which of the extractor's rules found it


class Passage(Struct, gc=False):
    """A passage is a text that is kept once for its identity, and only then split into keys."""

    text: str
    identity: str
    group: str = ""
    languages: tuple[str, ...] = ()


class Note(Struct):
    """A note tells the user something about a page, such as why it gave no hits."""

    text: str


Finding = Hit | Passage | Comment | Note


class Extractor(Struct, frozen=True):
    """An extractor is a function that yields hits. Its keyword-only parameters are a site's options.

    `reads` says whether the function takes each `Page`, or each `Comment` once.

    `keys` says how keys are tidied: `exact` leaves them alone, `text` collapses white space and
    merges letter case, and `names` also applies the site's aliases and names to ignore.

    `split` gives the keys in a `Passage`, for a function that yields those.

    `trusted` spares each hit the check of its fields. It is for code that a type checker holds to `Hit`'s types.
    """

    name: str
    extract: Callable[..., Iterable[Finding]]
    description: str = ""
    unit: str = "hits"
    keys: Literal["names", "text", "exact"] = "names"
    trusted: bool = False
    reads: Literal["pages", "comments"] = "pages"
    split: Callable[..., Iterable[str]] | None = None
