"""The detector for unknown markup: repeated blocks that each carry an author and something said."""

from crawl_and_count import Comment, Note, Page
from crawl_and_count.web import read_times

from ..found import Found, is_site_wide, link_to, number_in, site_id
from ..replies import opens_thread
from . import clues
from .blocks import Block, Slot, read_blocks
from .likeness import BEST_LIKENESS, is_comments_section, judge
from .outline import MOST_TEXTS, Outline
from .runs import find_runs

RULE = "general"
_MOST_RUNS = 60


def detect_comments(page: Page) -> tuple[list[Found], list[Note]]:
    outline = Outline(page)
    best_score, best = 0.0, None
    for run in find_runs(outline)[:_MOST_RUNS]:
        if len(run) * BEST_LIKENESS < best_score:
            break
        likeness, slots = judge(outline, run)
        if len(run) * likeness > best_score:
            best_score, best = len(run) * likeness, (run, slots)
    found = _comments(page, read_blocks(outline, best[0]), best[1]) if best else []
    note = Note(f"Only the first {MOST_TEXTS:,} texts were searched for comments. A site file's rule reads all.")
    return found, [note] if len(outline.texts) >= MOST_TEXTS else []


def _comments(page: Page, blocks: list[Block], slots: list[Slot]) -> list[Found]:
    blocks = [block for block in blocks if block.name(slots)]
    if sum(bool(block.when) for block in blocks) >= 0.7 * len(blocks):  # the rest may be adverts and menus
        blocks = [block for block in blocks if block.when or clues.speaks_of_comments(block.parts[0].element)]
    ids = [block.id for block in blocks]
    if len(set(ids)) * 2 <= len(ids):  # they name something else
        ids = [None] * len(ids)
    found = []
    for block, written, time in zip(blocks, ids, read_times([block.when for block in blocks]), strict=True):
        parts, name, number = [part.element for part in block.parts], block.name(slots), number_in(written or "")
        comment = Comment(
            id=site_id(written, number) if written and is_site_wide(written) else "",
            author=name,
            time=time or "",
            url=link_to(page, written),
            text=block.words(name),
            rule=RULE,
        )
        found.append(Found(comment, parts, number))
    if found and not is_comments_section(found[0].parts[0]):
        found[0].comment.opens = opens_thread(page, found[0])
    return found
