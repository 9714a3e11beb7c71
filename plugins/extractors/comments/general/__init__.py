"""The detector for unknown markup: repeated blocks that each carry an author and something said."""

from crawl_and_count import Hit, Page, read_dates

from ..comment import Comments, identify_by_content, is_site_wide, number_in, site_scopes
from . import clues
from .blocks import Block, Slot, read_blocks
from .likeness import BEST_LIKENESS, judge
from .outline import MOST_TEXTS, Outline
from .runs import find_runs

RULE = "general"
_MOST_RUNS = 60


def detect_comments(page: Page) -> Comments:
    outline = Outline(page)
    best_score, best = 0.0, None
    for run in find_runs(outline)[:_MOST_RUNS]:
        if len(run) * BEST_LIKENESS < best_score:
            break
        likeness, slots = judge(outline, run)
        if len(run) * likeness > best_score:
            best_score, best = len(run) * likeness, (run, slots)
    comments = _comments(page, read_blocks(outline, best[0]), best[1]) if best else Comments([], [])
    if len(outline.texts) >= MOST_TEXTS:
        comments.note = f"Only the first {MOST_TEXTS:,} texts were searched for comments. A site file's rule reads all."
    return comments


def _comments(page: Page, blocks: list[Block], slots: list[Slot]) -> Comments:
    blocks = [block for block in blocks if block.name(slots)]
    if sum(bool(block.when) for block in blocks) >= 0.7 * len(blocks):  # the rest may be adverts and menus
        blocks = [block for block in blocks if block.when or clues.speaks_of_comments(block.parts[0].element)]
    ids = [block.id for block in blocks]
    if len(set(ids)) * 2 <= len(ids):  # they name something else
        ids = [None] * len(ids)
    scoped, dates = zip(site_scopes(page, ids), ids, strict=True), read_dates([block.when for block in blocks])
    identities = [scope + number_in(id) if id and is_site_wide(id) else None for scope, id in scoped]
    hits = [
        Hit(block.name(slots), identity, date=date, anchor=id, rule=RULE)
        for block, identity, id, date in zip(blocks, identities, ids, dates, strict=True)
    ]
    return identify_by_content(page, Comments(hits, [[part.element for part in block.parts] for block in blocks]))
