"""Lines that a theme prints in each comment, such as "Reply | Quote", where no markup parts them from the words."""

import re
from collections.abc import Set
from functools import lru_cache

from crawl_and_count import Comment
from crawl_and_count.web import without_times

from .own_words import lines_of

_LONGEST = 100
_DIGITS = re.compile(r"\d+")


def form_of(line: str) -> str:
    """Give what the line has in common with its like in other comments. Each number or bare date becomes 0."""
    return _form_of(line) if len(line) <= _LONGEST else line


@lru_cache(maxsize=20_000)
def _form_of(line: str) -> str:
    return " ".join(_DIGITS.sub("0", without_times(line)).split()) or "0" * bool(line.strip())


def drop_theme_lines(comment: Comment, forms: Set[str]) -> None:
    """A line without letters goes only at either end, since people write those too."""
    lines = comment.text.split("\n")
    own = [place for place, line in enumerate(lines) if line and form_of(line) not in forms]
    inner = lines[own[0] : own[-1] + 1] if own else []
    comment.text = lines_of(line for line in inner if form_of(line) not in forms or not any(map(str.isalpha, line)))
