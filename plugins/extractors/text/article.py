"""What people wrote on a page outside its comments, without its lists of topics, dates and buttons."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

from crawl_and_count import Comment, Page
from crawl_and_count.extraction import ExtractorFailure, Guard
from crawl_and_count.web import NOT_TEXT, Paragraph, any_word, digest, furniture_of, paragraphs, tells_time

if TYPE_CHECKING:
    from turbohtml import Element, Node

ARTICLE = "article, .entry-content, .entry, .post-content, .post-body, [itemprop=articleBody]"
_FORUM_SOFTWARE = (
    "body:is(#phpbb, .phpbb), html:is(#XF, #XenForo, #vbulletin_html), body#vanilla_discussion_index, body.ipsApp"
)
_NEVER_WRITTEN = (
    ":is(nav, aside, #sidebar, .sidebar, .widget):not(body, :has(main, article, h1)), .more-link, "
    ":is(.pagetitle, .page-title, .archive-title):is(.archive *, .tag *, .category *, .pagetitle)"
)
_ROWS = "tr, li, form, fieldset"
_WRITTEN = ".entry-content, .post-content"
_NOT_PLAIN = f"{_ROWS}, {NOT_TEXT}"
_MAY_BE_A_TOPIC = f":has(a[href]):not(:is({_WRITTEN}) *)"
_BLOCKS = "div, nav, aside, header, footer, section, ul, ol, table"
_INTERFACE = re.compile(rf"(?:\W*(?:\d+|{any_word('buttons', 'comments', 'posts', 'no', 'navigation')})(?!\w))*\W*")
_SAYS_WHEN = re.compile(rf"\b{any_word('posted', 'other_date', 'by', 'says', 'ago', 'before')}\b|\d:\d\d")
_NUMBERS = re.compile(r"\d+")
_SHORT_LINE = 120
_LONGEST_IN_A_LISTING = 240
_LONGEST_LABEL = 40
_TELLING_LENGTH = 30  # of a text that nobody writes twice by chance
_FEWEST_PAGES = 3


def squeezed(text: str) -> str:
    return "".join(text.split())


@lru_cache(maxsize=20_000)
def is_label(text: str) -> bool:
    return len(text) < _LONGEST_LABEL and bool(text) and bool(_INTERFACE.fullmatch(text))


@lru_cache(maxsize=1)
def outside_comments(page: Page) -> list[Paragraph]:
    comments: Iterable[Comment] = page.comments
    if page.select(_FORUM_SOFTWARE):  # all else is the software's, even its help and its terms
        return [Paragraph(page.title)] if any(comment.opens for comment in comments) else []
    furniture = furniture_of(page)
    # Within a row it tells of a listing. Elsewhere it need not be read at all.
    menus = (each for each in furniture if each.matches(_BLOCKS) and not each.closest(_ROWS))
    found = paragraphs(page, [*page.comment_parts, *page.select(_NEVER_WRITTEN), *menus, *_topic_rows(page)], furniture)
    if comments and not any(part.closest("html") == page.dom.root for part in page.comment_parts):
        # The finder has not said where they are.
        said, authors = "".join(squeezed(each.text) for each in comments), {each.author for each in comments}
        found = [each for each in found if each.text not in authors and not (each.text and squeezed(each.text) in said)]
    rows = defaultdict["Node | None", list[Paragraph]](list)
    for each in found:
        rows[each.element and each.element.closest(_ROWS)].append(each)
    listed = {id(each) for row, held in rows.items() if row is not None and _is_listing(row, held) for each in held}
    return [each for each in found if id(each) not in listed and not _is_interface(each.text)]


def _topic_rows(page: Page) -> Iterator[Element]:
    """Most rows of a listing have a link and a cell with a count. Their lines need not be read one by one."""
    for row in page.dom.iter_elements("tr"):
        has_count = not row.select_one(_NOT_PLAIN) and any(cell.text.strip().isdecimal() for cell in row)
        if has_count and len(" ".join(row.text.split())) <= _LONGEST_IN_A_LISTING and row.matches(_MAY_BE_A_TOPIC):
            yield row


def _is_listing(row: Node, held: list[Paragraph]) -> bool:
    """Whether it is a form, a table's head, or a topic with its figures."""
    if max([len(each.text) for each in held]) > _LONGEST_IN_A_LISTING:
        return False
    if row.matches("form, fieldset, :has(> th):not(:has(> td))"):
        return True
    if not any(each.links for each in held) or row.closest(_WRITTEN):
        return False
    shortest_first = sorted((each.text for each in held), key=len)  # a count is the quickest to know
    return any(_is_interface(text) or tells_time(text) for text in shortest_first)


@lru_cache(maxsize=20_000)
def _is_interface(text: str) -> bool:
    if len(text) > _SHORT_LINE:
        return text.endswith(("[…]", "[...]"))  # an excerpt of what another page has whole
    is_sentence = text.count(" ") > 5 and text.endswith((".", "!", "?")) and not _SAYS_WHEN.search(text)
    return is_label(text) or (tells_time(text) and not is_sentence)


def mark_of(text: str) -> str:
    """Name a text so that copies which differ in their counters are one."""
    return (_remembered_mark if len(text) < _SHORT_LINE else _mark)(text)


def _mark(text: str) -> str:
    label, colon, _ = text.partition(": ")
    lasting = label if colon and 2 <= label.count(" ") <= 5 else text  # as in "Users browsing this forum: Ann"
    return digest(_NUMBERS.sub("0", lasting) if len(lasting) < _SHORT_LINE else lasting)[:10]


_remembered_mark = lru_cache(maxsize=20_000)(_mark)


def placed(page: Page, found: list[Paragraph]) -> Iterator[tuple[Paragraph, str, str]]:
    """Give each paragraph with a name that the copies of its page share, and one for its place among its like."""
    if not found:
        return
    # A thread's later pages repeat its article. Without a canonical URL, only the text can tell a copy.
    home = page.declared_thread or digest("\n".join(each.text for each in found if each.is_main) or page.dom.text)
    seen = Counter[str]()
    for each in found:
        seen[each.text] += 1
        yield each, home, f"{seen[each.text]} {each.text}"


def identified(page: Page, found: list[Paragraph], repeated: Set[str] = frozenset()) -> Iterator[tuple[Paragraph, str]]:
    """Give each paragraph with its identity. One that the site repeats has the same on every page."""
    for each, home, place in placed(page, found):
        if repeated and (mark := mark_of(each.text)) in repeated:
            yield each, mark
        else:
            yield each, f"{home if len(each.text) < _TELLING_LENGTH else ''} {place}"


def marks_on_many(pages: Iterable[Page], marks_on: Callable[[Page], Iterable[str]], share: float = 0) -> set[str]:
    """Give the marks that stand on the pages of several threads, and of at least this share of them."""
    threads, every = defaultdict[str, set[str]](set), set[str]()
    for page in pages:
        with suppress(ExtractorFailure):  # the count reports it
            for mark in Guard().run(lambda page: list(marks_on(page)), page, len(page.body)):
                threads[mark].add(page.declared_thread or page.url)
            every.add(page.declared_thread or page.url)
    return {mark for mark, seen in threads.items() if len(seen) >= max(_FEWEST_PAGES, share * len(every))}
