"""Makes a template of what the general detector has found on like pages, so that it reads their short threads too."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse, islice
from statistics import median_low, mode
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..found import Found, Places, date_text, elements
from ..general.likeness import is_comments_section
from ..names import name_in
from ..template import Template
from .ids import with_ids
from .selectors import classes_of, names_for, paths_to, shared_context

if TYPE_CHECKING:
    from turbohtml import Element

_MOST_EXAMPLES = 150
_EXAMPLES_FOR_PATHS = 25
_MOST_SELECTORS = 3
_MOST_SIBLINGS = 100
PLAIN_BLOCKS = ":is(p, blockquote, pre, ul, ol, br):not([class], [id])"

Test = Callable[["Element", Found], bool]  # whether the element that a selector found gives the right value


def learn_template(item: str, pages: Sequence[Sequence[Found]]) -> Template | None:
    """`item` selects the first part of each of these comments."""
    examples = [each for found in pages for each in found[: max(_MOST_EXAMPLES // len(pages), 3)]]
    if not (authors := _selectors(examples, _bylines, _has_author, head=True)):
        return None
    authors += [each for each in _selectors(examples, _around_link, _has_author, head=True)[:1] if each not in authors]
    authors[1:] = filterfalse(str.isalnum, authors[1:])  # a bare tag would find a name in anything
    dates = _selectors(examples, lambda places: [places.date], _has_date)
    texts = _selectors(examples, lambda places: [places.text], lambda element, found: element == _places(found).text)
    template = Template(
        item=item,
        author=authors,
        date=dates,
        text=next((text for text in texts if text != ":scope"), None),
        siblings=_siblings(pages),
        forum=not mode(is_comments_section(found[0].parts[0]) for found in pages) and not _start_with_newest(pages),
    )
    template = with_ids(template, pages)
    return replace(template, item=_narrowed(template, [each for found in pages for each in found]))


def _start_with_newest(pages: Sequence[Sequence[Found]]) -> bool:
    """Then the first post of a page opens nothing."""
    ends = [(found[0].comment.time, found[-1].comment.time) for found in pages]
    return sum(first > last > "" for first, last in ends) > 2 * sum("" < first < last for first, last in ends) + 1


def _narrowed(template: Template, found: list[Found]) -> str:
    """Give a selector for its items that finds less else."""
    item, heads = template.item, [each.parts[0] for each in found]
    if " > " not in item and (context := shared_context(heads)):
        item = f"{context} {item}"
    if ":scope" not in template.author:
        item += f":has({', '.join(author.removeprefix(':scope ') for author in template.author)})"
    if classes_of(heads[0]):
        return item
    pages = filter(None, {head.closest("html") for head in heads})
    others = {each for page in pages for each in page.select(item)}.difference(heads)
    # In nested tables, the row around all posts looks like the first of them. An article has plain paragraphs too.
    for test in (f":not(:has({heads[0].tag} {template.author[0]}))", f":has({template.id})" if template.id else ""):
        if test and ":scope" not in test and _failing(test, others) > _failing(test, heads):
            item += test
    return item


def _failing(test: str, items: Iterable[Element]) -> int:
    return sum(not each.matches(test) for each in items)


def _siblings(pages: Sequence[Sequence[Found]]) -> int:
    """Nothing marks where the last comment ends, unless only words follow it in its container."""
    fewest = median_low(min(len(each.parts) for each in found) for found in pages) - 1
    after = (each for found in pages for each in elements(found[-1].parts[0].next_siblings))
    return _MOST_SIBLINGS if fewest and all(each.matches(PLAIN_BLOCKS) for each in after) else fewest


def _places(found: Found) -> Places:
    return found.places or Places(None, None, None, None)


def _bylines(places: Places) -> Iterable[Element | None]:
    """A guest has no link, so the element around one may serve all."""
    return list(elements([places.author, *islice(places.author.ancestors, 2)])) if places.author else []


def _around_link(places: Places) -> Iterable[Element | None]:
    """The sample may have had no guest."""
    around = places.author.parent if places.author and places.author.tag == "a" else None
    return [each for each in elements([around] if around else []) if classes_of(each) or each.matches("h3, h4, h5")]


def _has_author(element: Element, found: Found) -> bool:
    return name_in(element) == found.comment.author


def _has_date(element: Element, found: Found) -> bool:
    return bool(found.when) and " ".join(found.when.split()) in " ".join(date_text(element).split())


def _selectors(
    examples: list[Found], wanted: Callable[[Places], Iterable[Element | None]], is_right: Test, head: bool = False
) -> list[str]:
    """The fewest that give the right value for most examples, best first."""
    step = max(len(examples) // _EXAMPLES_FOR_PATHS, 1)
    candidates = {
        path: None
        for found in examples[::step]
        for element in wanted(_places(found))
        for part in found.parts
        if element is not None and part in (element, *element.ancestors)
        for path in (names_for(part)[:1] if element == part != found.parts[0] else paths_to(element, part))
    }

    def outcome(path: str, found: Found) -> bool | None:
        parts = found.parts[:1] if head else found.parts
        inside = (
            part if path == ":scope" or (len(parts) > 1 and part.matches(path)) else part.select_one(path)
            for part in parts
        )
        element = next((each for each in inside if each is not None), None)
        return None if element is None else is_right(element, found)

    outcomes = {path: [outcome(path, found) for found in examples] for path in candidates}
    chosen: list[str] = []
    left, right = list(range(len(examples))), 0
    while left and outcomes and len(chosen) < _MOST_SELECTORS:
        # One that finds a wrong element hides the later ones from that comment.
        merit = {
            path: sum({True: 1, False: -1, None: 0}[each[place]] for place in left) for path, each in outcomes.items()
        }
        if merit[best := max(merit, key=merit.__getitem__)] <= 0:
            break
        chosen.append(best)
        right += sum(outcomes[best][place] is True for place in left)
        left = [place for place in left if outcomes[best][place] is None]
    return chosen if right >= (0.85 if head else 0.5) * len(examples) else []
