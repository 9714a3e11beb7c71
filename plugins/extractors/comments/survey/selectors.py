"""Writes CSS selectors for elements, from what like elements on other pages will share."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from ..found import elements
from ..general.clues import COMMENT

if TYPE_CHECKING:
    from turbohtml import Element

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z_-]*")
_TELLING = ("itemprop", "data-role", "align")
_NUMBERED = re.compile(r"([A-Za-z_][A-Za-z_-]*)\d")
_OF_ONE_ITEM = re.compile(r"(?i)(?:.*[-_])?(?:odd|even|alt|first|last|clear\w*|active|unread|new|o(?:n|ff)line)|by.*")


def classes_of(element: Element) -> list[str]:
    names = (element.attr("class") or "").split()
    return [name for name in names if _PLAIN.fullmatch(name) and not _OF_ONE_ITEM.fullmatch(name)]


def names_for(element: Element) -> list[str]:
    """Selectors for the element by itself. The last is its bare tag."""
    tag, written = element.tag if _PLAIN.fullmatch(element.tag.rstrip("123456")) else "*", element.attr("id") or ""
    names = [f"{tag}.{name}" for name in classes_of(element)[:3]]
    if _PLAIN.fullmatch(written) and len(written) < 30:
        names.insert(0, f"{tag}#{written}")
    elif numbered := _NUMBERED.match(written):
        names.append(f"{tag}[id^={numbered[1]}]")
    names += [f"{tag}[{name}={value}]" for name in _TELLING if _PLAIN.fullmatch(value := element.attr(name) or "")]
    return [*names, tag]


def placed(element: Element) -> str:
    """A selector that goes up from the element until it has met a class or an id."""
    steps: list[str] = []
    for step in elements(islice([element, *element.ancestors], 4)):
        steps.insert(0, names_for(step)[0])
        if steps[0] != step.tag:
            break
    return " > ".join(steps)


def paths_to(element: Element, item: Element) -> Iterator[str]:
    """Selectors that may find the element within the item, the plainest first."""
    if element == item:
        yield ":scope"
        return
    chain = [element, *takewhile(lambda above: above != item, elements(element.ancestors))]
    own = names_for(element)
    yield from own[:-1]
    yield from (f"{name} {own[0]}" for above in chain[1:4] for name in names_for(above)[:-1])
    if len(own) == 1:  # it has no name, but what it holds may
        inside = (each for each in islice(element.iter_elements(), 10) if classes_of(each))
        yield from (f"{own[0]}:has({names_for(each)[0]})" for each in islice(inside, 1))
    if item in element.ancestors:
        yield " > ".join([":scope", *(names_for(step)[0] for step in reversed(chain))])
        yield " > ".join([":scope", *map(_by_place, reversed(chain))])
    yield own[-1]


def _by_place(element: Element) -> str:
    place = 1 + sum(before.tag == element.tag for before in elements(element.previous_siblings))
    return f"{names_for(element)[-1]}:nth-of-type({place})"


def selector_for_all(items: Sequence[Element]) -> str:
    """The selector that matches all these elements of one page, and the fewest others."""
    root = items[0].closest("html") or items[0]
    own = [name for name in names_for(items[0]) if "#" not in name]
    own.sort(key=lambda name: not COMMENT.search(name.partition(".")[2]))  # articles may share the other classes
    parent = items[0].parent
    below = [f"{placed(above)} > {own[-1]}" for above in elements([parent] if parent else [])]
    fitting = [name for name in (*own[:-1], *below) if all(item.matches(name) for item in items)] or own[-1:]
    return min(fitting, key=lambda name: (len(root.select(name)) > len(items) * 1.5 + 1, fitting.index(name)))


def shared_context(items: Sequence[Element]) -> str:
    """A selector for the nearest named element that is around each of these, on whichever page."""
    for above in takewhile(lambda above: above.tag != "body", elements(items[0].ancestors)):
        for name in names_for(above)[:-1][:2]:
            if all(item.parent and item.parent.closest(name) for item in items):
                return name
    return ""
