"""A page's text in paragraphs, each with its links."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct, field

from .page import Page
from .text import clean_text

if TYPE_CHECKING:
    from turbohtml import Element, Node, Text

_TEXTLESS = frozenset(["head", "script", "style", "template", "textarea", "select", "button", "label", "svg", "iframe"])
NOT_TEXT = ", ".join(sorted(_TEXTLESS))
FURNITURE = (
    "nav, aside, footer, body > header, body > div > header, [role=navigation], [role=banner], [role=contentinfo], "
    "[role=complementary], [hidden], #header, #footer, #sidebar, #nav, #menu, #navigation, #respond, .nav, .menu, "
    ".navbar, .navigation, .sidebar, .footer, [class*=breadcrumb], [id*=breadcrumb], .pagination, .screen-reader-text, "
    ".sr-only, .comment-author, .comment-meta, .commentmetadata, .entry-meta, .postmetadata, .submitted, .byline, "
    ".says, .signature, .postprofile, time, .copyright, .credit, .credits, .site-info, .widget, .blogroll, "
    "[id$=footer i], #page-header"
)
_HOLDS_THE_PAGE = "html, body, :has(main, article, [role=main])"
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


class Paragraph(Struct):
    """A paragraph is a line of a page as it is laid out, with its links."""

    text: str = ""
    links: list[Element] = field(default_factory=list)
    is_main: bool = True
    element: Node | None = None  # that holds its first text or link


def furniture_of(page: Page) -> list[Element]:
    """Give the elements that are a page's menus, footers and bylines."""
    return [each for each in page.select(FURNITURE) if not each.matches(_HOLDS_THE_PAGE)]


def paragraphs(page: Page, skipped: Iterable[Node] = (), furniture: Iterable[Element] | None = None) -> list[Paragraph]:
    """Give a page's paragraphs outside the `skipped` elements, those of its furniture among them."""
    from turbohtml import Element, Text

    left_out, aside = set(skipped), set(furniture_of(page) if furniture is None else furniture)
    found: list[Paragraph] = []
    pieces: list[str] = []
    main: list[str] = []
    links: list[Element] = []
    holder: Node | None = None

    def end_line() -> None:
        nonlocal holder
        text = clean_text("".join(main)) if main else ""
        is_main = bool(text) and not (links and _is_all_links(text, links))
        if text or links:
            shown = text if is_main or len(main) == len(pieces) else clean_text("".join(pieces))
            found.append(Paragraph(shown, links[:], is_main, links[0] if holder is None and links else holder))
        holder = None
        del pieces[:], main[:], links[:]

    def read(parent: Node, is_aside: bool) -> None:
        """Quicker than `walk`. It may recurse, since the parser's limit on nesting is below Python's on calls."""
        nonlocal holder
        follows_element = False
        for node in parent:
            if type(node) is Text:
                data, follows_element = node.data, False
                if holder is None:
                    if data.isspace():
                        continue
                    holder = parent
                pieces.append(data)
                if not is_aside:
                    main.append(data)
            elif type(node) is Element:
                is_block = (tag := node.tag) not in _INLINE
                if is_block and (pieces or links):
                    end_line()
                elif follows_element and pieces and pieces[-1][-1:].islower() and node.text[:1].isupper():
                    pieces.append(" ")  # a style sheet parts the two, as on a minified page
                    main.extend(() if is_aside else " ")
                follows_element = True
                if tag not in _TEXTLESS and node not in left_out:
                    if (tag == "a" or tag == "area") and node.attr("href"):
                        links.append(node)
                    if len(node):
                        read(node, is_aside or node in aside)
                    if is_block and (pieces or links):
                        end_line()

    read(page.dom, False)
    read = None  # type: ignore[assignment]  # it refers to itself, and would keep the tree until a collection
    return found


def _is_all_links(text: str, links: list[Element]) -> bool:
    """Such a line is a menu, whatever its markup. A linked heading is still a heading."""
    linked = sum([len(link.text.strip()) for link in links if not link.closest("h1, h2, h3")])
    return linked >= 0.75 * len(text) or (linked > 0 and linked >= 0.75 * sum(map(str.isalnum, text)))
