"""Finds where a thread's title stands, on a site whose pages do not have it as their own."""

from collections import Counter, defaultdict

from .sampled import Sampled
from .selectors import placed

_HEADINGS = "h1, h2, h3, [class*=title], [class*=subject], [id*=title]"
_LONGEST = 200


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
