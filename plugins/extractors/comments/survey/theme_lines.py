"""Learns the lines that the theme has left among the comments' words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ..found import Found, elements, own_texts
from ..theme_lines import form_of
from .evidence import authors_of
from .learning import PLAIN_BLOCKS

if TYPE_CHECKING:
    from turbohtml import Element

_MOST_EXAMPLES = 200
_FEWEST_AUTHORS = 5
_BLOCKS = "p, div, li, td, dd, pre, blockquote, section, article"


def theme_lines(found: list[Found]) -> set[str]:
    kinds = defaultdict[tuple[str, str, bool], dict[str, Found]](dict)
    for each in found:
        kinds[each.comment.rule, each.parts[0].tag, each.comment.opens][each.comment.text] = each
    return {line for kind in kinds.values() for line in _shared_by([*kind.values()][:_MOST_EXAMPLES])}


def _shared_by(found: list[Found]) -> Iterator[str]:
    """Give the lines that most of them have, in most threads, outside the markup in which people write."""
    holders = defaultdict[str, list[int]](list)
    for place, each in enumerate(found):
        for form in set(map(form_of, filter(None, each.comment.text.split("\n")))):
            holders[form].append(place)
    typed, threads = cache(lambda place: _typed_lines(found[place])), _threads_of(found)
    for form, places in holders.items():
        having = [found[place] for place in places]
        is_common = len(having) * 2 > len(found) and _threads_of(having) * 2 > threads
        if is_common and len(authors_of(having)) >= _FEWEST_AUTHORS:
            typed_by = [place for place in places[:_FEWEST_AUTHORS] if form in typed(place)]
            if len(typed_by) * 2 < _FEWEST_AUTHORS:
                yield form


def _threads_of(found: list[Found]) -> int:
    return len({each.comment.thread for each in found})


def _typed_lines(found: Found) -> set[str]:
    """Everyone may start with "Bonjour,". That stands with their longest text, in an element that lacks the byline."""
    words, name = "".join(found.comment.text.split()), found.comment.author

    def longest_text(element: Element) -> int:
        bare = ("".join(text.split()) for text in own_texts(element))
        return max((len(text) for text in bare if text in words), default=0)

    prose = max((each for part in found.parts for each in part.iter_elements(include_self=True)), key=longest_text)
    body = prose.closest(_BLOCKS) or prose
    for above in elements(body.ancestors):
        if body in found.parts or above in found.parts or name in above.stripped_strings:
            break
        body = above
    beside = [each for each in elements(body.parent or ()) if each.matches(PLAIN_BLOCKS)]
    of_prose = {each.attr("class") for each in elements([prose, *prose.ancestors])}
    boxes = [each for each in body.select("div[class]") if each.attr("class") not in of_prose]  # nobody types those
    boxes += body.select("div[style*=none]")
    return _forms_in([body, *beside]) - _forms_in(boxes)


def _forms_in(blocks: list[Element]) -> set[str]:
    return {form_of(line) for each in blocks for line in each.to_text().split("\n")}
