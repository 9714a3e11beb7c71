"""Learns the lines that the theme has left among the comments' words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from statistics import mode
from typing import TYPE_CHECKING

from ..found import Found, own_texts
from ..theme_lines import form_of
from .evidence import authors_of

if TYPE_CHECKING:
    from turbohtml import Element

_MOST_EXAMPLES = 200
_FEWEST_AUTHORS = 5
_LEAST_SHARE = 0.5


def theme_lines(found: list[Found]) -> set[str]:
    kinds = defaultdict[tuple[str, str, bool], dict[str, Found]](dict)
    for each in found:
        kinds[each.comment.rule, each.parts[0].tag, each.comment.opens][each.comment.text] = each
    return {line for kind in kinds.values() for line in _shared_by([*kind.values()][:_MOST_EXAMPLES])}


def _shared_by(found: list[Found]) -> Iterator[str]:
    """Give the lines that most of them have, outside the markup in which people write."""
    holders = defaultdict[str, list[Found]](list)
    for each in found:
        for form in set(map(form_of, filter(None, each.comment.text.split("\n")))):
            holders[form].append(each)
    for form, having in holders.items():
        if len(having) <= _LEAST_SHARE * len(found) or len(authors_of(having)) < _FEWEST_AUTHORS:
            continue
        if not mode(form in _typed_lines(each) for each in having[:_FEWEST_AUTHORS]):
            yield form


def _typed_lines(found: Found) -> set[str]:
    """Everyone may start with "Bonjour,". That stands in the element of their longest text, or in one like it."""
    words = "".join(found.comment.text.split())

    def longest_text(element: Element) -> int:
        bare = ("".join(text.split()) for text in own_texts(element))
        return max((len(text) for text in bare if text in words), default=0)

    inside = [each for part in found.parts for each in part.iter_elements(include_self=True)]
    prose = max(inside, key=longest_text)
    alike = (each for each in inside if (each.tag, each.attr("class")) == (prose.tag, prose.attr("class")))
    texts = (text for each in alike for text in (*own_texts(each), each.to_text() if each.tag == "p" else ""))
    return {form_of(line) for text in texts for line in text.split("\n")}
