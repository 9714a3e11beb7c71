"""Finds posts that have no like on their page: an opening post in markup of its own, or one with a page to itself."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from crawl_and_count import Page
from crawl_and_count.extraction import GENERAL

from ..found import Found, elements
from ..general import lone_post
from ..general.clues import labels
from ..general.likeness import is_comments_section
from ..general.outline import Outline
from ..profile import Profile
from .evidence import authors_of
from .learning import learn_template
from .sampled import Sampled, guarded, unread
from .selectors import selector_for_all

if TYPE_CHECKING:
    from turbohtml import Element

_OF_A_FORUM = re.compile(r"(?i)(?<![a-z])(?:forum|topic|thread|question|discussion)s?(?![a-z])")
_MOST_PAGES = 20
_FEWEST_AUTHORS = 3
_FEWEST_LONE_POSTS = 10


def learn_opener(sample: list[Sampled], profile: Profile) -> None:
    """A blog's article stands in the same place. But that is not called a topic, and few people write those."""
    if threads := [each for each in sample if each.found and each.found[0].comment.rule == GENERAL][:_MOST_PAGES]:
        _learn({each: _places_above(each) for each in threads}, profile, most_by_one=0.5)


def learn_lone_posts(sample: list[Sampled], profile: Profile) -> None:
    """Some forums give every post a page of its own, so that no page shows a thread."""
    pages = [each for each in unread(sample) if _is_on_a_forum(each.page)]
    if len(pages) > max(_FEWEST_LONE_POSTS, 0.8 * len(sample)):
        _learn({each: _around_heading(each.page) for each in pages[: 2 * _MOST_PAGES]}, profile, most_by_one=0.8)


def _learn(places: dict[Sampled, list[Element]], profile: Profile, most_by_one: float) -> None:
    kinds = defaultdict[str, list[Found]](list)
    for sampled, own in places.items():
        opener = guarded(partial(_post_among, places=own, profile=profile), sampled.page) if own else None
        # A line such as "Started by Ann" runs on into her post, which is known already.
        if opener and not any(found.parts[0] in opener.parts for found in sampled.found):
            kinds[selector_for_all(opener.parts[:1])].append(opener)
    item, openers = max(kinds.items(), key=lambda kind: len(kind[1]), default=("", []))
    authors = authors_of(openers)
    if len(openers) * 2 < len(places) or len(authors) < _FEWEST_AUTHORS:
        return
    if max(authors.values()) > most_by_one * len(openers):
        return
    if all(opener.parts[0].select_one("h1") for opener in openers):  # or else the replies' box may be its like
        item += ":has(h1)"
    if template := learn_template(item, [[opener] for opener in openers]):
        profile.templates.append(replace(template, opener=GENERAL, forum=False))


def _is_on_a_forum(page: Page) -> bool:
    return bool(_OF_A_FORUM.search(page.url.split("/", 3)[-1]))


def _places_above(thread: Sampled) -> list[Element]:
    """Above what is called a comment, the class "topic-health" may be an article's. Its parts must say so too."""
    first, is_on_a_forum = thread.found[0].parts[0], _is_on_a_forum(thread.page)
    if is_comments_section(first):
        return [each for each in _just_before(first) if sum(map(_is_called_a_topic, elements(each))) > 1]
    return [each for each in _just_before(first) if is_on_a_forum or _is_called_a_topic(each)]


def _is_called_a_topic(element: Element) -> bool:
    return bool(_OF_A_FORUM.search(labels(element)))


def _around_heading(page: Page) -> list[Element]:
    return [above for heading in page.dom.select("h1")[-1:] for above in elements(islice(heading.ancestors, 2))]


def _post_among(page: Page, places: list[Element], profile: Profile) -> Found | None:
    outline = Outline(page, profile.not_comments)
    return next(filter(None, (lone_post(outline, each, profile) for each in places)), None)


def _just_before(element: Element) -> Iterator[Element]:
    for above in elements([element, *islice(element.ancestors, 2)]):
        yield from islice(elements(above.previous_siblings), 3)
