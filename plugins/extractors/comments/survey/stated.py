"""Chooses the elements in which a site states its figures."""

from collections import Counter, defaultdict

from ..figures import STATED_IN_MARKUP
from .sampled import Sampled

_MOST_SELECTORS = 4
_OF_COMMENTS = f"h2, h3, h4, h5, :is(h2, h3, h4, h5) *, [class*=comment i], [id*=comment i], {STATED_IN_MARKUP}"


def figure_selectors(sample: list[Sampled]) -> list[str]:
    """Those whose figures mostly agree with ours, or that stand where only a thread's figure would, best first."""
    pages, agreeing, too_low, plausible, listing, headed = (Counter[str]() for _ in range(6))
    values = defaultdict[str, set[int]](set)
    for each in sample:
        for selector, stated in each.own_figures.items():
            if each.found or not stated.counts_opener:
                element, agrees = each.figure_elements[selector], each.agrees(selector, each.found)
                pages[selector] += 1
                agreeing[selector] += agrees
                too_low[selector] += not agrees and stated.count < len(each.found)
                is_title = " ".join(element.text.split()) in each.page.title
                is_placed = element.matches(_OF_COMMENTS) and not (
                    stated.counts_opener or element.closest(".entry-content")
                )
                headed[selector] += is_placed
                values[selector].add(stated.count)
                is_alone = bool(each.found) and len(element.text.split()) <= 3 and not element.closest("footer, aside")
                plausible[selector] += (is_placed or (is_alone and not stated.counts_opener)) and not is_title
        for selector, figures in each.figures.items():
            listing[selector] += len({stated.elsewhere for stated in figures if not stated.counts_opener} - {""}) > 1
    # A figure that is the same beside threads of every length is the whole site's.
    constant = {
        selector for selector, seen in values.items() if len(seen) == 1 < pages[selector] and not headed[selector]
    }
    own = [
        selector
        for selector, count in pages.items()
        if too_low[selector] <= 0.2 * count
        and max(agreeing[selector], plausible[selector] * (selector not in constant)) >= 0.5 * count
    ]
    own.sort(key=lambda selector: (-agreeing[selector], -plausible[selector], selector))
    lists = [selector for selector, count in listing.most_common(2) if count]
    return list(dict.fromkeys([*own[:_MOST_SELECTORS], *lists]))
