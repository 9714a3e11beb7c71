"""What an extractor is, and what it yields."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from ..web.page import Page
from .batch import Batch
from .comment import Comment

COMMENT_FINDER = "comment-authors"  # the extractor of this name finds a site's comments
GENERAL = "general"  # the rule of comments in markup that no platform's rule knows


class Hit(Struct, gc=False):
    """A hit is one thing to count. Those with the same key, group, weight and identity count once."""

    key: str
    identity: str | None = None
    group: str = ""
    date: str | None = None  # YYYY-MM-DD, YYYY-MM or YYYY
    weight: int = 1
    anchor: str | None = None  # the element id that a link to this hit should jump to
    rule: str = ""  # which of the extractor's rules found it
    author: str = ""  # who wrote what it is in, for `--author`
    url: str = ""  # a link to it, where that is not on the page
    value: float | Decimal | str | None = None  # a number, or a text with one, for its row's sum, mean, min and max


class Passage(Struct, gc=False):
    """A passage is a text that is kept once for its identity, and only then split into keys."""

    text: str
    identity: str
    group: str = ""
    languages: tuple[str, ...] = ()
    date: str = ""  # these three are as in a hit
    author: str = ""
    url: str = ""


class Note(Struct):
    """A note tells the user something about a page, such as why it gave no hits."""

    text: str
    is_fault: bool = False  # true if it makes the result partial


class Figure(Struct, array_like=True, gc=False):
    """A figure is the number of comments that a site itself states for a thread. The audit compares it with ours."""

    thread: str  # its URL
    count: int
    shown: int = 0  # the comments that were found on the page that states it
    others: int = 0  # pingbacks and the like, which it may include
    counts_opener: bool = False  # true for "12 posts", and false for "11 replies"
    is_listed: bool = False  # true where a list of threads states it, and not the thread's own page
    cause: str = ""  # why comments would be missing, if any are
    part: str = ""  # names these `others`, so that those of a thread's pages add up, and a copy's do not


class Surprise(Struct):
    """A surprise says that the survey should have seen this page. It is then done again, with the page."""

    size: int = 1  # the pages with the largest are chosen


Finding = Hit | Passage | Comment | Note | Figure | Surprise


class Extractor(Struct, frozen=True):
    """An extractor is a function that yields hits. Its keyword-only parameters are a site's options.

    `reads` says whether the function takes each `Page`, each `Comment` once, or the list of each thread's comments.
    One that reads threads can have `clues`, which yields hits on each page for what the records do not hold. It then
    gets their keys too, in a dict by identity.

    `headings` name its keys and its groups. `keys_repeat` is true where one key in two groups is two things, as with
    the titles of threads.

    `keys` says how keys are tidied: `exact` leaves them alone, `text` collapses white space and
    merges letter case, and `names` also applies the site's aliases and names to ignore.

    `split` gives the keys in a `Passage`, for a function that yields those.

    `options` is a msgspec struct whose fields are the options, for a function that takes them as `**options`.

    `survey` learns the site before it is counted. It takes a sample of the pages, the URLs of all, and the site's
    options, and gives the options to count with. Those must be plain data, since they travel to every executor.

    `takes_batches` lets its functions be given a `Batch` of comments from an API or an export, in place of a page.

    `trusted` spares each hit the check of its fields. It is for code that a type checker holds to `Hit`'s types.
    """

    name: str
    extract: Callable[..., Iterable[Finding]]
    description: str = ""
    unit: str = "hits"
    keys: Literal["names", "text", "exact"] = "names"
    trusted: bool = False
    reads: Literal["pages", "comments", "threads"] = "pages"
    split: Callable[..., Iterable[str]] | None = None
    clues: Callable[..., Iterable[Hit]] | None = None
    headings: tuple[str, str] = ("Tag", "Group")
    keys_repeat: bool = False
    options: type[Struct] | None = None
    survey: Callable[..., Mapping[str, object]] | None = None
    takes_batches: bool = False

    def takes(self, page: Page) -> bool:
        return self.takes_batches or not isinstance(page, Batch)
