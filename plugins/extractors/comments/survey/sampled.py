"""A page of the sample, with what has been found on it so far."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import islice
from statistics import median_high
from typing import TYPE_CHECKING, TypeVar

from crawl_and_count import Page
from crawl_and_count.extraction import ExtractorFailure, Guard
from crawl_and_count.web import any_word

from ..figures import NOUN, STATED_IN_MARKUP, Stated, own_figure, pings_on, read_figure, stated_by
from ..found import Found, elements
from ..platforms import read_templates
from ..profile import Profile, Usual, dates_in, kinds_of_class, shapes_on
from ..second_views import is_second_view
from ..template import Template
from .selectors import placed

if TYPE_CHECKING:
    from turbohtml import Element

_NUMBER = re.compile(rf"\d|^{any_word('one', 'no')}\s")
_MAY_STATE = "body :not(script, style, option, select, [class*=poll i], [class*=poll i] > *)"  # a poll has answers too
_MOST_SELECTORS = 30
_PAGES_FOR_A_HABIT = 10
_PAGES_FOR_A_LOOK = 3

T = TypeVar("T")


class Sampled:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.found: list[Found] = []
        self.is_second_view = is_second_view(page)

    @cached_property
    def figure_elements(self) -> dict[str, Element]:
        """By its selector, an example of each kind of element that seems to state a figure."""
        parts = {part for each in self.found for part in each.parts}
        holders = dict.fromkeys(self.page.dom.select(STATED_IN_MARKUP))
        short = {text for text in self.page.dom.strings if len(text) < 1000}
        texts = set(filter(_may_state_a_figure, short))
        for element in _holding(self.page, texts) if texts else ():
            if len(element) < 8 and element.matches(_MAY_STATE):
                holders[element] = None
        examples: dict[str, Element] = {}
        for holder in (each for each in holders if parts.isdisjoint((each, *each.ancestors))):
            near = elements([holder, holder.parent] if holder.parent and len(holder.text.split()) < 3 else [holder])
            for stating in islice((each for each in near if read_figure(each, self.page)), 1):
                examples.setdefault(STATED_IN_MARKUP if stating.matches(STATED_IN_MARKUP) else placed(stating), stating)
        return dict(list(examples.items())[:_MOST_SELECTORS])

    @cached_property
    def figures(self) -> dict[str, list[Stated]]:
        return {selector: stated_by(selector, self.page, self.found) for selector in self.figure_elements}

    @cached_property
    def own_figures(self) -> dict[str, Stated]:
        return {selector: own for selector, stated in self.figures.items() if (own := own_figure(stated))}

    @cached_property
    def pings(self) -> int:
        return pings_on(self.page)

    def agrees(self, selector: str, found: Sequence[Found]) -> bool:
        stated, opener = self.own_figures[selector].count, bool(found) and found[0].comment.opens
        return len(found) - opener <= stated <= len(found) or len(found) < stated <= len(found) + self.pings


def _holding(page: Page, texts: set[str]) -> Iterator[Element]:
    """Give the elements in which any of these texts stands."""
    from turbohtml import Text

    nodes = (node for node in page.dom.descendants if type(node) is Text and node.data in texts)
    return elements(node.parent for node in nodes if node.parent is not None)


@lru_cache(maxsize=20_000)
def _may_state_a_figure(text: str) -> bool:
    """The number may stand in an element of its own, beside the word."""
    text = text.strip()
    return (0 < len(text) < 25 or (len(text) < 200 and _NUMBER.search(text) is not None)) and bool(NOUN.search(text))


Readings = dict[Sampled, list[Found]]  # what one template finds on each page


def agreement(readings: Iterable[tuple[Sampled, Sequence[Found]]]) -> int:
    """On how many pages the comments are as many as the best of the site's figures says."""
    pages = defaultdict[str, int](int)
    for sampled, found in readings:
        for selector in sampled.own_figures if found else ():
            pages[selector] += sampled.agrees(selector, found)
    return max(pages.values(), default=0)


def unread(sample: list[Sampled]) -> list[Sampled]:
    return [each for each in sample if not each.found]


def guarded(function: Callable[[Page], T], page: Page) -> T | None:
    with suppress(ExtractorFailure):  # the count reports it
        return Guard().run(function, page, len(page.body))
    return None


def read_by(sampled: Sampled, templates: list[Template], profile: Profile) -> list[Found]:
    found, share = guarded(lambda page: read_templates(page, templates, profile), sampled.page) or ([], 0)
    return found if share else []


def usual_look(sample: list[Sampled], pages: int) -> Usual | None:
    """Describe the pages of a large site, if templates have read all the comments of its sample."""
    read, empty = [each for each in sample if each.found], unread(sample)
    if pages <= len(sample) or len(read) < _PAGES_FOR_A_HABIT or any(each.found[-1].places for each in read):
        return None
    # On a rare page without a find, a lone post may have been missed.
    seen = Counter(name for each in empty for name in kinds_of_class(each.page.classes))
    classes = {name for name, times in seen.items() if times >= _PAGES_FOR_A_LOOK}
    classes.update(*(kinds_of_class(each.page.classes) for each in read))
    dates = {each.page: dates_in(each.page.dom) for each in empty}
    usual = median_high(dates.values() or [0])
    shapes = Counter(shape for page, count in dates.items() if count > usual for shape in set(shapes_on(page)))
    return Usual(frozenset(classes), usual, frozenset(each for each in shapes if shapes[each] >= _PAGES_FOR_A_LOOK))
