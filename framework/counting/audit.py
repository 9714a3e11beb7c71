"""Compares the comments that were kept with the figures that the site itself states, thread by thread."""

from collections import Counter
from functools import lru_cache
from heapq import nlargest

import msgspec

from ..extraction.comment import Comment
from ..extraction.extractor import COMMENT_FINDER, Figure
from ..results.summary import Audit, Disagreement
from ..web.urls import without_paging
from .lines import Kind, line, read_text

_EXAMPLES = 20
_UNKNOWN_CAUSE = "some are on pages that were not stored, or in markup that is not recognised"
_name_of = lru_cache(maxsize=20_000)(without_paging)


def figure_line(figure: Figure) -> bytes:
    """A thread's own figure wins over a list's, and then the largest, which is from the latest copy."""
    value = f"{not figure.is_listed:d}{figure.count:012}{figure.shown:08} {msgspec.json.encode(figure).decode()}"
    return line(COMMENT_FINDER, Kind.FIGURE, _name_of(figure.thread), value=value).encode()


class Auditor:
    def __init__(self) -> None:
        self._figures: list[Figure] = []
        self._by_thread, self._by_title = Counter[str](), Counter[int]()
        self._titles: dict[str, int] = {}
        self._opened: set[str] = set()

    def add_figure(self, value: bytes) -> None:
        self._figures.append(msgspec.json.decode(read_text(value).partition(" ")[2], type=Figure))

    def add_comment(self, comment: Comment) -> None:
        thread = _name_of(comment.thread)
        self._by_thread[thread] += 1
        self._by_title[self._titles.setdefault(thread, hash(comment.title))] += 1
        if comment.opens:
            self._opened.add(thread)

    def audit(self) -> Audit:
        audit, causes, disagreements = Audit(), Counter[str](), []
        for figure in self._figures:
            thread = _name_of(figure.thread)
            # Its comments are under another of its URLs, or a list names a thread that we do not know by that URL.
            if not self._by_thread[thread] and (figure.shown or figure.is_listed):
                continue
            found, opener = max(self._by_thread[thread], figure.shown), thread in self._opened
            # The pages of one thread can have URLs with nothing in common.
            by_title = 0 if figure.cause else self._by_title[self._titles.get(thread, 0)]
            totals = (found, figure.shown or found, by_title or found)
            audit.threads, audit.stated = audit.threads + 1, audit.stated + figure.count
            if any(total - opener <= figure.count <= total + figure.others for total in totals):
                audit.agreeing += 1
                continue
            disagreements.append(Disagreement(figure.thread, figure.count, found))
            if (missing := figure.count - figure.others - found + (opener and not figure.counts_opener)) > 0:
                causes[figure.cause or _UNKNOWN_CAUSE] += missing
        audit.missing, audit.cause = causes.total(), max(sorted(causes), key=causes.__getitem__, default="")
        audit.examples = nlargest(_EXAMPLES, disagreements, key=lambda each: (abs(each.stated - each.found), each.url))
        return audit
