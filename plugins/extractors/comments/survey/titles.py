"""Finds where a thread's title stands, and what the site prints around every title."""

import re
from collections import Counter, defaultdict

from ..titles import whole_title
from .sampled import Sampled
from .selectors import placed

_HEADINGS = "h1, h2, h3, [class*=title], [class*=subject], [id*=title]"
_LONGEST = 200
_JOINT = re.compile(r" (?:[-–—|·•»«>]|::?) |: ")
_FEWEST_TITLES = 8
_LONGEST_WORD = 15


def title_selector(sample: list[Sampled]) -> str | None:
    threads = list({each.found[0].comment.text: each for each in sample if each.found}.values())
    titles = Counter(each.page.title for each in threads)
    if max(titles.values(), default=0) < max(3, 0.8 * len(threads)):
        return None
    texts = defaultdict[str, set[str]](set)
    for each in threads:
        parts = {part for found in each.found for part in found.parts}
        outside = (one for one in each.page.dom.select(_HEADINGS) if parts.isdisjoint(one.ancestors))
        for selector in dict.fromkeys(map(placed, outside)):
            first = each.page.dom.select_one(selector)
            if first and len(first.text) < _LONGEST and first not in each.figure_elements.values():
                texts[selector].add(first.text)
    return next((selector for selector, seen in texts.items() if len(seen) >= 0.8 * len(threads)), None)


def title_frame(sample: list[Sampled], selector: str | None) -> tuple[str, str]:
    """Give what stands before and after the titles of nearly all threads, such as the site's name."""
    titles = {whole_title(each.page, each.found[0].comment, selector) for each in sample if each.found}
    starts = Counter(title[: joint.end()] for title in titles for joint in _JOINT.finditer(title))
    ends = Counter(title[joint.start() :] for title in titles for joint in _JOINT.finditer(title))
    return _shared(starts, len(titles)), _shared(ends, len(titles))


def _shared(parts: Counter[str], titles: int) -> str:
    """After a change of theme only most titles have the site's name, which is longer than a word such as "Review"."""
    frequent = [part for part in parts if parts[part] >= max(_FEWEST_TITLES, 0.6 * titles)]
    in_all = [part for part in frequent if parts[part] >= 0.9 * titles]
    return max(in_all or [part for part in frequent if len(part) > _LONGEST_WORD], key=len, default="")
