"""Tells a list from a thread, on a site whose threads are known to have other markup."""

import re
from collections.abc import Sequence

from crawl_and_count.web import any_word

from ..found import Found
from .clues import LETTER, speaks_of_comments
from .likeness import is_comments_section

_LAST_POST = re.compile(any_word("last_post"))


def is_a_list(found: Sequence[Found]) -> bool:
    """A thread has words, dates and several authors, and runs from its oldest post or from its newest."""
    if sum(bool(LETTER.search(each.comment.text)) for each in found) * 2 < len(found):
        return True
    if is_comments_section(first := found[0].parts[0]):  # which an article below "Comments off" seems to be too
        return not (len(found) > 2 or speaks_of_comments(first) or found[0].comment.time or found[0].number)
    is_dated = sum(bool(each.when) for each in found) >= 0.9 * len(found)
    has_one_author = len(found) > 1 and len({each.comment.author for each in found}) == 1
    names_last_posts = sum(bool(_LAST_POST.search(each.parts[0].text)) for each in found) * 2 > len(found)
    return not is_dated or has_one_author or names_last_posts or not _is_in_order(found)


def _is_in_order(found: Sequence[Found]) -> bool:
    """Replies may be nested, so after the oldest any order will do."""
    times = [each.comment.time for each in found if each.comment.time]
    return not times or times[0] == min(times) or times == sorted(times, reverse=True)
