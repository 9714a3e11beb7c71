"""What each element of a run holds: something said, a date, and texts that could be a name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from crawl_and_count import read_date
from crawl_and_count.web import any_word

from ..found import Places, date_text, elements
from ..own_words import lines_of, words_in
from . import clues
from .outline import Box, Outline

if TYPE_CHECKING:
    from turbohtml import Element

_TEXTS_PER_BLOCK = 200
_SIBLINGS_PER_BLOCK = 3
_ROWS = ("tr", "tbody", "table")
_PARAGRAPHS = ("p", "pre", "ul", "ol")
_STANDS_OUT = ("a", "b", "strong", "h3", "h4", "h5", "h6", "dt")
ID_ATTRIBUTES = ("id", "data-comment-id", "data-post-id", "data-id", "name")
ID = re.compile(r"[A-Za-z_-]*\d+|(?i:comment|post|reply|message)[-_][\w-]*\d[\w-]*")
_MONTH_ALONE = re.compile(r"\D+\d{4}\W*")
_LABELLED_DAY = re.compile(rf"(?!{any_word('posted', 'date')})[^\d:]+:[^:]+")
_LABELLED_MINUTE = re.compile(r"[^\d:]+:.*\d:\d\d")
_OF_A_PERSON = re.compile("(?i)user|prof|av")


class Slot(NamedTuple):
    """A place for a name, which other blocks share."""

    strength: int  # 0 for any text, 1 for one that stands out, 2 for a person, 3 for an author
    place: str


INTRODUCED = Slot(2, "said")  # by words such as "by" or "says"


class Block:
    def __init__(self, outline: Outline, parts: list[Box], end: int) -> None:
        """Its own texts stop at `end`, where its replies begin."""
        self.parts = parts
        self.outline, self._end = outline, end
        self._bylines: dict[Slot, Element] = {}
        self._body: Element | None = None
        self.texts = outline.texts[parts[0].start : min(end, parts[0].start + _TEXTS_PER_BLOCK)]

    @cached_property
    def prose(self) -> str:
        """The longest text that is no link, date or label."""
        return max(
            (
                reading.text
                for place, (reading, box) in enumerate(self.texts)
                if not (box.link or reading.is_label or (reading.is_when and len(reading.text) < 60))
                and (box.style.is_prose or len(reading.text) > 60)
                and not (reading.name and _may_hold_a_name(box, is_first=place == 0))
            ),
            key=len,
            default="",
        )

    @cached_property
    def _dated(self) -> tuple[str, Element | None]:
        """The first date, unless a better one follows a vague "May 2013", or a day with a label, such as of joining."""
        if not (dates := list(islice(self._dates(), 3))):
            return "", None
        short = [date for date in dates if len(date[0]) < 60]
        if _MONTH_ALONE.fullmatch(dates[0][0]):
            return next((date for date in short if clues.TIMED.search(date[0]) or read_date(date[0])), dates[0])
        if _LABELLED_DAY.fullmatch(dates[0][0]):
            return next((date for date in short if _LABELLED_MINUTE.match(date[0]) and read_date(date[0])), dates[0])
        return dates[0]

    def _dates(self) -> Iterator[tuple[str, Element]]:
        before = ""
        for reading, box in self.texts:
            if (reading.is_when or box.tag == "time") and not clues.is_other_date(before, reading.text[:120]):
                yield date_text(box.element) if len(box.element) == 1 else reading.text, box.element
            before = reading.text[:20] if reading.text.endswith((":", "ed", "since", "seit")) else ""

    @property
    def when(self) -> str:
        return self._dated[0]

    @cached_property
    def names(self) -> dict[Slot, str]:
        """By slot, the first text that could be a name."""
        names: dict[Slot, str] = {}
        for place, (reading, box) in enumerate(self.texts[: self.parts[0].end - self.parts[0].start]):
            if reading.name and not (box.link and (self._is_this_page(box.link) or self._is_mentioned(place))):
                for slot in _slots(box, self.parts, said=self._is_introduced(place), is_first=not names):
                    # A bare number is a name only where the markup says so.
                    if slot not in names and (slot.strength >= 2 or any(map(str.isalpha, reading.name))):
                        names[slot], self._bylines[slot] = reading.name, box.element
        return names

    def places(self, slots: list[Slot]) -> Places:
        """To be asked for after `words`."""
        byline = next((self._bylines[slot] for slot in slots if slot in self.names), None)
        return Places(byline, self._dated[1], self._body, self._identified[1])

    def name(self, slots: list[Slot]) -> str:
        return next((self.names[slot] for slot in slots if slot in self.names), "")

    def words(self, author: str) -> str:
        """What it says: the smallest element around its prose, or else its texts apart from the byline."""
        byline = [box for reading, box in self.texts if _is_byline(reading, box, author)]
        said = next((box for reading, box in self.texts if reading.text == self.prose), None)
        if said is None:
            return lines_of(reading.text for reading, box in self.texts if box not in byline and not reading.is_label)

        def holds_byline(box: Box) -> bool:
            return box.end > self._end or any(near is box for each in byline for near in each.chain(30))

        body = None
        for box in said.chain(30):
            if holds_byline(box):
                break
            body = body if body and box.tag in _ROWS else box  # the cell beside the words may be about the author
            if box in self.parts or box.style.is_body:
                break
        if body is None:  # bare text beside the byline
            return lines_of(
                reading.text
                for reading, box in self.texts
                if (box is said or box.parent is said) and not _is_byline(reading, box, author) and not reading.is_label
            )
        paragraphs, self._body = [body], None if body.tag == "p" else body.element
        if body.tag == "p":  # its neighbours of the same kind go on with it
            boxes = dict.fromkeys(near for _, box in self.texts for near in box.chain(4) if near.parent is body.parent)
            paragraphs = [
                box for box in boxes if box.tag in _PARAGRAPHS and box.style.is_prose and not holds_byline(box)
            ]
        return "\n\n".join(filter(None, (words_in(box.element, self.outline.page) for box in paragraphs or [body])))

    def _is_mentioned(self, place: int) -> bool:
        """Whether it follows an "@" at the start of a sentence, or within one."""
        if not 0 < place < len(self.texts) - 1:
            return False
        (before, around), (after, goes_on) = self.texts[place - 1], self.texts[place + 1]
        return before.text.endswith("@") and goes_on is around and not (after.is_when and len(after.text) < 40)

    def _is_introduced(self, place: int) -> bool:
        """Whether words such as "by" or "says" stand in the text, or beside it."""
        reading = self.texts[place][0]
        before = self.texts[place - 1][0].text if place else ""
        after = self.texts[place + 1][0].text if place + 1 < len(self.texts) else ""
        return (
            (len(reading.name) < len(reading.text) - 2 and not reading.text.startswith(f"{reading.name} : "))
            or bool(len(before) < 60 and clues.INTRODUCES.search(before))
            or bool(len(after) < 60 and clues.SPEAKS.match(after))
        )

    @cached_property
    def _identified(self) -> tuple[str | None, Element | None]:
        for element in _id_holders(self.parts[0].element):
            for attribute in ID_ATTRIBUTES:
                if (value := element.attr(attribute)) and ID.fullmatch(value):
                    return value, element
        return None, None

    @property
    def id(self) -> str | None:
        return self._identified[0]

    @property
    def is_timed(self) -> bool:
        """Posts tell the time of day, or their age. Articles seldom do."""
        return any(
            reading.is_when and len(reading.text) < 60 and clues.TIMED.search(reading.text) for reading, _ in self.texts
        )

    @property
    def is_labelled_a_post(self) -> bool:
        """Its classes say so, and which of its parts holds the words."""
        return bool(clues.POST_OR_MESSAGE.search(clues.labels(self.parts[0].element))) and any(
            near.style.is_body for _, box in self.texts[:10] for near in box.chain(3)
        )

    @property
    def has_main_heading(self) -> bool:
        return any(near.tag == "h1" for _, box in self.texts[:10] for near in box.chain(2))

    @property
    def starts_with_byline(self) -> bool:
        return bool(self.texts and self.texts[0][0].name) and all(
            near.tag != "h1" for near in self.texts[0][1].chain(2)
        )

    def texts_around(self, around: Box) -> list[tuple[clues.Reading, Box]]:
        """Those of a box that holds this block and no other."""
        if around is self.parts[0]:
            return self.texts
        return self.outline.texts[around.start : min(around.end, around.start + _TEXTS_PER_BLOCK)]

    def heading(self, around: Box, author: str) -> str:
        headings = (
            reading.text
            for reading, box in self.outline.texts[around.start : min(around.end, around.start + 10)]
            if any(near.tag in ("h1", "h2", "h3") for near in box.chain(2))
            and not (reading.is_when or reading.is_label or reading.name == author)
        )
        return next(headings, "")

    def _is_this_page(self, href: str) -> bool:
        """A link to the page itself is a title or a permalink, in whichever language."""
        page = self.outline.page
        return "#" not in href and page.url.endswith(href[-8:]) and page.resolve(href) == page.url


def _may_hold_a_name(box: Box, is_first: bool) -> bool:
    return (is_first and box.tag != "p") or bool(box.style.hints) or box.tag in ("b", "cite", "strong")


def _is_byline(reading: clues.Reading, box: Box, author: str) -> bool:
    """A comment's own sentence can hold its author's name or a date too, but not in an element meant for that."""
    if reading.name == author or (reading.is_when and len(reading.text) < 60) or box.tag == "time":
        is_meant_for_it = box.style.hints or not all(near.style.is_prose for near in box.chain(2))
        return bool(is_meant_for_it) or not any(near.style.is_body for near in box.chain(4))
    return "#" in (box.link or "") and any(near.style.is_title for near in box.chain(2))  # its subject


def read_blocks(outline: Outline, run: list[Box], sample: int | None = None) -> list[Block]:
    starts = [box.start for box in run[1 : sample and sample + 1]] + [len(outline.texts)]
    blocks = [Block(outline, [box], min(box.end, end)) for box, end in zip(run[:sample], starts, strict=False)]
    if len({block.prose for block in blocks if len(block.prose) > 20}) * 2 >= len(blocks):  # a subject repeats
        return blocks
    # Some markup has no element around a comment: a heading is followed by its text.
    spans = [
        [box, *islice(_before(box, end), _SIBLINGS_PER_BLOCK)] for box, end in zip(run[:sample], starts, strict=False)
    ]
    if sum(len(parts) > 1 for parts in spans) <= 0.7 * len(spans):
        return blocks
    del spans[-1][min(map(len, spans)) :]  # nothing marks the end of the last one
    return [Block(outline, parts, min(parts[-1].end, end)) for parts, end in zip(spans, starts, strict=False)]


def _before(box: Box, end: int) -> Iterator[Box]:
    while box.following and box.following.start < end:
        yield (box := box.following)


def _id_holders(block: Element) -> Iterator[Element]:
    """The block, an anchor before it, a wrapper of it alone, and then what is inside it."""
    yield block
    yield from (before for before in islice(elements(block.previous_siblings), 1) if before.tag == "a")
    for above in elements(islice(block.ancestors, 2)):
        may_wrap = above.tag in ("li", "article", "tr") or clues.COMMENT.search(above.attr("id") or "")
        if may_wrap and next(above.iter_elements(block.tag), None) == block:
            yield above
    yield from (inner for inner in islice(block.iter_elements(), 60) if not _OF_A_PERSON.search(clues.labels(inner)))


def _slots(box: Box, parts: list[Box], said: bool, is_first: bool) -> Iterator[Slot]:
    path: list[Box] = []
    for step in box.chain(30):
        if step in parts:
            path = path or [step]
            break
        path.append(step)
    hints = [hint for step in path for hint in step.style.hints]
    nearest = next((step.style.hints for step in path if step.style.hints), ())
    denied = bool(nearest) and max(nearest)[0] < 0 and not (said and _speaks(box))
    if box.link and clues.is_profile_link(box.link) and not (denied and box.tag != "a" and box.style.hints):
        yield Slot(3, "profile link")
    if denied:
        return
    yield from (Slot(strength, label) for strength, label in hints if strength > 0)
    if said or any(step.tag == "cite" and step.end - step.start <= 2 for step in path):
        yield INTRODUCED
    # Guests have no link, and the owner has a colour, so neither is a part of the place.
    own = (step for step in path if step.tag != "a" and step not in parts and not _is_colour(step))
    is_address = not is_first and box.tag == "a" and box.link == f"mailto:{box.element.text}"
    stands_out = not is_address and any(step.tag in _STANDS_OUT for step in path[:2])
    yield Slot(int(stands_out), " ".join([f"{step.tag}.{step.style.classes[:1]}" for step in own]))


def _is_colour(box: Box) -> bool:
    return box.tag == "font" and box.element.matches("font > [color]:not([size], [face])")


def _speaks(box: Box) -> bool:
    """A "said" outweighs a class such as `commenttitle`."""
    line = box.parent if box.tag == "a" and box.parent else box
    return line.end - line.start < 4 and bool(clues.SPEAKS.search(line.element.text[:100]))
