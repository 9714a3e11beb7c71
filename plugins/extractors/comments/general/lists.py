"""Tells a list from a thread, on a site whose threads are known to have other markup."""

import re
from collections.abc import Sequence

from crawl_and_count.web import any_word

from ..found import Found
from .clues import LETTER
from .likeness import is_comments_section

_LAST_POST = re.compile(any_word("last_post"))


def is_a_list(found: Sequence[Found]) -> bool:
    """A thread has words, dates and several authors, and starts with its oldest post. Boards and teasers do not."""
    if sum(bool(LETTER.search(each.comment.text)) for each in found) * 2 < len(found):
        return True
    if is_comments_section(found[0].parts[0]):
        return False
    times = [each.comment.time for each in found if each.comment.time]
    return (
        sum(bool(each.when) for each in found) < 0.9 * len(found)
        or len(found) > 2 > len({each.comment.author for each in found})
        or min(times, default="") != next(iter(times), "")
        or sum(bool(_LAST_POST.search(each.parts[0].text)) for each in found) * 2 > len(found)
    )
