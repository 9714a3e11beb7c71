"""Where a site links to, and with which words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from crawl_and_count import Hit, Page, normalise_url
from crawl_and_count.web import paragraphs, text_of

if TYPE_CHECKING:
    from turbohtml import Element


def link_texts(page: Page) -> Iterator[Hit]:
    for link, target, identity in _links(page):
        image = link.select_one("img[alt]") or link
        yield Hit(text_of(link).strip() or image.attr("alt") or "", identity, group=target)


def link_domains(page: Page) -> Iterator[Hit]:
    own = _domain(page.url)
    for _, target, identity in _links(page):
        if (domain := _domain(target)) != own:
            yield Hit(domain, identity)


def _domain(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _links(page: Page) -> Iterator[tuple[Element, str, str]]:
    for paragraph in paragraphs(page):
        for number, link in enumerate(paragraph.links):
            href = (link.attr("href") or "").strip()
            target = None if href.startswith("#") else page.resolve(href)
            if target and target.startswith(("http://", "https://")):
                yield link, normalise_url(target), f"{paragraph.identity}.{number}"
