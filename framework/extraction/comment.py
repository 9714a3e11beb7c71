"""A comment, and the id that makes it the same one wherever it is found."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..web.languages import any_word
from ..web.page import Page
from ..web.text import clean_text, digest
from ..web.urls import without_paging
from .fields import Fields

ANONYMOUS = "Anonymous"  # the author of a comment whose name was left blank
CONTENT_ID = "text-"  # starts the id of a comment to which its site gives none
_PASSING = re.compile(
    rf"(?i)\b(?=\w)(?:(?:\d+|an?) ?\w+ {any_word('ago')}\b|{any_word('before')} \d+ \w+|{any_word('days')}\b"
    r"|\d+ (?:points?|likes?|votes?)\b|(?:posts|likes|thanks): ?[\d,.]+)"
)
_LONGEST_PASSING_LINE = 100


class Comment(Fields, kw_only=True, omit_defaults=True, gc=False):
    """A comment on a blog, or a post on a forum or a mailing list. A field that is not known is empty."""

    id: str = ""  # the same in every run and from every source
    author: str
    time: str = ""  # ISO 8601, as exact as the page is
    thread: str = ""  # the URL of the discussion
    title: str = ""
    parent: str = ""  # the id of the comment that it answers
    opens: bool = False  # true for a forum's opening post
    url: str = ""  # a link to the comment itself
    text: str = ""  # the author's own words
    rule: str = ""  # what found it


@lru_cache(maxsize=64)
def lasting_words(text: str) -> str:
    """Give what every copy of a text shares, whenever it was fetched and however it was laid out."""
    lines = [_without_passing(line) if len(line) < _LONGEST_PASSING_LINE else line for line in text.split("\n")]
    return "".join("".join(lines).split())


@lru_cache(maxsize=20_000)
def _without_passing(line: str) -> str:
    return _PASSING.sub("", line)


def complete_comments(comments: Sequence[Comment], page: Page) -> None:
    """Fill in the thread, title, link and id of each comment that lacks one, from the page that shows them."""
    repeats: dict[str, int] = {}
    for comment in [each for each in comments if not (each.id and each.url and each.thread and each.title)]:
        comment.thread = comment.thread or page.thread_url
        comment.title = comment.title or page.title
        comment.url = comment.url or page.url
        if not comment.id:
            thread = page.thread.partition("/")[2] if page.declared_thread else page.thread
            said = f"{clean_text(comment.author).casefold()} {comment.time} {lasting_words(comment.text)}"
            repeats[said] = repeats.get(said, 0) + 1
            comment.id = CONTENT_ID + digest(f"{thread} {repeats[said]} {said}")


def id_in_thread(thread: str, number: int | str) -> str:
    """Give the id of a post on a forum that numbers each thread's posts from 1."""
    return f"post-{digest(without_paging(thread).partition('/')[2])[:12]}-{number}"
