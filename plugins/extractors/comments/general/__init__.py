"""The detector for unknown markup: repeated blocks that each carry an author and something said."""

from __future__ import annotations

from collections.abc import Container
from typing import TYPE_CHECKING

from crawl_and_count import Comment, Note, Page
from crawl_and_count.extraction import GENERAL
from crawl_and_count.web import read_times

from ..found import Found, is_site_wide, link_to, number_in, site_id
from ..profile import Profile
from ..replies import opens_thread
from . import clues
from .blocks import Block, Slot, read_blocks
from .likeness import BEST_LIKENESS, SIGNS_NEEDED, is_comments_section, judge
from .lists import is_a_list
from .outline import MOST_TEXTS, Outline
from .runs import find_runs
from .slots import author_slots

if TYPE_CHECKING:
    from turbohtml import Element

_MOST_RUNS = 60
_AGREEMENT = 3  # how much more a run counts whose length is what the page states


def detect_comments(page: Page, profile: Profile) -> tuple[list[Found], list[Note]]:
    outline = Outline(page, profile.not_comments)
    note = Note(f"Only the first {MOST_TEXTS:,} texts were searched for comments. A site file's rule reads all.")
    found = best_run(outline, profile)
    if found and (profile.rules or profile.templates) and is_a_list(found):
        found = []
    return found, [note] if len(outline.texts) >= MOST_TEXTS else []


def best_run(
    outline: Outline, profile: Profile, stated: Container[int] = (), signs_needed: int = SIGNS_NEEDED
) -> list[Found]:
    best_score, best = 0.0, None
    for run in find_runs(outline)[:_MOST_RUNS]:
        weight = len(run) * (_AGREEMENT if len(run) in stated else 1)
        if weight * BEST_LIKENESS > best_score:
            likeness, slots = judge(outline, run, signs_needed)
            if weight * likeness > best_score:
                best_score, best = weight * likeness, (run, slots)
    return _comments(outline.page, read_blocks(outline, best[0]), best[1], profile) if best else []


def lone_post(outline: Outline, element: Element, profile: Profile) -> Found | None:
    """Read this element as one post, if it has words, a date, and a name that is marked as its author's."""
    blocks = read_blocks(outline, [box for box in outline.boxes if box.element == element][:1])
    slots = [slot for slot in author_slots(blocks) if slot.strength >= 2]
    if not (slots and blocks[0].prose and blocks[0].when):
        return None
    return next(iter(_comments(outline.page, blocks, slots, profile)), None)


def _comments(page: Page, blocks: list[Block], slots: list[Slot], profile: Profile) -> list[Found]:
    blocks = [block for block in blocks if block.name(slots)]
    if sum(bool(block.when) for block in blocks) >= 0.7 * len(blocks):  # the rest may be adverts and menus
        blocks = [block for block in blocks if block.when or clues.speaks_of_comments(block.parts[0].element)]
    said = ((block.id or place, block.name(slots), block.when, block.prose) for place, block in enumerate(blocks))
    blocks = list(dict(zip(said, blocks, strict=True)).values())  # a page may print its thread twice
    ids = [block.id for block in blocks]
    if len(set(ids)) * 2 <= len(ids):  # they name something else
        ids = [None] * len(ids)
    found = []
    times = read_times([block.when for block in blocks], profile.date_order, page.language)
    for block, written, time in zip(blocks, ids, times, strict=True):
        parts, name, number = [part.element for part in block.parts], block.name(slots), number_in(written or "")
        comment = Comment(
            id=site_id(written, number) if written and is_site_wide(written) else "",
            author=name,
            time=time or "",
            url=link_to(page, written),
            text=block.words(name),
            rule=GENERAL,
        )
        found.append(Found(comment, parts, number, when=block.when, places=block.places(slots)))
    if found and not is_comments_section(found[0].parts[0]):
        found[0].comment.opens = opens_thread(page, found[0])
    return found
