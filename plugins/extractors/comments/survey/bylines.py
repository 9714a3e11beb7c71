"""Learns the words around a name, in any language. A member's link shows where they end, and a guest has none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice

from ..found import Found
from ..names import NameFrame, marked_name

_MOST_MEMBERS = 50
_FEWEST_MEMBERS = 3
_MOST_WORDS = 3
_REMARK = re.compile(r"\([^()]+\)$")


def name_frames(found: list[Found]) -> list[NameFrame]:
    """Give the words before and after a name, where guests' names have been read with them."""
    kinds = defaultdict[tuple[str, bool], list[Found]](list)
    for each in found:
        kinds[each.comment.rule, each.comment.opens].append(each)
    return list(filter(None, map(_frame, kinds.values())))


def _frame(found: list[Found]) -> NameFrame | None:
    by_name = {each.comment.author: each.parts[0] for each in found}
    marked = ((name, marked_name(name, item)) for name, item in by_name.items())
    bylines = (each.parent.text.partition(name) for name, each in marked if each and each.parent)
    sides = [(before[-100:].split(), after[:100].split()) for before, _, after in islice(bylines, _MOST_MEMBERS)]
    starts = (
        _shared((" ".join(before[-size:]) for before, _ in sides if len(before) >= size), len(sides))
        for size in range(_MOST_WORDS, 0, -1)
    )
    for start in filter(None, starts) if len(sides) >= _FEWEST_MEMBERS else ():
        guests = [name for name in by_name if name.startswith(f"{start} ") and not marked_name(name, by_name[name])]
        if guests:
            end = _shared((after[0] for _, after in sides if after), len(sides))
            names = map(NameFrame(start, end).strip, guests)
            remarks = (remark[0] for name in names if (remark := _REMARK.search(name)))
            return NameFrame(start, end, _shared(remarks, len(guests)))
    return None


def _shared(texts: Iterable[str], among: int) -> str:
    """Give the one that more than half have, or an empty string."""
    return next((text for text, times in Counter(texts).items() if times * 2 > among), "")
