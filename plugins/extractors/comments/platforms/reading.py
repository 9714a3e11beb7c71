"""Reads the author, time, words and id of each item that a platform's rule has found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from crawl_and_count import Comment, Page, normalise_url, without_paging
from crawl_and_count.web import digest, first_page_of, read_times

from ..found import Found, date_text, elements, is_site_wide, link_to, site_id
from ..names import name_in
from ..own_words import plain_paragraphs, words_among, words_in
from ..replies import opens_thread
from .items import Item, Platform, heading_of

if TYPE_CHECKING:
    from turbohtml import Element


def read_items(page: Page, rule: str, platform: Platform, items: list[Item]) -> list[Found]:
    if not items:
        return []
    heads = [item.element for item in items]
    bylines, names = _authors(page, heads, platform.author)
    parts = [(head, *_rest(head)) if platform.siblings else (head,) for head in heads]
    times = _times([each[-1] for each in parts], platform)
    if not any(times):  # some themes print the date with the name
        times = read_times([byline.text if byline else "" for byline in bylines])
    thread, title, has_anchors = _thread(page, platform), page.title, platform.id_from in ("id", "name")
    texts = _texts(parts, bylines, platform)
    found = [
        Found(
            Comment(
                id=_id(item, thread, platform),
                author=name,
                time=time or "",
                thread=thread,
                title=title,
                url=link_to(page, item.written_id if has_anchors else None),
                text=text,
                rule=rule,
            ),
            own_parts,
            item.number,
            _depth(item.element, platform.indent) if platform.indent else None,
        )
        for item, name, time, text, own_parts in zip(items, names, times, texts, parts, strict=True)
        if name
    ]
    if platform.forum and found and found[0].parts[0] == heads[0]:
        is_first = found[0].number in ("", "1") or platform.ids != "thread"
        found[0].comment.opens = is_first and opens_thread(page, found[0])
    return found


def _thread(page: Page, platform: Platform) -> str:
    link = page.dom.select_one(platform.topic) if platform.topic and not page.declared_thread else None
    target = link and page.resolve(link.attr("href") or "")
    return first_page_of(normalise_url(target)) if target else page.thread_url


def _id(item: Item, thread: str, platform: Platform) -> str:
    """Empty where the number is missing, or may be no more than a place on its page."""
    if not item.number or (platform.ids == "unsure" and not is_site_wide(item.number)):
        return ""
    if platform.ids == "thread":
        return f"post-{digest(without_paging(thread).partition('/')[2])[:12]}-{item.number}"
    return site_id(item.written_id, item.number)


def _depth(item: Element, indent: str) -> int:
    spacer = item.parent and item.parent.select_one(indent)
    width = (spacer and spacer.attr("width")) or ""
    return int(width) if width.isdecimal() else 0


def _texts(parts: Sequence[Sequence[Element]], bylines: list[Element | None], platform: Platform) -> Iterator[str]:
    heads = {each[0] for each in parts}
    has_bodies = platform.text and any(_body(each, platform.text) is not None for each in (*parts[:3], parts[-1]))
    bodies = [_body(each, platform.text) if platform.text and has_bodies else None for each in parts]
    is_shared, is_plain = len(set(bodies)) < len(bodies), None
    for own, byline, body in zip(parts, bylines, bodies, strict=True):
        # A theme may give a body's class to an element that holds the byline or the replies too.
        is_borrowed = body is None or (is_shared and not _is_own(body, own[0], heads))
        if body is not None and not is_borrowed and not _holds_more(body, byline, platform):
            yield words_in(body)
            continue
        plain = plain_paragraphs(own[0]) if platform.paragraphs and is_plain is not False else ""
        if plain and is_plain and own[0].select_one(own[0].tag + "[id]") not in heads:
            yield plain
            continue
        text = words_among(own, (byline, own[0] if platform.siblings else None), heads, platform.any_date)
        is_plain = plain == text if plain and is_plain is None else is_plain  # one template printed them all
        yield text


def _body(parts: Sequence[Element], selector: str) -> Element | None:
    if len(parts) == 1:
        return parts[0].select_one(selector)
    return next((part for part in parts if part.matches(selector)), None)


def _holds_more(body: Element, byline: Element | None, platform: Platform) -> bool:
    if byline is not None and byline.closest(platform.text or "") == body:
        return True
    return body.select_one(platform.item) is not None and body.select_one(platform.author[0]) is not None


def _authors(page: Page, items: list[Element], selectors: list[str]) -> tuple[list[Element | None], list[str]]:
    """Each item's byline, and the name in it or an empty string."""
    # Judged on the whole page once, to spare every item the selectors that this theme does not use.
    while len(selectors) > 1 and ":scope" not in (best := selectors[0]):
        if items[0].select_one(best) or page.dom.select_one(best):
            break
        selectors = selectors[1:]
    best = selectors[0]
    bylines = [item.select_one(best) for item in items]
    names = ["" if byline is None else name_in(byline) for byline in bylines]
    if not all(names) or len(set(bylines)) < len(bylines):
        members, takers = set(items), Counter(bylines)
        for place, item in enumerate(items):
            if not names[place] or takers[bylines[place]] > 1:
                bylines[place], names[place] = _own_author(item, selectors, members)
    return bylines, names


def _own_author(item: Element, selectors: list[str], items: set[Element]) -> tuple[Element | None, str]:
    for selector in selectors:
        byline = item if selector == ":scope" else item.select_one(selector)
        if byline and _is_own(byline, item, items) and (name := name_in(byline)):
            return byline, name
    return None, ""


def _is_own(element: Element, item: Element, items: set[Element]) -> bool:
    """A guest's or a deleted comment must not borrow the author or date of a reply nested in it."""
    for above in element.ancestors:
        if above in items:
            return item in (above, element)
    return True


def _rest(item: Element) -> Iterator[Element]:
    return islice(takewhile(lambda sibling: sibling.tag != item.tag, elements(item.next_siblings)), 4)


def _times(items: list[Element], platform: Platform) -> list[str | None]:
    """One template printed them all, so the rest are first read in the way that suits the first."""
    if first := items[0].select_one(platform.any_date):
        selector = next(filter(first.matches, platform.date))
        found = [when for item in items if (when := item.select_one(selector)) is not None]
        if len(set(found)) == len(items) and all(times := read_times(list(map(date_text, found)))):
            return times
    members = set(items)
    return read_times([_own_date(item, platform, members) for item in items])


def _own_date(item: Element, platform: Platform, items: set[Element]) -> str:
    when = item.select_one(platform.any_date)
    if not (when and _is_own(when, item, items)):
        heading = heading_of(item, platform)
        when = heading and heading.select_one(platform.any_date)
    return date_text(when) if when else ""
