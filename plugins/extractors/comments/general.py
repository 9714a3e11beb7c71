"""The detector for unknown markup: repeated blocks that each carry an author and something said."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from crawl_and_count import Hit, Page, read_dates

from . import clues
from .blocks import Block, read_blocks, surroundings
from .comment import Comments, elements, identify_by_content, is_site_wide, site_scope
from .outline import Box, Outline

if TYPE_CHECKING:
    from turbohtml import Element

RULE = "general"
_MOST_RUNS = 60
_SAMPLE = 12
_BEST_LIKENESS = 1.5
_REPLY_PREFIX = re.compile(r"(?i)^\W*(?:re|aw) ?:\s*")
_ID = re.compile(r"[A-Za-z_-]*\d+|(?i:comment|post|reply|message)[-_][\w-]*\d[\w-]*")


def detect_comments(page: Page) -> Comments:
    outline = Outline(page)
    best: tuple[float, list[Box], list[str]] = (0, [], [])
    for run in outline.runs()[:_MOST_RUNS]:
        if len(run) * _BEST_LIKENESS < best[0]:
            break
        blocks = read_blocks(outline, run, _SAMPLE)
        if not _say_something(blocks) or _point_elsewhere(run, blocks):
            continue
        slots, strength = _author_slots(blocks)
        if slots and (score := len(run) * _likeness(run, blocks, slots, strength)) > best[0]:
            best = score, run, slots
    return _comments(page, read_blocks(outline, best[1]), best[2]) if best[1] else Comments([], [])


def _say_something(blocks: list[Block]) -> bool:
    return sum(bool(block.prose) for block in blocks) >= 0.6 * len(blocks)


def _point_elsewhere(run: list[Box], blocks: list[Block]) -> bool:
    """Teasers, lists of topics and search results each have a title that leads to another page."""
    pointers = [block.pointer(around) for block, around in zip(blocks, surroundings(run, _SAMPLE), strict=True)]
    names = (
        {name for block in blocks for slot, name in block.names.items() if slot[0] >= "2"} if any(pointers) else set()
    )
    # The posts of one thread may each link to it by its subject.
    subjects = {_REPLY_PREFIX.sub("", pointer)[:25] for pointer in pointers if pointer and pointer not in names}
    return len(subjects) > 0.5 * len(blocks)


def _name(block: Block, slots: list[str]) -> str:
    return next((block.names[slot] for slot in slots if slot in block.names), "")


def _author_slots(blocks: list[Block]) -> tuple[list[str], int]:
    """The place of the author's name, then places to try where a block lacks it, and how clear the hint is."""

    def values(slot: str) -> list[str]:
        return [block.names[slot] for block in blocks if slot in block.names]

    def merit(slot: str) -> float:
        names, strength = values(slot), int(slot[0])
        if len(names) > 2 and len(set(names)) == 1 and strength < 3:  # a label
            return 0
        agreeing = sum(Counter(block.names.values())[block.names[slot]] for block in blocks if slot in block.names)
        first = sum(next(iter(block.names.values())) == block.names.get(slot) for block in blocks if block.names)
        varies = len(set(names)) > 1
        return (len(names) * (1 + strength + varies) + first + 0.2 * agreeing) / len(blocks)

    merits = {slot: merit(slot) for block in blocks for slot in block.names}
    ranked = sorted((slot for slot in merits if merits[slot]), key=merits.__getitem__, reverse=True)
    if not ranked:
        return [], 0
    best = ranked[0]

    def agrees(slot: str) -> bool:
        both = [block.names for block in blocks if slot in block.names and best in block.names]
        return all(names[slot] == names[best] for names in both) if both else slot[0] != "0" or best[0] < "2"

    return [best, *filter(agrees, ranked[1:])], int(best[0])


def _likeness(run: list[Box], blocks: list[Block], slots: list[str], strength: int) -> float:
    """How much the blocks look like comments, or 0. The less the markup says, the more the content must."""

    def share(tests: Iterable[object]) -> float:
        return sum(map(bool, tests)) / len(blocks)

    names = [_name(block, slots) for block in blocks]
    said = [block.prose if block.prose != name else "" for block, name in zip(blocks, names, strict=True)]
    named, dated, varied = share(names), share(block.when for block in blocks), share(set(said))
    if named < 0.6 or not varied or any(block.has_main_heading for block in blocks[1:] or blocks):
        return 0
    wordy = share(prose.count(" ") >= 4 or len(prose) > 25 for prose in said)
    numbered = share({_id_of(block.parts[0].element) for block in blocks}) > 0.7
    is_marked = share(clues.COMMENT.search(box.labels) for box in run[:_SAMPLE]) >= 0.5
    if len(run) == 1:
        element = run[0].element
        stands_alone = not element.select_one("textarea, input[type=text], input[type=password]")
        is_plain = wordy > 0 and run[0].end - run[0].start <= 12 and not blocks[0].heading(run[0], names[0])
        is_clear = (is_marked and strength >= 2) or (is_plain and not names[0].endswith(("?", "!")))
        fits = (dated > 0 or (is_marked and numbered and strength >= 2)) and stands_alone and is_clear
        fits = fits and _in_comments(element)
    elif is_marked:
        alike = share(slots[0] in block.names for block in blocks) > 0.8
        undated_fits = alike and strength >= 1 and (numbered or len(run) > 2 or (strength == 3 and varied == 1))
        fits = (varied >= 0.5 or strength >= 2) and (dated >= 0.6 or undated_fits)
    elif varied < 0.6 or _are_articles(run, blocks, names):
        fits = False
    elif _in_comments(run[0].element):
        fits = (dated >= 0.7 and bool(slots[0][1:].strip())) or (
            strength >= 2 and named > 0.8 and (numbered or wordy > 0.5)
        )
    else:  # nothing says "comment", so it takes several signs of a forum
        is_post = any(clues.POST.search(box.labels) for box in run[0].chain(2))
        timed = share(block.is_timed for block in blocks) > 0.7
        authors_return = len(set(names)) < len(names)
        signs = is_post + numbered + timed + authors_return + (strength == 3) + (dated >= 0.7) + (len(run) > 2)
        fits = signs >= 5 - (strength == 3 and len(run) > 4) and wordy >= 0.4 and strength >= 1 and (timed or numbered)
    return named * (0.3 + 0.1 * strength + 0.3 * dated + 0.5 * varied + 0.1 * is_marked) if fits else 0


def _labels(element: Element) -> str:
    return f"{element.attr('class', '')} {element.attr('id', '')}"


def _in_comments(element: Element) -> bool:
    """Whether a container around it, or a heading just before it, speaks of comments."""
    for above in elements([element, *islice(element.ancestors, 4)]):
        if above.tag == "body":
            break
        if above != element and above.has_class("comment"):  # one comment, of which this is only a part
            break
        if above != element and clues.COMMENT.search(_labels(above)) and not above.select_one("h1"):
            return True
        for before in islice(elements(above.previous_siblings), 2):
            if len(text := before.text.strip()) < 100 and clues.COMMENTS_HEADING.search(text):
                return before.matches("h1, h2, h3, h4, h5, h6, :has(h2, h3, h4)") or not before.select_one("a")
    return False


def _are_articles(run: list[Box], blocks: list[Block], names: list[str]) -> bool:
    """Articles each have a heading of their own. Posts share their thread's."""
    placed = zip(blocks, surroundings(run, _SAMPLE), names, strict=True)
    headings = {_REPLY_PREFIX.sub("", block.heading(around, name)) for block, around, name in placed}
    return len(headings - {""}) > 0.7 * len(blocks)


def _comments(page: Page, blocks: list[Block], slots: list[str]) -> Comments:
    blocks = [block for block in blocks if _name(block, slots)]
    if sum(bool(block.when) for block in blocks) >= 0.7 * len(blocks):  # the rest may be adverts and menus
        blocks = [block for block in blocks if block.when or clues.COMMENT.search(block.parts[0].labels)]
    ids = [_id_of(block.parts[0].element) for block in blocks]
    if len(set(ids)) * 2 <= len(ids):  # they name something else
        ids = [None] * len(ids)
    scope, dates = site_scope(page, RULE), read_dates([block.when for block in blocks])
    hits = [
        Hit(_name(block, slots), scope + id if id and is_site_wide(id) else None, date=date, anchor=id, rule=RULE)
        for block, id, date in zip(blocks, ids, dates, strict=True)
    ]
    return identify_by_content(page, Comments(hits, [[part.element for part in block.parts] for block in blocks]))


def _id_of(block: Element) -> str | None:
    """Looks on the block, an anchor before it, a wrapper of it alone, and then inside it."""
    anchors = [before for before in islice(elements(block.previous_siblings), 1) if before.tag == "a"]
    wrappers = [
        above
        for above in elements(islice(block.ancestors, 2))
        if above.tag in ("li", "article", "tr") or clues.COMMENT.search(above.attr("id") or "")
        if next(above.iter_elements(block.tag), None) == block
    ]
    inside = (inner for inner in islice(block.iter_elements(), 60) if not re.search("(?i)user|prof|av", _labels(inner)))
    for element in (block, *anchors, *wrappers, *inside):
        for attribute in ("id", "data-comment-id", "data-post-id", "data-id", "name"):
            if (value := element.attr(attribute)) and _ID.fullmatch(value):
                return value
    return None
