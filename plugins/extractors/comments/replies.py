"""Which comment answers which, and which post opens a thread."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import TYPE_CHECKING

from crawl_and_count import Page, clean_text
from crawl_and_count.web import is_later_page

from .found import Found, area_of, elements
from .own_words import QUOTATIONS
from .titles import REPLY_PREFIX

if TYPE_CHECKING:
    from turbohtml import Element, Node

# These hold replies, and follow the comment that those answer.
_INDENTED = ".indented, .children, .replies, .wc-reply, .wpd-reply"
_LONGEST_HONEST_CHAIN = 4
_REPLY_LINKS = (
    "a:is(.parent, [rel~=in-reply-to], [class*=in-reply-to], [component='post/parent']), "
    "p > a[href*='#comment-']:first-child"
)
_REPLY_NOTICES = ".in-reply-to, .in_reply_to, .comment-parent, .comment__parent, p.parent"
_REFERENCES = f"{QUOTATIONS}, {_REPLY_LINKS}"
# Fewer tests for each element, which a whole page can afford.
_MAYBE_REFERENCES = (
    "blockquote, woltlab-quote, [class*=uote], [class*=parent], [class*=in-reply], .in_reply_to, "
    "a[rel~=in-reply-to], a[component], p > a[href*='#comment-']"
)
_POST_IN_LINK = re.compile(
    r"(?:#(?:div-comment|comment|post|msg|pid|entry|p|c)[-_]?"
    r"|[?&;](?:p|pid|msg|comment)=|/posts?[-/]|goto/post\?id=)(\d+)"
)
_NUMBER = re.compile(r"\d+")
_QUOTED_POST = ("data-source", "data-post", "data-ipsquote-contentcommentid", "data-cid")
_QUOTE_HEADING = "cite, .quoteheader, .quotetitle, .bbcode_postedby, .attribution, .title, .smallfont, [class*=title]"
_CURRENT_PAGE = (
    ".pagination :is(.active, .current, span > strong), .pageNav-page--current, .current_page, .ipsPagination_active, "
    ".pagination .selected, .pagination_current, .PageNav .currentPage, .pagenav td.alt2 strong, "
    ".page-numbers.current, .pagelinks > strong, .pager-current"
)
_LATER_TITLE = re.compile(r"(?i)\b(?:page|seite|p[aá]gina|strona|страница) (?!1\b)\d")


def link_replies(page: Page, found: list[Found]) -> None:
    """Give each comment its parent. All of them must have their ids."""
    owners: dict[Node, Found] = {part: each for each in found for part in each.parts}
    area = area_of(found[0].parts[0], found[-1].parts[-1])
    _link_nested(found, owners, area)
    if found[-1].depth is not None:
        _link_indented(found)
    references = list(_references(page, area))
    by_number = {each.number: each for each in found if each.number} if references else {}
    for reference in references:
        owner = next((owners[above] for above in reference.ancestors if above in owners), None)
        if owner and not owner.comment.parent and (parent := _named_by(reference, owner, found, by_number)):
            owner.comment.parent = parent if parent != owner.comment.id else ""


def _references(page: Page, area: Node) -> Iterator[Element]:
    for element in area.select(page.shortened(_MAYBE_REFERENCES)):
        if element.matches(page.shortened(_REFERENCES)):
            yield element
        elif element.matches(_REPLY_NOTICES) and (link := element.select_one("a[href]")):
            yield link


def _link_nested(found: list[Found], owners: dict[Node, Found], area: Node) -> None:
    known: dict[Node | None, Found | None] = {}
    for each in found:
        if (holder := each.parts[0].parent) not in known:
            known[holder] = _answered_from(holder, owners, area)
        if parent := known[holder]:
            each.comment.parent = parent.comment.id
    # A theme that leaves an element open puts each comment inside the one before.
    if len(known) == len(found) > _LONGEST_HONEST_CHAIN and all(
        each.comment.parent == before.comment.id and not _is_in_reply_list(each.parts[0], before.parts[0])
        for before, each in pairwise(found)
    ):
        for each in found:
            each.comment.parent = ""


def _link_indented(found: list[Found]) -> None:
    """For markup that gives each comment's depth and leaves the list flat."""
    above: list[Found] = []
    for each in found:
        if each.depth is not None:
            above = [earlier for earlier in above if (earlier.depth or 0) < each.depth]
            each.comment.parent = above[-1].comment.id if above else ""
            above.append(each)


def _answered_from(above: Node | None, owners: dict[Node, Found], area: Node) -> Found | None:
    while above is not None and above not in owners:
        if above == area:
            return None
        if above.matches(_INDENTED):
            for before in elements(above.previous_siblings):
                if before in owners:
                    return owners[before]
        above = above.parent
    return None if above is None else owners[above]


def _is_in_reply_list(inner: Element, outer: Element) -> bool:
    for above in elements(inner.ancestors):
        if above == outer:
            return False
        if above.matches(f"ul, ol, [class*=child], [class*=repl], {_INDENTED}"):
            return True
    return False


def _named_by(reference: Element, owner: Found, found: list[Found], by_number: dict[str, Found]) -> str:
    """The id of the comment that a reply link or a quotation names."""
    is_link = reference.tag == "a"
    if is_link and reference.matches(f"p:not({_REPLY_NOTICES}) > :not([class])") and reference.text[:1] != "@":
        return ""
    if not is_link and reference.attr("data-topic") and not _is_of_this_topic(reference, owner):
        return ""
    heading = reference if is_link else reference.select_one(_QUOTE_HEADING) or reference
    links = [reference] if is_link else heading.select("a[href]") if heading is not reference else []
    if reference.matches(".quoteheader"):
        links = reference.select("a[href]")
    numbers: list[str] = _NUMBER.findall(" ".join(filter(None, map(reference.attr, _QUOTED_POST))))
    numbers += [named[1] for link in links if (named := _POST_IN_LINK.search(link.attr("href") or ""))]
    if numbers and numbers[0] in by_number:
        return by_number[numbers[0]].comment.id
    if numbers and owner.number and owner.comment.id.endswith(f"-{owner.number}"):  # it is on another page
        return owner.comment.id.removesuffix(owner.number) + numbers[0]
    return "" if is_link or heading is reference else _quoted_by_name(reference, heading, owner, found)


def _is_of_this_topic(quotation: Element, owner: Found) -> bool:
    return f"/{quotation.attr('data-topic')}/" in f"{owner.comment.thread}/"


def _quoted_by_name(quotation: Element, heading: Element, owner: Found, found: list[Found]) -> str:
    """Old forums name only the author. That is enough where just one of their posts has the words."""
    author = clean_text(heading.text)
    words = "".join(quotation.text.replace(heading.text, "", 1).split())[-60:]
    earlier = (each.comment for each in islice(found, next(place for place, each in enumerate(found) if each is owner)))
    sources = [each.id for each in earlier if each.author in author and words in "".join(each.text.split())]
    return sources[0] if words and len(sources) == 1 else ""


def opens_thread(page: Page, first: Found) -> bool:
    """Whether the first post on a forum's page is the first of its thread."""
    if is_later_page(page.url) or is_later_page(page.canonical_url or ""):
        return False
    title, current = page.dom.select_one("title"), next(iter(page.select(_CURRENT_PAGE)), None)
    if (title and _LATER_TITLE.search(title.text)) or (current and re.fullmatch(r"\s*(?!1\b)\d+\s*", current.text)):
        return False
    texts = [text for part in first.parts for text in islice(part.stripped_strings, 60)]
    places = [text for text in texts if re.fullmatch(r"#\d{1,3}", text)]
    return places[0] == "#1" if places else not any(_is_reply_subject(text, first) for text in texts)


def _is_reply_subject(text: str, post: Found) -> bool:
    return bool(REPLY_PREFIX.match(text)) and " ".join(text.split()) not in post.comment.text
