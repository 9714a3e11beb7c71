"""Makes a comment of each item that a template has found, with its author and id."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from crawl_and_count import Comment, Page, normalise_url
from crawl_and_count.extraction import ANONYMOUS, GENERAL, id_in_thread
from crawl_and_count.web import DateOrder, first_page_of

from ..found import Found, elements, is_site_wide, links_to, site_id
from ..mail import mark_as_mail
from ..names import name_in
from ..replies import opens_thread
from ..template import Template
from .dates import dates_of
from .items import Item, is_own
from .texts import texts_of

if TYPE_CHECKING:
    from turbohtml import Element

_DELETED = "[class*=deleted i], [class*=removed i]"
_AFTER_A_THREAD = "form, nav, footer, h1, h2, h3, #respond, .nocomments, .no-comments, [class*=nav], [class*=pagin]"


def read_items(page: Page, template: Template, items: list[Item], order: DateOrder | None) -> list[Found]:
    if not items:
        return []
    heads = [item.element for item in items]
    parts = _with_siblings(heads, template.siblings) if template.siblings else [(head,) for head in heads]
    bylines, names = _authors(page, parts, template.author)
    whens, times = dates_of(page, parts, bylines, template, order)
    thread, title, rule = _thread(page, template), page.title, template.name
    urls = links_to(page, [item.written_id if template.id_from in ("id", "name") else "" for item in items])
    texts = texts_of(page, parts, bylines, whens, template)
    # With no name at all the rule may not fit the page, unless its bylines are there and hold the dates.
    if not all(names) and (any(names) or rule == GENERAL or template.has_dated_bylines):
        for place, head in enumerate(heads):
            if not names[place] and bylines[place] and times[place] and texts[place] and not head.matches(_DELETED):
                names[place] = ANONYMOUS
    found = [
        Found(
            Comment(
                id=_id(item, thread, template),
                author=name,
                time=time or "",
                thread=thread,
                title=title,
                url=url,
                text=text,
                rule=rule,
            ),
            own_parts,
            item.number,
            _depth(item.element, template.indent) if template.indent else None,
            when,
        )
        for item, name, time, when, url, text, own_parts in zip(
            items, names, times, whens, urls, texts, parts, strict=True
        )
        if name
    ]
    if template.mail and len(found) == 1:
        mark_as_mail(found[0].comment, page)
    if template.forum and found and found[0].parts[0] == heads[0]:
        is_first = found[0].number in ("", "1") or template.ids != "thread"
        found[0].comment.opens = is_first and opens_thread(page, found[0])
    return found


def _thread(page: Page, template: Template) -> str:
    link = page.dom.select_one(template.topic) if template.topic and not page.declared_thread else None
    target = link and page.resolve(link.attr("href") or "")
    return first_page_of(normalise_url(target)) if target else page.thread_url


def _id(item: Item, thread: str, template: Template) -> str:
    """Empty where the number is missing, or may be no more than a place on its page."""
    if not item.number or (template.ids == "unsure" and not is_site_wide(item.number)):
        return ""
    if template.ids == "thread":
        return id_in_thread(thread, item.number)
    return site_id(item.written_id, item.number)


def _depth(item: Element, indent: str) -> int:
    spacer = item.parent and item.parent.select_one(indent)
    width = (spacer and spacer.attr("width")) or ""
    return int(width) if width.isdecimal() else 0


def _authors(
    page: Page, parts: Sequence[Sequence[Element]], selectors: list[str]
) -> tuple[list[Element | None], list[str]]:
    """Each item's byline, and the name in it or an empty string."""
    items = [each[0] for each in parts]
    # Judged on the whole page once, to spare every item the selectors that this theme does not use.
    while len(selectors) > 1 and ":scope" not in (best := selectors[0]):
        if items[0].select_one(page.shortened(best)) or page.select(best):
            break
        selectors = selectors[1:]
    best = page.shortened(selectors[0])
    bylines = [item.select_one(best) for item in items]
    names = ["" if byline is None else name_in(byline) for byline in bylines]
    if not all(names) or len(set(bylines)) < len(bylines):
        members, takers = set(items), Counter(bylines)
        for place, own in enumerate(parts):
            if not names[place] or takers[bylines[place]] > 1:
                bylines[place], names[place] = _own_author(own, selectors, members)
    return bylines, names


def _own_author(parts: Sequence[Element], selectors: list[str], items: set[Element]) -> tuple[Element | None, str]:
    """A byline after the words is an element of its own."""
    item, *after = parts
    blank = None
    for selector in selectors:
        byline = item if selector == ":scope" else item.select_one(selector)
        if byline is None and after and after[-1].matches(selector):
            byline = after[-1]
        if byline and is_own(byline, item, items):
            if name := name_in(byline):
                return byline, name
            blank = blank or byline
    return blank, ""


def _with_siblings(heads: list[Element], most: int) -> list[tuple[Element, ...]]:
    others = set(heads)

    def goes_on(sibling: Element) -> bool:
        return sibling not in others and not sibling.matches(_AFTER_A_THREAD)

    return [(head, *islice(takewhile(goes_on, elements(head.next_siblings)), most)) for head in heads]
