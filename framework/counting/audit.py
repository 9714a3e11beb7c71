"""Compares the comments that were kept with the figures that the site itself states, thread by thread."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest

import msgspec

from ..extraction.extractor import COMMENT_FINDER, Figure
from ..results.summary import Audit, Disagreement
from ..web.urls import without_paging
from .comment_file import ThreadFacts
from .lines import Kind, line, read_text

_EXAMPLES = 20
_UNKNOWN_CAUSE = "some are on pages that were not stored, or in markup that is not recognised"
_decode_figure = msgspec.json.Decoder(Figure).decode
_name_of = lru_cache(maxsize=20_000)(without_paging)


def figure_line(figure: Figure) -> bytes:
    value = f"{_rank_of(figure)} {msgspec.json.encode(figure).decode()}"
    return line(COMMENT_FINDER, Kind.FIGURE, _name_of(figure.thread), figure.part, value=value).encode()


def _rank_of(figure: Figure) -> str:
    """A thread's own figure wins over a list's, and then the largest, which is from the latest copy."""
    return f"{not figure.is_listed:d}{figure.count:012}{figure.shown:08}"


def _one_for_each_thread(figures: list[Figure]) -> Iterator[tuple[str, Figure]]:
    parts = defaultdict[str, list[Figure]](list)
    for figure in figures:
        parts[_name_of(figure.thread)].append(figure)
    for thread, own in parts.items():
        best = max(own, key=lambda each: (_rank_of(each), each.part))
        best.others = sum(each.others for each in own)
        yield thread, best


def read_figure(value: bytes) -> Figure:
    return _decode_figure(read_text(value).partition(" ")[2])


def audit_of(figures: list[Figure], facts: ThreadFacts) -> Audit:
    audit, causes, disagreements = Audit(), Counter[str](), []
    by_thread, by_title, titles = Counter[str](), Counter[str](), dict[str, str]()
    for url in sorted(facts.sizes) if figures else ():
        by_thread[thread := _name_of(url)] += facts.sizes[url]
        by_title[titles.setdefault(thread, facts.titles[url])] += facts.sizes[url]
    opened = set(map(_name_of, facts.opened))
    for thread, figure in _one_for_each_thread(figures):
        # Its comments are under another of its URLs, or a list names a thread that we do not know by that URL.
        if not by_thread[thread] and (figure.shown or figure.is_listed):
            continue
        found, opener = max(by_thread[thread], figure.shown), thread in opened
        # The pages of one thread can have URLs with nothing in common.
        under_title = 0 if figure.cause or thread not in titles else by_title[titles[thread]]
        totals = (found, figure.shown or found, under_title or found)
        audit.threads, audit.stated = audit.threads + 1, audit.stated + figure.count
        if any(total - opener <= figure.count <= total + figure.others for total in totals):
            audit.agreeing += 1
            continue
        disagreements.append(Disagreement(figure.thread, figure.count, found))
        if (missing := figure.count - figure.others - found + (opener and not figure.counts_opener)) > 0:
            # Where other pages are stored, this one's guess holds only if about a page is missing.
            is_likely = found == figure.shown or missing * 2 > figure.shown
            causes[(is_likely and figure.cause) or _UNKNOWN_CAUSE] += missing
    audit.missing, audit.cause = causes.total(), max(sorted(causes), key=causes.__getitem__, default="")
    audit.examples = nlargest(_EXAMPLES, disagreements, key=lambda each: (abs(each.stated - each.found), each.url))
    return audit
