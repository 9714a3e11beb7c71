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
    """Give what the line has in common with its like in other comments. Dates go, and each number becomes 0."""
    return _form_of(line) if len(line) <= _LONGEST else line


@lru_cache(maxsize=20_000)
def _form_of(line: str) -> str:
    return " ".join(_DIGITS.sub("0", without_times(line).strip() or line).split())


def drop_theme_lines(comment: Comment, forms: Set[str]) -> None:
    """The theme prints each in one place. One without letters goes only at either end, since people write those too."""
    lines, kept, left, in_this_place = comment.text.split("\n"), list[str](), set(forms), set[str]()
    for place, line in enumerate(lines, 1):
        form, has_letters = form_of(line), any(map(str.isalpha, line))
        if form in left and (has_letters or not any(kept) or place == len(lines)):
            left.remove(form)
            in_this_place.add(form)
        elif not (has_letters and form in in_this_place):
            kept.append(line)
            in_this_place = set() if line else in_this_place
    comment.text = lines_of(kept)
