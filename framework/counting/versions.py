"""Joins the versions of a comment that the first pass has kept, and parts comments that only share an id."""

import re
from collections import defaultdict
from collections.abc import Hashable
from datetime import date
from itertools import chain

import msgspec

from ..extraction.comment import CONTENT_ID, Comment, lasting_words
from ..results.people import is_many_people
from ..web.languages import any_word
from ..web.urls import without_paging
from .copies import TELLING_LENGTH, letters_of
from .lines import Records
from .records import CommentRecord
from .shared_ids import rename, seniority

_LONG_NUMBER = 4  # digits, from which a number is no mere place in a thread
_MOST_COMPARED = 6
_SECONDS = re.compile(r":(?!00)\d\d")
_decoder = msgspec.json.Decoder(CommentRecord)


def distinct_comments(kept: Records) -> list[CommentRecord]:
    return [*_decoder.decode_lines(kept.lone), *chain.from_iterable(map(_distinct_among, kept.versions))]


def _distinct_among(versions: list[bytes]) -> list[CommentRecord]:
    """Give the best version of each comment among those that were kept under one key, each with an id of its own."""
    best: list[CommentRecord] = []
    earlier = defaultdict[Hashable, list[CommentRecord]](list)
    for record in map(_decoder.decode, versions):
        # Where each thread numbers from 1 the versions are many, so only those with something in common are compared.
        comment = record.comment
        traits: tuple[Hashable, ...] = (comment.thread, lasting_words(comment.text), comment.title, record.lead, None)
        traits += (comment.id, letters_of(comment.text)) if record.by_text else ()
        is_same = _are_same_by_content if comment.id.startswith(CONTENT_ID) else _are_same_by_id
        is_same = _are_same_by_text if record.by_text else is_same
        if not any(is_same(record, other) for trait in traits for other in earlier[trait][-_MOST_COMPARED:]):
            best.append(record)
        for trait in traits:
            earlier[trait].append(record)
    taken: set[str] = set()
    for comment in sorted((record.comment for record in best), key=seniority):
        if comment.id in taken:
            rename(comment, taken)
        taken.add(comment.id)
    return best


def _are_same_by_id(first: CommentRecord, second: CommentRecord) -> bool:
    one, other = first.comment, second.comment
    if one.thread == other.thread:
        return True
    if _days_apart(one.time, other.time) > 1:  # time zones account for one
        return False
    if (first.is_posted or second.is_posted) and _agree_in_letters(one, other):
        return True
    shorter, longer = sorted((lasting_words(one.text), lasting_words(other.text)), key=len)
    is_excerpt = len(shorter) >= TELLING_LENGTH and longer.startswith(shorter[:-4])
    is_site_wide = sum(map(str.isdigit, one.id)) >= _LONG_NUMBER
    has_same_minute = _share_minute(one, other)
    (host, _, path), (other_host, _, other_path) = (without_paging(each.thread).partition("/") for each in (one, other))
    has_same_title = bool(one.title) and one.title == other.title
    is_elsewhere = (
        one.title != other.title or path.rpartition("/")[0] != other_path.rpartition("/")[0] or shorter != longer
    )
    if first.is_declared and second.is_declared and path != other_path and not has_same_title and is_elsewhere:
        # As after a thread was renamed, or on a member's page, which may show no date.
        is_copy = is_excerpt or (shorter == longer and has_same_minute and is_site_wide)
        return is_copy and (has_same_minute or not (one.time and other.time)) and one.author == other.author
    if is_excerpt:
        return True
    if host != other_host:
        return shorter == longer and (has_same_title or bool(one.time and other.time))
    if shorter and _are_in_two_blogs(path, other_path) and not _is_edit(shorter, longer):
        return False
    return shorter == longer or is_site_wide or (one.author == other.author and has_same_minute and has_same_title)


def _are_same_by_text(first: CommentRecord, second: CommentRecord) -> bool:
    """Their texts start alike already."""
    one, other = first.comment, second.comment
    if one.id == other.id and not one.id.startswith(CONTENT_ID):
        return _are_same_by_id(first, second)
    is_of_two_sources = (one.rule, first.is_posted) != (other.rule, second.is_posted)
    letters = letters_of(one.text), letters_of(other.text)
    # One source may show ":D" as a picture, and have another time zone.
    if letters[0] != letters[1] and not (
        is_of_two_sources and _share_minute_of_hour(one, other) and _only_adds(*letters)
    ):
        return False
    is_same_author = letters_of(one.author) == letters_of(other.author)
    if one.id.startswith(CONTENT_ID) and other.id.startswith(CONTENT_ID):
        return is_same_author and one.time[:16] == other.time[:16] and _are_same_by_content(first, second)
    if is_same_author and one.thread != other.thread and _share_moment(one, other):
        return True
    is_same_author |= is_many_people(one.author) and is_many_people(other.author)  # each source has its word for it
    paths = {without_paging(each.thread).partition("/")[2] for each in (one, other)}
    is_one_thread = len(paths) == 1 or (bool(one.title) and letters_of(one.title) == letters_of(other.title))
    return is_of_two_sources and is_same_author and is_one_thread and _days_apart(one.time, other.time) <= 1


def _agree_in_letters(one: Comment, other: Comment) -> bool:
    """A platform's own copy may have an older URL, straight quotes, and smileys that a page shows as pictures."""
    agreeing = (letters_of(one[name]) == letters_of(other[name]) for name in ("author", "title", "text") if one[name])
    return sum(agreeing) >= 2


def _are_in_two_blogs(*paths: str) -> bool:
    """Whether two threads lie in different folders of their host. A year is no such folder."""
    folders = {path.partition("/")[0] for path in paths if "/" in path}
    return len(folders) == 2 and not any(map(str.isdigit, folders))


def _are_same_by_content(first: CommentRecord, second: CommentRecord) -> bool:
    """They have one author and one time already."""
    one, other = first.comment, second.comment
    words, other_words = lasting_words(one.text), lasting_words(other.text)
    leads = set(first.lead), set(second.lead)
    if first.is_declared and second.is_declared:
        is_one_thread = without_paging(one.thread).partition("/")[2] == without_paging(other.thread).partition("/")[2]
        # A mirror may make each address of a thread its own canonical one.
        is_one_thread |= len(one.time) > 10 and bool(one.title) and one.title == other.title and words == other_words
    else:
        # A copy of a page adds or drops furniture. Two pages under one title each have something that the other lacks.
        is_alike = leads[0] <= leads[1] or leads[1] <= leads[0]
        is_alike |= len(words) >= TELLING_LENGTH and (bool(one.time) or first.lead[:1] == second.lead[:1])
        is_one_thread = one.thread == other.thread or (one.title == other.title and is_alike)
    if words == other_words:
        is_unique = len(one.time) > 10 and (_share_title if len(words) >= TELLING_LENGTH else _frame_title)(one, other)
        is_unique = (is_unique or _share_second(one, other)) and not (first.is_declared and second.is_declared)
        anchor, other_anchor = (each.url.partition("#")[2] for each in (one, other))
        is_telling = len(words) >= TELLING_LENGTH or not (first.is_declared and second.is_declared)
        if is_telling and len(one.time) > 10 and anchor and anchor == other_anchor:
            return True  # as on a page that lists whole threads
        return first.repeat == second.repeat and (is_one_thread or is_unique)
    return is_one_thread and first.turn == second.turn and _is_edit(words, other_words)


def _share_title(one: Comment, other: Comment) -> bool:
    return one.title in other.title or other.title in one.title


def _frame_title(one: Comment, other: Comment) -> bool:
    """Whether one title is the other after words such as "Comments on", as a pop-up window's is."""
    shorter, longer = sorted((one.title, other.title), key=len)
    return longer.endswith(f" {shorter}") and bool(re.search(any_word("comments"), longer.removesuffix(shorter)))


def _share_minute(one: Comment, other: Comment) -> bool:
    return len(one.time) > 10 and one.time[:16] == other.time[:16]


def _share_minute_of_hour(one: Comment, other: Comment) -> bool:
    return one.time[14:16] == other.time[14:16] != ""


def _share_second(one: Comment, other: Comment) -> bool:
    """A program may open several topics at once, and some sites print every time with ":00"."""
    return one.time[:19] == other.time[:19] and bool(_SECONDS.match(one.time, 16)) and not one.opens


def _share_moment(one: Comment, other: Comment) -> bool:
    return _share_second(one, other) or (_share_minute(one, other) and one.title == other.title != "")


def _is_edit(words: str, other: str) -> bool:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, words[:1000], other[:1000], autojunk=False).ratio() >= 0.85


def _only_adds(words: str, other: str) -> bool:
    """Whether one has a few letters that the other lacks, and none in the place of others."""
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, words, other, autojunk=False)
    return matcher.ratio() >= 0.9 and all(step[0] != "replace" for step in matcher.get_opcodes())


def _days_apart(time: str, other: str) -> int:
    if min(len(time), len(other)) < 10:
        return 0
    return abs((date.fromisoformat(time[:10]) - date.fromisoformat(other[:10])).days)
