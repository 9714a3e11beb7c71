"""Judges how much a run looks like comments. The less its markup says, the more its content must."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import islice, starmap
from typing import TYPE_CHECKING

from crawl_and_count import Page
from crawl_and_count.web import read_times

from ..found import elements
from ..titles import REPLY_PREFIX
from . import clues
from .blocks import INTRODUCED, Slot, read_blocks
from .outline import Box, Outline, names_a_speaker
from .runs import surroundings
from .slots import author_slots
from .teasers import have_plain_titles, have_titles

if TYPE_CHECKING:
    from turbohtml import Element

BEST_LIKENESS = 1.5
SIGNS_NEEDED = 5  # of a forum, on a page that is judged alone
_SAMPLE = 12


class Sample:
    """The first members of a run."""

    def __init__(self, outline: Outline, run: list[Box]) -> None:
        self.run = run
        self.blocks = read_blocks(outline, run, _SAMPLE)

    @cached_property
    def surroundings(self) -> list[Box]:
        return surroundings(self.run, _SAMPLE)

    @cached_property
    def is_marked(self) -> bool:
        """Whether most have a class that speaks of comments, or start with a heading that says who speaks."""
        marked = (
            clues.speaks_of_comments(block.parts[0].element) or any(starmap(names_a_speaker, block.texts[:1]))
            for block in self.blocks
        )
        return self.share(marked) >= 0.5

    def share(self, tests: Iterable[object]) -> float:
        return sum(map(bool, tests)) / len(self.blocks)


def judge(outline: Outline, run: list[Box], signs_needed: int = SIGNS_NEEDED) -> tuple[float, list[Slot]]:
    """The likeness, which is 0 for no comments at all, and where the authors' names are."""
    sample = Sample(outline, run)
    if sample.share(clues.LETTER.search(block.prose) for block in sample.blocks) < 0.6:  # a list's rows hold figures
        return 0, []
    if not _has_any_sign(sample) or have_titles(sample.blocks, sample.surroundings):
        return 0, []
    slots = author_slots(sample.blocks)
    likeness = _Signs(sample, slots, signs_needed).likeness() if slots else 0
    if likeness and _lists_other_pages(sample, slots, outline.page):
        return 0, []
    return likeness, slots


def _has_any_sign(sample: Sample) -> bool:
    """Looking for names is the most work, and most runs are menus."""
    return (
        any(block.when or block.id or block.is_labelled_a_post for block in sample.blocks)
        or sample.is_marked
        or any(is_comments_section(box.element) for box in sample.run[:2])
    )


def _lists_other_pages(sample: Sample, slots: list[Slot], page: Page) -> bool:
    """A list of topics, of excerpts or of one member's posts may have no marked titles, and all that a thread has."""
    names = [block.name(slots) for block in sample.blocks]
    if len(set(names)) == 1 and clues.is_page_of(names[0], page):
        return True
    # Among comments, a subject may link to its own comment.
    return not is_comments_section(sample.run[0].element) and have_plain_titles(sample.blocks, names)


class _Signs:
    """Each number is a share of the sample's blocks."""

    def __init__(self, sample: Sample, slots: list[Slot], signs_needed: int) -> None:
        self.signs_needed = signs_needed
        self.sample, self.run, self.blocks = sample, sample.run, sample.blocks
        self.slot, self.strength = slots[0], slots[0].strength
        self.names = [block.name(slots) for block in self.blocks]
        said = [block.prose if block.prose != name else "" for block, name in zip(self.blocks, self.names, strict=True)]
        self.named = sample.share(self.names)
        self.dated = sample.share(block.when for block in self.blocks)
        self.varied = sample.share(set(said))
        self.wordy = sample.share(prose.count(" ") >= 4 or len(prose) > 25 for prose in said)
        self.is_marked = sample.is_marked

    @cached_property
    def is_numbered(self) -> bool:
        return self.sample.share({block.id for block in self.blocks}) > 0.7

    def likeness(self) -> float:
        if not self._fit():
            return 0
        return self.named * (0.3 + 0.1 * self.strength + 0.3 * self.dated + 0.5 * self.varied + 0.1 * self.is_marked)

    def _fit(self) -> bool:
        headed = [block for block in self.blocks[1:] or self.blocks if block.has_main_heading]
        are_typed = (
            self.is_marked and len(headed) * 3 <= len(self.blocks) and all(each.starts_with_byline for each in headed)
        )
        if self.named < 0.6 or not self.varied or (headed and not are_typed):
            return False
        if len(self.run) == 1:
            return self._fit_a_lone_comment()
        if self.is_marked:
            return self._fit_marked_comments()
        if self.varied < 0.6 or self._fit_articles():
            return False
        if _in_comments(self.run[0].element):
            return self._fit_a_comments_section()
        return self._fit_a_forum() or self._fit_the_form_below()

    def _fit_the_form_below(self) -> bool:
        """An article may end with dated notes too, but those have no authors who return."""
        has_regulars = 1 < len(set(self.names)) < len(self.names)
        return has_regulars and _is_before_a_form(self.run[-1].element) and self._fit_a_comments_section()

    def _fit_a_lone_comment(self) -> bool:
        (box,), (block,), (name,) = self.run, self.blocks, self.names
        if box.element.select_one("textarea, input[type=text], input[type=password], hr ~ hr"):
            return False
        is_labelled = self.is_marked and self.strength >= 2
        is_plain = self.wordy > 0 and box.end - box.start <= 12 and not block.heading(box, name)
        is_clear = is_labelled or (is_plain and not name.endswith(("?", "!")) and len(block.when) < 60)
        is_comment = self.dated > 0 or (is_labelled and (self.is_numbered or self.strength == 3))
        return is_clear and is_comment and _in_comments(box.element)

    def _fit_marked_comments(self) -> bool:
        if self.varied < 0.5 and self.strength < 2:
            return False
        if self.dated >= 0.6:
            return True
        are_alike = self.sample.share(self.slot in block.names for block in self.blocks) > 0.8 and self.strength >= 1
        return are_alike and (self.is_numbered or len(self.run) > 2 or (self.strength == 3 and self.varied == 1))

    def _fit_articles(self) -> bool:
        """Articles each have a heading of their own. Posts share their thread's."""
        placed = zip(self.blocks, self.sample.surroundings, self.names, strict=True)
        headings = {REPLY_PREFIX.sub("", block.heading(around, name)) for block, around, name in placed}
        return self.sample.share(headings) > 0.7 or self._are_by_one_under_titles()

    def _are_by_one_under_titles(self) -> bool:
        """A byline that never varies was passed over, and the headings were taken for names."""
        bylines = {block.names.get(INTRODUCED) for block in self.blocks}
        are_headings = self.strength < 2 and self.slot.place.startswith(("h2.", "h3."))
        return are_headings and len(bylines) == 1 and None not in bylines and len(set(self.names)) == len(self.names)

    def _fit_a_comments_section(self) -> bool:
        if self.dated >= 0.7 and self.slot.place:
            return True
        have_ids = self.sample.share(clues.is_comments_id(block.id or "") for block in self.blocks) > 0.7
        return self.strength + have_ids >= 2 and self.named > 0.8 and (self.is_numbered or self.wordy > 0.5)

    def _fit_a_forum(self) -> bool:
        """Nothing says "comment", so it takes several signs."""
        is_timed = self.sample.share(block.is_timed for block in self.blocks) > 0.7
        is_labelled = self.strength == 3 and self.sample.share(block.is_labelled_a_post for block in self.blocks) > 0.7
        if self.wordy < 0.4 or self.strength < 1:
            return False
        if not (is_timed or self.is_numbered or is_labelled or self._runs_forward()):
            return False
        signs = (
            any(clues.POST.search(clues.labels(box.element)) for box in self.run[0].chain(2)),
            self.is_numbered,
            is_timed,
            len(set(self.names)) < len(self.names),  # authors return
            self._runs_forward(),
            self.strength == 3,
            self.dated >= 0.7,
            len(self.run) > 2,
            self.strength == 3 and len(self.run) > 4,
        )
        return sum(signs) >= self.signs_needed

    def _runs_forward(self) -> bool:
        """A thread starts with its oldest post, and a list of articles with its newest."""
        times = [time or "" for time in read_times([block.when for block in self.blocks])]
        return all(times) and times[0] < times[-1] and times == sorted(times)


def is_comments_section(element: Element) -> bool:
    """Whether a block is a comment on an article, and no post on a forum."""
    return clues.speaks_of_comments(element) or _in_comments(element)


def _is_before_a_form(element: Element) -> bool:
    """Whether a form for comments comes next."""
    after = islice(elements(element.next_siblings), 2)
    return any(each.matches(clues.COMMENT_FORM) or each.select_one(clues.COMMENT_FORM) for each in after)


def _in_comments(element: Element) -> bool:
    """Whether a container around it or a heading just before it speaks of comments, or the page is a guestbook."""
    for above in elements([element, *islice(element.ancestors, 4)]):
        if above.tag == "body":
            break
        if above != element and above.has_class("comment"):  # one comment, of which this is only a part
            break
        if above != element and above.select_one("h1"):  # it holds the article too
            break
        if above != element and clues.speaks_of_comments(above):
            return True
        for before in islice((each for each in elements(above.previous_siblings) if each.tag != "br"), 2):
            if len(text := before.text.strip()) < 100 and clues.COMMENTS_HEADING.search(text):
                return before.matches("h1, h2, h3, h4, h5, h6, :has(h2, h3, h4)") or not before.select_one("a")
    title = (element.closest("html") or element).select_one("title")
    return bool(title and clues.GUESTBOOK.search(title.text))
