"""A page's text in paragraphs, each with a name that its copies on other pages share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from .page import Page
from .text import clean_text, digest

if TYPE_CHECKING:
    from turbohtml import Element, Node, Text

NOT_TEXT = "head, script, style, template, textarea, select, button, label, svg, iframe"
_FURNITURE = (
    "nav, aside, footer, body > header, body > div > header, [role=navigation], [role=banner], [role=contentinfo], "
    "[role=complementary], [hidden], #header, #footer, #sidebar, #nav, #menu, #navigation, #respond, .nav, .menu, "
    ".navbar, .navigation, .sidebar, .footer, .breadcrumb, .breadcrumbs, .pagination, .screen-reader-text, "
    ".sr-only, .comment-author, .comment-meta, .commentmetadata, .entry-meta, .postmetadata, .submitted, .byline, "
    ".says, .reply, .signature, .postprofile, time"
)
_INLINE_TAGS = (
    "a abbr b bdi bdo big cite code del dfn em font i ins kbd mark q s samp small span strike strong sub sup tt u "
    "var wbr"
)
_INLINE = frozenset(_INLINE_TAGS.split())


def walk(root: Node, skipped: Container[Node] = ()) -> Iterator[Text | Element | None]:
    """Texts and elements in order, and None where a line ends. It does not recurse, so depth is no danger."""
    from turbohtml import Element, Text

    stack: list[Node | None] = [*reversed(root.children)]
    while stack:
        node = stack.pop()
        if node is None or isinstance(node, Text):
            yield node
        elif isinstance(node, Element):
            if node.tag not in _INLINE:
                yield None
                stack.append(None)
            if node not in skipped:
                yield node
                stack += reversed(node.children)


def text_of(root: Node, skipped: Container[Node] = ()) -> str:
    """Give an element's text without that of the `skipped` ones, and with a space where a line ends."""
    from turbohtml import Text

    return "".join(node.data if isinstance(node, Text) else "" if node else " " for node in walk(root, skipped))


@dataclass(slots=True)
class Paragraph:
    """A paragraph is a line of a page as it is laid out, with its links."""

    text: str = ""
    links: list[Element] = field(default_factory=list)
    is_main: bool = True
    identity: str = ""


@lru_cache(maxsize=1)
def paragraphs(page: Page) -> list[Paragraph]:
    """Give a page's paragraphs, those of its menus and footers among them."""
    found = list(_split(page))
    # A thread's later pages repeat its article. Without a canonical URL, only the text can tell a copy.
    main_text = "\n".join(paragraph.text for paragraph in found if paragraph.is_main)
    home = page.declared_thread or digest(main_text or page.dom.text)
    seen = Counter[str]()
    for paragraph in found:
        seen[paragraph.text] += 1
        paragraph.identity = digest(f"{home} {seen[paragraph.text]} {paragraph.text}")
    return found


def _split(page: Page) -> Iterator[Paragraph]:
    from turbohtml import Text

    dom = page.dom
    furniture: set[Node] = set()
    for element in dom.select(f":is({_FURNITURE}):not(html, body)"):
        if element not in furniture:
            furniture.update(element.iter_elements(include_self=True))
    pieces: list[str] = []
    main: list[str] = []
    links: list[Element] = []
    for node in (*walk(dom, set(dom.select(NOT_TEXT))), None):
        if isinstance(node, Text):
            pieces.append(node.data)
            if node.parent not in furniture:
                main.append(node.data)
        elif node:
            if node.tag in ("a", "area") and node.attr("href"):
                links.append(node)
        elif pieces or links:
            text = clean_text("".join(main))
            # A line that is all links is a menu, whatever its markup. A linked heading is still a heading.
            linked = sum(len(link.text.strip()) for link in links if not link.closest("h1, h2, h3"))
            is_main = bool(text) and (not linked or linked < 0.75 * sum(map(str.isalnum, text)))
            if text or links:
                yield Paragraph(text if is_main else clean_text("".join(pieces)), links, is_main)
            pieces, main, links = [], [], []
