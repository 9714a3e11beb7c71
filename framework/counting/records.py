"""The records that the first pass keeps and the second counts."""

from urllib.parse import quote

from msgspec import Struct

from ..extraction.comment import Comment
from ..extraction.extractor import Passage

RENAMED = "@"  # parts an id that several comments have from what makes it unique


class HitRecord(Struct, array_like=True, gc=False):
    key: str
    group: str
    date: str
    weight: int
    link: str
    rule: str
    author: str
    value: int | None = None  # in billionths


class PassageRecord(Struct, array_like=True, gc=False):
    passage: Passage
    link: str


class CommentRecord(Struct, array_like=True, omit_defaults=True, gc=False):
    """A comment as one page shows it, with what helps to tell it from others that look like it."""

    comment: Comment
    place: int  # on its page
    is_declared: bool  # whether the page names its thread with a canonical link
    # The rest are for a comment with no id of the site's.
    repeat: int = 0  # how many on its page have had its author, time and words
    turn: int = 0  # how many have had its author and time
    lead: tuple[int, ...] = ()  # checksums of the longest texts above the page's comments
    is_posted: bool = False  # whether it is the platform's own copy, from an API or an export
    by_text: bool = False  # whether it is kept under its text, and not under its id


def link_to(url: str, anchor: str | None) -> str:
    return f"{url}#{quote(anchor, safe=':/')}" if anchor else url
