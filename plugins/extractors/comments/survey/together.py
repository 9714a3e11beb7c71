"""Learns whether one page holds several kinds of comment, such as posts and the short remarks below each."""

from collections import defaultdict
from itertools import combinations

from ..found import Found
from ..platforms import own_templates
from ..profile import Profile
from .sampled import Sampled, read_by

_FEWEST_PAGES = 3


def stand_together(sample: list[Sampled], profile: Profile) -> bool:
    """Two templates may also read the same comments, each by other elements. Then the first is enough."""
    templates = own_templates(profile)
    shares = defaultdict[tuple[int, int], list[float]](list)
    for each in (each for each in sample if each.found) if len(templates) > 1 else ():
        readings = [(place, found) for place, one in enumerate(templates) if (found := read_by(each, [one], profile))]
        for (place, found), (other_place, others) in combinations(readings, 2):
            shares[place, other_place].append(_share_in_both(*sorted((found, others), key=len)))
    are_distinct = all(sum(each) * 2 < len(each) for each in shares.values())
    return are_distinct and any(len(each) >= _FEWEST_PAGES for each in shares.values())


def _share_in_both(fewer: list[Found], more: list[Found]) -> float:
    """One author at one time, or with one opening, has written one comment."""
    marks = {mark for each in more for mark in _marks_of(each)}
    return sum(not marks.isdisjoint(_marks_of(each)) for each in fewer) / len(fewer)


def _marks_of(found: Found) -> set[object]:
    comment = found.comment
    said = {(comment.author, trait) for trait in (comment.time[:16], comment.text[:40]) if len(trait) > 10}
    return {found.parts[0], *said}
