"""Finds a forum's opening post where it has other markup than the replies, as on sites of questions and answers."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from crawl_and_count import Page

from ..found import Found, elements
from ..general import lone_post
from ..general.clues import labels
from ..general.likeness import is_comments_section
from ..general.outline import Outline
from ..profile import Profile
from ..template import GENERAL
from .learning import learn_template
from .sampled import Sampled, guarded
from .selectors import selector_for_all

if TYPE_CHECKING:
    from turbohtml import Element

_OF_A_FORUM = re.compile(r"(?i)(?<![a-z])(?:forum|topic|thread|question|discussion)s?(?![a-z])")
_MOST_PAGES = 20
_FEWEST_AUTHORS = 3


def learn_opener(sample: list[Sampled], profile: Profile) -> None:
    """A blog's article stands in the same place. But that is not called a topic, and few people write those."""
    threads = [each for each in sample if each.found and _is_learnt_post(each.found[0])][:_MOST_PAGES]
    kinds = defaultdict[str, list[Found]](list)
    for each in threads:
        if opener := guarded(partial(_post_above, first=each.found[0].parts[0], profile=profile), each.page):
            kinds[selector_for_all(opener.parts[:1])].append(opener)
    item, openers = max(kinds.items(), key=lambda kind: len(kind[1]), default=("", []))
    authors = Counter(opener.comment.author for opener in openers)
    if len(openers) * 2 < len(threads) or len(authors) < _FEWEST_AUTHORS or max(authors.values()) * 2 > len(openers):
        return
    if template := learn_template(item, [[opener] for opener in openers]):
        profile.templates.append(replace(template, opener=GENERAL, forum=False))


def _is_learnt_post(found: Found) -> bool:
    return found.comment.rule == GENERAL and not is_comments_section(found.parts[0])


def _post_above(page: Page, first: Element, profile: Profile) -> Found | None:
    is_on_a_forum = _OF_A_FORUM.search(page.url.split("/", 3)[-1])
    if not (places := [each for each in _just_before(first) if is_on_a_forum or _OF_A_FORUM.search(labels(each))]):
        return None
    outline = Outline(page, profile.not_comments)
    return next(filter(None, (lone_post(outline, each, profile) for each in places)), None)


def _just_before(element: Element) -> Iterator[Element]:
    for above in elements([element, *islice(element.ancestors, 2)]):
        yield from islice(elements(above.previous_siblings), 3)
