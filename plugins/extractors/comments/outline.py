"""A page's texts in one flat list, read once, so that any element's texts are a slice of it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from crawl_and_count import Page

from ..text import NOT_TEXT
from . import clues

if TYPE_CHECKING:
    from turbohtml import Element, Node

_LONGEST_SHORT_TEXT = 120
_MOST_TEXTS = 200_000
_HIGHEST_BLOCK = 9  # levels above an author or a date
_CONTAINERS = frozenset(
    [
        "div",
        "li",
        "article",
        "section",
        "tr",
        "table",
        "dl",
        "dt",
        "dd",
        "td",
        "p",
        "blockquote",
        "header",
        "h4",
        "h5",
        "h6",
    ]
)
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5"])
_VARYING_CLASS = re.compile(r"(?i)\d|odd|even|alt|first|last|clear|^by|active|unread|new|^row|^bg|line$|parent|child")


class Style(Struct, frozen=True, gc=False):
    """What an element's tag and classes say."""

    classes: tuple[str, ...]  # those that like elements share
    hints: tuple[tuple[int, str], ...]  # see `author_hint`
    is_title: bool
    is_prose: bool
    is_comment: bool


@lru_cache(maxsize=20_000)
def _style(tag: str, classes: str, meaning: str | None) -> Style:
    words = f"{classes} {meaning or ''}".split()
    return Style(
        tuple(name for name in classes.split() if not _VARYING_CLASS.search(name))[:3],
        tuple((hint, re.sub(r"\d+", "", word)) for word in words if (hint := clues.author_hint(word))),
        tag in _HEADINGS or bool(re.search("(?i)title|subject|headline", classes)),
        not clues.NOT_PROSE.search(classes),
        bool(clues.COMMENT.search(classes)),
    )


class Box(Struct, eq=False):  # with gc=False, freeing a long row of siblings would overflow the stack
    """An element, whose texts are `texts[start:end]`."""

    element: Element
    tag: str
    style: Style
    parent: Box | None
    link: str | None  # the target of the link that it lies in
    start: int
    end: int = 0
    has_clue: bool = False  # an author or a date lies not far below
    following: Box | None = None

    def chain(self, most: int) -> Iterator[Box]:
        """It and the boxes around it."""
        box: Box | None = self
        while box and most:
            yield box
            box, most = box.parent, most - 1

    @property
    def labels(self) -> str:
        return f"{self.element.attr('class', '')} {self.element.attr('id', '')}"


class Outline:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.texts: list[tuple[clues.Reading, Box]] = []
        self._boxes: list[Box] = []
        if body := page.dom.select_one("body"):
            self._read(body, set(body.select(f"{NOT_TEXT}, {clues.QUOTES}, {clues.FURNITURE}")))

    def _read(self, body: Element, skipped: set[Node]) -> None:
        from turbohtml import Element, Text

        texts, box = self.texts, Box(body, "body", _style("body", "", None), None, None, 0)
        stack, before = [iter(body)], None
        while len(texts) < _MOST_TEXTS:
            node = next(stack[-1], None)
            if node is None:
                box.end = len(texts)
                if not box.parent:
                    return
                stack.pop()
                before, box = box, box.parent
            elif type(node) is Text:
                if not (raw := node.data).isspace():
                    self._add_text(raw, box)
            elif type(node) is Element and len(node) and node not in skipped:
                tag, attr = node.tag, node.attr
                style = _style(tag, attr("class") or "", attr("itemprop"))
                box = Box(node, tag, style, box, attr("href") if tag == "a" else box.link, len(texts))
                if before:
                    before.following, before = box, None
                self._boxes.append(box)
                stack.append(iter(node))

    def _add_text(self, raw: str, box: Box) -> None:
        raw = raw.strip()
        if len(raw) > _LONGEST_SHORT_TEXT:
            self.texts.append((clues.Reading(raw, False, False, ""), box))
            return
        reading = clues.read_short_text(raw)
        self.texts.append((reading, box))
        if reading.is_when or box.tag == "time" or (reading.name and _may_be_author(box)):
            for above in box.chain(_HIGHEST_BLOCK):
                above.has_clue = True

    def runs(self) -> list[list[Box]]:
        """Elements of one kind that each hold an author or a date, the longest runs first."""
        runs = defaultdict[tuple[str, ...], list[Box]](list)
        for box in self._boxes:
            if box.has_clue and box.end and (box.tag in _CONTAINERS or "-" in box.tag):
                for kind in _kinds(box):
                    runs[kind].append(box)
        distinct = {tuple(run): run for run in runs.values() if len(run) > 1 or self._may_be_lone_comment(run[0])}
        return sorted(distinct.values(), key=len, reverse=True)

    def _may_be_lone_comment(self, box: Box) -> bool:
        before = self.texts[max(box.start - 2, 0) : box.start]
        return any(clues.COMMENT.search(near.labels) for near in box.chain(3)) or any(
            len(reading.text) < 100 and clues.COMMENTS_HEADING.search(reading.text) for reading, _ in before
        )


def _may_be_author(box: Box) -> bool:
    if box.link and clues.PROFILE_LINK.search(box.link):
        return True
    return any(
        near.tag == "cite" or near.style.is_comment or any(hint > 0 for hint, _ in near.style.hints)
        for near in box.chain(3)
    )


def _kinds(box: Box) -> Iterator[tuple[str, ...]]:
    for name in box.style.classes:
        yield box.tag, name
    written = box.element.attr("id") or ""
    if written and (prefix := re.sub(r"\d.*", "#", written)) != written:
        yield box.tag, "#", prefix
    elif not box.style.classes:
        yield tuple(f"{above.tag} {above.style.classes}" for above in box.chain(3))
