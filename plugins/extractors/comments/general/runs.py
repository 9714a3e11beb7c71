"""Runs: elements of one kind, of which each might be a comment."""

import re
from collections import defaultdict
from collections.abc import Hashable
from itertools import pairwise

from . import clues
from .blocks import Block
from .outline import Box, Outline, names_a_speaker

_CONTAINERS = {"div", "li", "article", "section", "p", "blockquote", "header", "h4", "h5", "h6"}
_CONTAINERS |= {"table", "tr", "td", "dl", "dt", "dd", "ul"}
_FROM_FIRST_DIGIT = re.compile(r"\d.*")


def find_runs(outline: Outline) -> list[list[Box]]:
    """Those whose members each hold an author or a date, the longest first."""
    runs = defaultdict[Hashable, list[Box]](list)
    for box in outline.boxes:
        if box.clue_reach and box.end and (box.tag in _CONTAINERS or "-" in box.tag or _heads_a_post(box, outline)):
            for name in box.style.classes:
                runs[box.tag, name].append(box)
            written = box.element.attr("id")
            if written and (prefix := _FROM_FIRST_DIGIT.sub("#", written)) != written:
                runs[box.tag, "#", prefix].append(box)
            if not box.style.classes and written != "comments":  # which holds them all, beside the article
                runs[tuple([(above.tag, above.style.classes) for above in box.chain(3)])].append(box)
            if box.tag == "tr" and (cell := box.element.select_one("td[class], th[class], td[rowspan]")):
                # Where a post takes several rows, their first cells tell them apart.
                runs[box.tag, ">", _FROM_FIRST_DIGIT.sub("", cell.attr("class") or "")].append(box)
    found = [*runs.values(), *(_dated_rows(run, outline) for run in runs.values())]
    distinct = {tuple(run): run for run in found if len(run) > 1 or (run and _may_be_lone_comment(run[0], outline))}
    return sorted(distinct.values(), key=len, reverse=True)


def _dated_rows(run: list[Box], outline: Outline) -> list[Box]:
    """A post's row and the row of buttons under it may look alike, but for the date."""
    return [row for row in run if Block(outline, [row], row.end).when] if run[0].tag == "tr" else []


def _heads_a_post(box: Box, outline: Outline) -> bool:
    """Any other of these ranks is an article's title."""
    texts = outline.texts[box.start : box.end] if box.tag in ("h2", "h3") else ()
    sign = clues.TIMED if box.tag == "h3" else clues.SPEAKS
    return any(
        (reading.is_when and sign.search(reading.text)) or names_a_speaker(reading, own) for reading, own in texts
    )


def _may_be_lone_comment(box: Box, outline: Outline) -> bool:
    before = outline.texts[max(box.start - 2, 0) : box.start]
    return any(clues.speaks_of_comments(near.element) for near in box.chain(3)) or any(
        len(reading.text) < 100 and clues.COMMENTS_HEADING.search(reading.text) for reading, _ in before
    )


def surroundings(run: list[Box], sample: int) -> list[Box]:
    """For each of the first members, the largest box that holds no other."""
    largest = []
    for place, box in enumerate(run[:sample]):
        low = run[place - 1].start if place else -1
        high = run[place + 1].start if place + 1 < len(run) else float("inf")
        for inner, outer in pairwise(box.chain(8)):
            if len(run) == 1 or outer.start <= low or outer.end > high or outer.tag == "body":
                box = inner
                break
        largest.append(box)
    return largest
