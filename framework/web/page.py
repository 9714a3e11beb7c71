"""A page, as an extractor sees it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, cast

import webencodings

from .caching import cached_property
from .dates import tells_time
from .mirrors import as_on_the_site
from .selectors import Classes, classes_among, shortened
from .text import clean_text
from .urls import first_page_of, normalise_url, origin_of, original_of, resolve_url, without_paging

if TYPE_CHECKING:
    from bs4 import BeautifulSoup
    from turbohtml import Document, Element, Node, XPath

MAX_PAGE_BYTES = 20 * 2**20

_ORIGIN = re.compile(r"\s*(?:\w+:)?//[^/?#]+")
_PAGE_NUMBER = re.compile(r"(?i)\W*\b(?:page|seite|p[aá]gina|strona|страница) \d+(?: ?(?:\w+|/) ?\d+)?")
_PRINT_VIEW = re.compile(r"(?i)\W*\b(?:print(?:able)? (?:view|version)|druckansicht)\b[)\]]?")
_MAY_NAME_A_VIEW = re.compile("page|p[aá]gina|print|seite|strona|страница|druck").search  # far quicker than those two
_SITE_NAME = (
    ":is(#header, #masthead, [role=banner]) *, :is(#logo, .logo, .site-branding, .site-header) *, "
    "#logo, .site-title, .site-name, #site-title, #site-name, :has(> a[rel~=home]), :has(> a[href='/'])"
)
_HEADINGS_SEARCHED = 15


class Page:
    """A page holds its bytes as served, and views of them that are each made once, on first use."""

    def __init__(
        self, url: str, body: bytes, charset: str | None = None, fetched: str = "", imported: bool = False
    ) -> None:
        self.url = url
        self.body = body
        self.charset = charset
        self.fetched = fetched
        self.imported = imported
        self.find_comments: Callable[[Page], Sequence[Any]] = lambda _: ()  # whoever reads the store sets it
        # A finder of comments may say which elements show each, even a copy that it does not count.
        self.comment_parts: dict[Element, Any] = {}

    @cached_property
    def comments(self) -> Sequence[Any]:
        """A `Comment` for each one that this page shows. Other pages may show them too, under the same `id`."""
        return self.find_comments(self)

    @cached_property
    def dom(self) -> Document:
        """The turbohtml tree. Every extractor gets the same one, so leave it unchanged."""
        import turbohtml

        return turbohtml.parse(self.body, encoding=_encoding_named(self.charset), positions=False)

    @cached_property
    def classes(self) -> Classes:
        """The class names on the page, in lower case and without their digits."""
        return classes_among(cast("list[str]", _every_class()(self.dom)))

    def shortened(self, selector: str) -> str:
        """Give a selector that matches the same on this page, and is quicker if the given one is a long list."""
        return shortened(selector, self.classes) or ":not(*)"

    def select(self, selector: str) -> list[Element]:
        """Do as `dom.select` does, and sooner where the page lacks the classes that the selector names."""
        return self.dom.select(short) if (short := shortened(selector, self.classes)) else []

    @cached_property
    def html(self) -> str:
        """The source text, decoded as a browser would."""
        return str(webencodings.decode(self.body, self.dom.encoding)[0])

    @cached_property
    def soup(self) -> BeautifulSoup:
        from bs4 import BeautifulSoup

        # From the tree, so that unclosed tags nest as they do in a browser.
        return BeautifulSoup(self.dom.html, "html.parser")

    @cached_property
    def base_url(self) -> str:
        base = self.dom.select_one("base[href]")
        return (base and resolve_url(self.url, base.attr("href") or "")) or self.url

    def resolve(self, href: str) -> str | None:
        """Where a link on this page leads, or None if it is no URL."""
        return resolve_url(self.base_url, href, self.dom.encoding)

    @cached_property
    def language(self) -> str:
        """The declared language, such as `en`, or `und` if there is none."""
        root = self.dom.root
        meta = self._head.select_one("meta[http-equiv=content-language i]")
        tag = root and (root.attr("lang") or root.attr("xml:lang") or (meta and meta.attr("content")))
        primary = re.match(r"\s*([a-z]{2,3})(?![a-z])", (tag or "").lower())
        return primary[1] if primary else "und"

    @cached_property
    def canonical_url(self) -> str | None:
        href = self._canonical_href
        if "://" in href:
            url = resolve_url(self.url, href)
        elif (url := href and self.resolve(href)) and self.imported and self.base_url == self.url:
            url = as_on_the_site(href, url.partition("#")[0], self.url, self.body)
        return normalise_url(url) if url else None

    @property
    def host(self) -> str:
        """The host, without `www.`, that the canonical link names, or else the page's own."""
        named = _ORIGIN.match(self._canonical_href) or _ORIGIN.match(self.url)
        return _host_of(named[0]) if named else ""

    @cached_property
    def declared_thread(self) -> str | None:
        """The canonical URL without its scheme and paging, if the page gives a useful one."""
        place = without_paging(self.canonical_url or "")
        # Some sites name their home page as the canonical URL of every page.
        return place if "/" in place else None

    @cached_property
    def thread(self) -> str:
        """A name that all copies and all pages of one discussion share."""
        if self.declared_thread:
            return self.declared_thread
        headings = (self.dom.select_one("title"), self.dom.select_one("h1"))
        title = " ".join(word for heading in headings if heading for word in heading.text.split())
        return _without_view(title) or without_paging(self.url)

    @cached_property
    def thread_url(self) -> str:
        """The URL of the discussion's first page."""
        return first_page_of((self.declared_thread and self.canonical_url) or self.url)

    @cached_property
    def title(self) -> str:
        """The title of the article or discussion, without the site's name where a heading shows which part it is."""
        element = self._head.select_one("title") or self.dom.select_one("title")
        whole = clean_text(element.text) if element else ""
        headings = islice(self.dom.iter_elements(("h1", "h2", "h3")), _HEADINGS_SEARCHED)
        named = [(heading, text) for heading in headings if (text := clean_text(heading.text)) and text in whole]
        if own := [text for heading, text in named if text == whole or not heading.matches(self.shortened(_SITE_NAME))]:
            # The site's name comes first on the page, and a short heading may be in the title by chance.
            return _without_view(next((text for text in reversed(own) if _is_part(text, whole)), whole))
        if stated := self._head.select_one("meta[property='og:title'][content]"):
            return _without_view(clean_text(stated.attr("content") or ""))
        first = self._bookmarked_heading() if whole else self.dom.select_one("h1")
        return _without_view(clean_text(first.text) if first else whole)

    def _bookmarked_heading(self) -> Element | None:
        """Some themes give every page the site's title. An article's heading still links to its own page."""
        link = self.dom.select_one(":is(h1, h2, h3) > a[rel~=bookmark][href]")
        if not (link and link.parent and link.parent.text.strip() == link.text.strip() != "") or tells_time(link.text):
            return None
        return link if self.resolve(link.attr("href") or "") in (self.url, self.canonical_url or "") else None

    @property
    def is_amp(self) -> bool:
        root = self.dom.root
        return root is not None and (root.attr("amp") is not None or root.attr("⚡") is not None)

    @cached_property
    def is_print_view(self) -> bool:
        """Whether this is a copy made for printing or for phones, which often shows less than the original."""
        title = self._head.select_one("title")
        says_so = title and _MAY_NAME_A_VIEW(title.text.lower()) and _PRINT_VIEW.search(title.text)
        return self.is_amp or bool(original_of(self.url) or says_so)

    @cached_property
    def _head(self) -> Node:
        return self.dom.find("head") or self.dom

    @property
    def _canonical_href(self) -> str:
        link = self._head.select_one("link[rel~=canonical i][href]")
        return (link and link.attr("href")) or ""


@cache
def _every_class() -> XPath:
    from turbohtml import XPath

    return XPath("//@class")


def _without_view(title: str) -> str:
    return _PAGE_NUMBER.sub("", _PRINT_VIEW.sub("", title)) if _MAY_NAME_A_VIEW(title.lower()) else title


def _is_part(heading: str, title: str) -> bool:
    """Whether the heading stands in the title as a whole, between its ends or separators."""
    before, _, after = title.partition(heading)
    return not before.rstrip()[-1:].isalnum() and not after.lstrip()[:1].isalnum()


@lru_cache(maxsize=100)
def _encoding_named(label: str | None) -> str | None:
    encoding = webencodings.lookup(label or "")
    return str(encoding.name) if encoding else None


@lru_cache(maxsize=100)
def _host_of(origin: str) -> str:
    url = normalise_url(resolve_url("http://unknown/", origin) or "")
    return origin_of(url).partition("://")[2].removeprefix("www.")
