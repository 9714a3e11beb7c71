"""Comments that no element holds, as in guestbooks that put only a rule between two entries."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from crawl_and_count import Page
from crawl_and_count.extraction import GENERAL

from .found import Found
from .profile import Profile, dates_in
from .template import PART

if TYPE_CHECKING:
    from turbohtml import Element

_REPLIES = "hr + :is(blockquote, ul):has(> hr)"
_FEWEST_RULES = 4


def may_be_divided(page: Page, found: list[Found]) -> bool:
    """A stray tag may hold a few of the entries, which have then been found alone."""
    return not found or (found[-1].comment.rule == GENERAL and len(page.dom.select("hr")) > 2 * len(found) + 1)


def may_hide_a_thread(page: Page, profile: Profile) -> bool:
    """Whether the detector finds one between its rules. Only the survey can tell if that is so."""
    rules = len(page.dom.select("hr"))
    if rules < _FEWEST_RULES or dates_in(page.dom) * 2 < rules or (profile.usual and profile.usual.covers(page, None)):
        return False
    from .general import detect_comments

    twin = with_parts(page, ":has(> hr ~ hr)")
    return twin is not None and len(detect_comments(twin, profile)[0]) * 2 > rules


def with_parts(page: Page, containers: str) -> Page | None:
    """Give a copy of the page with an element around each stretch between two rules in these containers."""
    if page.dom.select_one(containers) is None:
        return None
    twin = Page(page.url, page.body, page.charset, page.fetched, page.imported)
    for container in twin.dom.select(containers):
        replies = container.select(_REPLIES)
        dividers = {*replies, *container.select("hr, h1, h2")}
        for each in replies:
            each.tag = "div"  # or else it would be taken for a quotation
        for each in (container, *replies):
            _wrap_between(each, dividers)
    return twin


def _wrap_between(container: Element, dividers: set[Element]) -> None:
    from turbohtml import Element

    for is_divider, nodes in groupby(list(container.children), dividers.__contains__):
        if not is_divider:
            first, *rest = nodes
            first.insert_before(part := Element("div", {"class": PART}))
            part.extend([first, *rest])
