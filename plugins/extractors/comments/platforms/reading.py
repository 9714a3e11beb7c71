"""Reads the author, time, words and id of each item that a platform's rule has found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from crawl_and_count import Comment, Page, normalise_url
from crawl_and_count.extraction import id_in_thread
from crawl_and_count.web import DateOrder, first_page_of, read_times, tells_time

from ..found import Found, date_text, elements, is_site_wide, link_to, own_texts, site_id
from ..names import name_in
from ..own_words import plain_paragraphs, with_loose_text, without_quoted_mail, words_among, words_in
from ..replies import opens_thread
from ..template import Template
from .items import Item, heading_of

if TYPE_CHECKING:
    from turbohtml import Element

_LONGEST_DATE = 60


def read_items(page: Page, template: Template, items: list[Item], order: DateOrder | None) -> list[Found]:
    if not items:
        return []
    heads = [item.element for item in items]
    bylines, names = _authors(page, heads, template.author)
    parts = _with_siblings(heads, template.siblings) if template.siblings else [(head,) for head in heads]
    read = partial(read_times, order=order, language=page.language)
    for whens in _ways_to_date(parts, bylines, template):
        if all(times := read(whens)):
            break
    thread, title, has_anchors = _thread(page, template), page.title, template.id_from in ("id", "name")
    texts = _texts(page, parts, bylines, template)
    found = [
        Found(
            Comment(
                id=_id(item, thread, template),
                author=name,
                time=time or "",
                thread=thread,
                title=title,
                url=link_to(page, item.written_id if has_anchors else None),
                text=without_quoted_mail(text) if template.mail else _without_date(text, when, template),
                rule=template.name,
            ),
            own_parts,
            item.number,
            _depth(item.element, template.indent) if template.indent else None,
            when,
        )
        for item, name, time, when, text, own_parts in zip(items, names, times, whens, texts, parts, strict=True)
        if name
    ]
    if template.forum and found and found[0].parts[0] == heads[0]:
        is_first = found[0].number in ("", "1") or template.ids != "thread"
        found[0].comment.opens = is_first and opens_thread(page, found[0])
    return found


def _without_date(text: str, when: str, template: Template) -> str:
    """No element holds a date that is bare text, so it is among the words."""
    if ":scope" not in template.date or len(when := " ".join(when.split())) > _LONGEST_DATE:
        return text
    return text.removeprefix(when).removesuffix(when).strip()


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


def _texts(
    page: Page, parts: Sequence[Sequence[Element]], bylines: list[Element | None], template: Template
) -> Iterator[str]:
    heads = {each[0] for each in parts}
    body_here = page.shortened(template.text) if template.text else ""
    has_bodies = body_here and any(_first_in(each, body_here) is not None for each in (*parts[:3], parts[-1]))
    bodies = [_first_in(each, body_here) for each in parts] if has_bodies else [None] * len(parts)
    answered = {above for holder in {head.parent for head in heads} if holder for above in (holder, *holder.ancestors)}
    loose = with_loose_text(page) if template.paragraphs and not has_bodies else ()
    untidy = {above for holder in loose for above in (holder, *holder.ancestors)}
    is_shared, is_plain = bool(has_bodies) and len(set(bodies)) < len(bodies), None
    for own, byline, body in zip(parts, bylines, bodies, strict=True):
        # A theme may give a body's class to an element that holds the byline or the replies too.
        is_borrowed = body is None or (is_shared and not _is_own(body, own[0], heads))
        if body is not None and not is_borrowed and not _holds_more(body, byline, template):
            yield words_in(body, page)
            continue
        may_be_plain = template.paragraphs and not has_bodies and is_plain is not False and own[0] not in untidy
        plain = plain_paragraphs(own[0], own[0] in answered) if may_be_plain else ""
        if plain and is_plain:
            yield plain
            continue
        text = words_among(page, own, (byline, own[0] if template.siblings else None), heads, template.any_date)
        is_plain = plain == text if plain and is_plain is None else is_plain  # one template printed them all
        yield text


def _first_in(parts: Sequence[Element], selector: str) -> Element | None:
    if len(parts) == 1:
        return parts[0].select_one(selector)
    inside = (part if part.matches(selector) else part.select_one(selector) for part in parts)
    return next((element for element in inside if element is not None), None)


def _holds_more(body: Element, byline: Element | None, template: Template) -> bool:
    if byline is not None and byline.closest(template.text or "") == body:
        return True
    return body.select_one(template.item) is not None and body.select_one(template.author[0]) is not None


def _authors(page: Page, items: list[Element], selectors: list[str]) -> tuple[list[Element | None], list[str]]:
    """Each item's byline, and the name in it or an empty string."""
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


def _with_siblings(heads: list[Element], most: int) -> list[tuple[Element, ...]]:
    others = set(heads)
    return [
        (head, *islice(takewhile(lambda sibling: sibling not in others, elements(head.next_siblings)), most))
        for head in heads
    ]


def _ways_to_date(
    parts: Sequence[Sequence[Element]], bylines: list[Element | None], template: Template
) -> Iterator[list[str]]:
    """The texts to read the dates from, by the quickest way first."""
    # One template printed them all, so the rest are first read in the way that suits the first.
    if template.date and (first := _first_in(parts[0], template.any_date)) is not None:
        selector = next((each for each in template.date if _first_in(parts[0], each) == first), template.any_date)
        if (inner := first.select_one("time[datetime]")) and date_text(inner) == date_text(first):
            selector = "time[datetime]" if _first_in(parts[0], "time[datetime]") == inner else selector
        found = [when for each in parts if (when := _first_in(each, selector)) is not None]
        if len(set(found)) == len(parts):
            yield list(map(date_text, found))
    heads = {each[0] for each in parts}
    texts = [_own_date(each, template, heads) for each in parts]
    # Some themes print the date with the name.
    yield (
        texts
        if any(tells_time(text[:300]) for text in texts)
        else [byline.text if byline else "" for byline in bylines]
    )


def _own_date(parts: Sequence[Element], template: Template, items: set[Element]) -> str:
    when = _first_in(parts, template.any_date)
    if not (when and (len(parts) > 1 or _is_own(when, parts[0], items))):
        heading = heading_of(parts[0], template)
        when = heading and heading.select_one(template.any_date)
    if when is None and ":scope" in template.date:
        return next((text for text in own_texts(parts[0]) if tells_time(text[:300])), "") or parts[0].text[:300]
    return date_text(when) if when else ""
