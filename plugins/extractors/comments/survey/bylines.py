"""Learns the words around a name, in any language. A member's link shows where they end, and a guest has none."""

import re
from collections import Counter
from collections.abc import Iterable

from crawl_and_count import clean_text

from ..found import Found

_MOST_AUTHORS = 200
_FEWEST_MEMBERS = 3
_MOST_WORDS = 3
_BRACKET = re.compile(r"(?: \([^()]+\))?$")


def name_frames(found: list[Found]) -> list[tuple[str, str]]:
    """Give the words before and after a name, where guests' names have been read with them."""
    openers = [each for each in found if each.comment.opens]
    replies = [each for each in found if not each.comment.opens]
    return list(filter(None, map(_frame, (openers, replies))))


def _frame(found: list[Found]) -> tuple[str, str] | None:
    by_name = {each.comment.author: each for each in found}
    bylines = [each.parts[0].text.partition(name) for name, each in [*by_name.items()][:_MOST_AUTHORS]]
    sides = [(before[-100:].split(), after[:100].split()) for before, name, after in bylines if name]
    for size in range(_MOST_WORDS, 0, -1):
        start, times = _commonest(" ".join(before[-size:]) for before, _ in sides if len(before) >= size)
        guests = [
            name.removeprefix(f"{start} ")
            for name, each in by_name.items()
            if name.startswith(f"{start} ") and f"{start} {name}" not in clean_text(each.parts[0].text)
        ]
        if times >= _FEWEST_MEMBERS and guests:
            following, _ = _commonest(after[0] for _, after in sides if after)
            return f"{start} ", _end_of(guests, f" {following} ")
    return None


def _end_of(guests: list[str], joint: str) -> str:
    """Each guest's name may have a remark after it too, such as "(not verified)"."""
    joint *= all(joint in name for name in guests)
    names = [name.rpartition(joint)[0] for name in guests] if joint else guests
    remark, times = _commonest(found[0] for name in names if (found := _BRACKET.search(name)))
    return remark * (times > 0.8 * len(names)) + joint


def _commonest(texts: Iterable[str]) -> tuple[str, int]:
    return next(iter(Counter(texts).most_common(1)), ("", 0))
