"""A page's texts in one flat list, read once, so that any element's texts are a slice of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from crawl_and_count import Page
from crawl_and_count.web import NOT_TEXT

from . import clues

if TYPE_CHECKING:
    from turbohtml import Element, Node

_LONGEST_SHORT_TEXT = 120
_AGE = re.compile(r"(?:\w+ ){0,2}(?:\d+|an?) \w+")  # such as "almost 3 years", whose "ago" stands beside it
MOST_TEXTS = 200_000
_CLUE_REACH = 9  # a block is at most so many levels above its author or date
_HINT_REACH = 3  # and a name so many below the element that says what it is
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5"])
_VARYING_CLASS = re.compile(r"(?i)\d|odd|even|alt|first|last|clear|^by|active|unread|new|^row|^bg|line$|parent|child")


class Style(Struct, frozen=True, gc=False):
    """What an element's tag and classes say."""

    classes: tuple[str, ...]  # those that like elements share
    hints: tuple[tuple[int, str], ...]  # see `author_hint`
    is_title: bool
    is_prose: bool
    is_body: bool  # of a comment, without its byline
    may_hold_author: bool


@lru_cache(maxsize=20_000)
def _style(tag: str, classes: str, meaning: str | None) -> Style:
    words = f"{classes} {meaning or ''}".split()
    hints = tuple((hint, re.sub(r"\d+", "", word)) for word in words if (hint := clues.author_hint(word)))
    return Style(
        tuple(name for name in classes.split() if not _VARYING_CLASS.search(name))[:3],
        hints,
        tag in _HEADINGS or bool(re.search("(?i)title|subject|headline", classes)),
        not clues.NOT_PROSE.search(classes),
        any(map(clues.BODY.fullmatch, words)),
        tag == "cite" or bool(clues.COMMENT.search(classes)) or any(hint > 0 for hint, _ in hints),
    )


class Box(Struct, eq=False):  # with gc=False, freeing a long row of siblings would overflow the stack
    """An element, whose texts are `texts[start:end]`."""

    element: Element
    tag: str
    style: Style
    parent: Box | None
    link: str | None  # the target of the link that it lies in
    start: int
    hint_reach: int = 0  # positive if an element not far above may hold an author
    clue_reach: int = 0  # positive if an author, a date or a comment's id lies not far below
    end: int = 0
    following: Box | None = None

    def chain(self, most: int) -> Iterator[Box]:
        """It and the boxes around it."""
        box: Box | None = self
        while box and most:
            yield box
            box, most = box.parent, most - 1


def names_a_speaker(reading: clues.Reading, box: Box) -> bool:
    """Whether it is a heading such as "Ann commented:"."""
    return box.tag in _HEADINGS and bool(reading.name and clues.HAS_COMMENTED.search(reading.text))


class Outline:
    def __init__(self, page: Page, not_comments: list[str]) -> None:
        self.page = page
        self.texts: list[tuple[clues.Reading, Box]] = []
        self.boxes: list[Box] = []
        if body := page.dom.find("body"):
            skipped = page.select(", ".join([NOT_TEXT, clues.QUOTES, clues.FURNITURE, clues.ARTICLES, *not_comments]))
            self._read(body, set(skipped))

    def _read(self, body: Element, skipped: set[Node]) -> None:
        from turbohtml import Element, Text

        meanings = {element: element.attr("itemprop") for element in body.select("[itemprop]")}
        meanings |= dict.fromkeys(body.select(clues.SIGNED), "byline")
        numbered = {each for each in body.select("[id]") if clues.is_comments_id(each.attr("id") or "")}
        texts, box = self.texts, Box(body, "body", _style("body", "", None), None, None, 0)
        stack, before = [iter(body)], None
        while len(texts) < MOST_TEXTS:
            node = next(stack[-1], None)
            if type(node) is Text:
                if not (raw := node.data).isspace():
                    self._add_text(raw.strip(), box)
            elif type(node) is Element:
                if len(node) and node not in skipped:
                    tag = node.tag
                    style = _style(tag, node.attr("class") or "", meanings.get(node) if meanings else None)
                    link = node.attr("href") if tag == "a" else box.link
                    may_hold_author = style.may_hold_author or (tag == "li" and clues.speaks_of_comments(node))
                    reach = _HINT_REACH if may_hold_author else box.hint_reach - 1
                    box = Box(node, tag, style, box, link, len(texts), reach)
                    if node in numbered:
                        box.clue_reach = _CLUE_REACH
                    if before is not None:
                        before.following, before = box, None
                    self.boxes.append(box)
                    stack.append(iter(node))
            elif node is None:
                box.end = len(texts)
                if box.parent is None:
                    return
                stack.pop()
                before, box = box, box.parent
                if before.clue_reach > box.clue_reach:
                    box.clue_reach = before.clue_reach - 1

    def _add_text(self, text: str, box: Box) -> None:
        if len(text) > _LONGEST_SHORT_TEXT:
            self.texts.append((clues.Reading(text, False, False, ""), box))
            return
        reading = clues.read_short_text(text)
        may_be_author = reading.name and (box.hint_reach > 0 or (box.link and clues.is_profile_link(box.link)))
        if not reading.is_when and _AGE.fullmatch(reading.text) and clues.has_time_as_title(box.element):
            reading = clues.Reading(reading.text, True, False, "")
        self.texts.append((reading, box))
        if may_be_author or reading.is_when or box.tag == "time" or names_a_speaker(reading, box):
            box.clue_reach = _CLUE_REACH
