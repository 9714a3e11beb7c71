"""A page's text in paragraphs, each with its links."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .page import Page
from .text import clean_text

if TYPE_CHECKING:
    from turbohtml import Element, Node, Text

NOT_TEXT = "head, script, style, template, textarea, select, button, label, svg, iframe"
FURNITURE = (
    "nav, aside, footer, body > header, body > div > header, [role=navigation], [role=banner], [role=contentinfo], "
    "[role=complementary], [hidden], #header, #footer, #sidebar, #nav, #menu, #navigation, #respond, .nav, .menu, "
    ".navbar, .navigation, .sidebar, .footer, [class*=breadcrumb], [id*=breadcrumb], .pagination, .screen-reader-text, "
    ".sr-only, .comment-author, .comment-meta, .commentmetadata, .entry-meta, .postmetadata, .submitted, .byline, "
    ".says, .signature, .postprofile, time, .copyright, .credit, .credits, .site-info, .widget, .blogroll, "
    "[id$=footer i], #page-header"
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
    element: Node | None = None  # that holds its first text or link


def paragraphs(page: Page, skipped: Iterable[Node] = ()) -> list[Paragraph]:
    """Give a page's paragraphs outside the `skipped` elements, those of its menus and footers among them."""
    return list(_split(page, {*page.dom.select(NOT_TEXT), *skipped}))


def _split(page: Page, skipped: set[Node]) -> Iterator[Paragraph]:
    from turbohtml import Text

    dom, holder = page.dom, None
    furniture: set[Node] = set()
    for element in dom.select(f":is({FURNITURE}):not(html, body, :has(main, article, [role=main]))"):
        if element not in furniture:
            furniture.update(element.iter_elements(include_self=True))
    pieces: list[str] = []
    main: list[str] = []
    links: list[Element] = []
    for node in (*walk(dom, skipped), None):
        if isinstance(node, Text):
            pieces.append(node.data)
            if holder is None and not node.data.isspace():
                holder = node.parent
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
                yield Paragraph(
                    text if is_main else clean_text("".join(pieces)),
                    links,
                    is_main,
                    links[0] if holder is None and links else holder,
                )
            pieces, main, links, holder = [], [], [], None
