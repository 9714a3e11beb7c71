"""Where a site's articles and comments link to, and with which words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from crawl_and_count import Comment, Hit, Page, normalise_url
from crawl_and_count.web import FURNITURE, digest, paragraphs, text_of

from ..comments.found import own_texts
from ..comments.general.clues import is_profile_link
from .article import ARTICLE, identified, is_label, mark_of, marks_on_many, outside_comments, placed, squeezed

if TYPE_CHECKING:
    from turbohtml import Element

_MENU_SHARE = 0.2  # of the sampled pages, on which a link stands that is part of the theme
_NOT_WRITTEN = f"{FURNITURE}, [rel~=tag], [rel~=category], [rel~=author], [class*=share], [class*=social]"
_NOT_SAID = "blockquote, h3, h4, [class*=signature], .sig, .quote"
_TELLING_LENGTH = 10
_NO_COMMENT = Comment(author="")

Link = tuple["Element", str, str, Comment]  # with its target, its identity, and the comment that it is in


def survey_links(pages: Sequence[Page], urls: Sequence[str], **given: Any) -> dict[str, Any]:
    def marks_on(page: Page) -> Iterator[str]:
        yield from (mark_of(each.text) for each in paragraphs(page) if each.links)
        yield from map(_mark_of_picture, page.dom.select("a[href]:has(img)"))

    # In a mirror, only some pages may tell which host it was made from.
    own = {page.host for page in pages if page.canonical_url}
    return {
        "repeated": marks_on_many(pages, marks_on, _MENU_SHARE),
        "own_hosts": own if len(own) == 1 else set(),
        **given,
    }


def _mark_of_picture(link: Element) -> str:
    """A button for sharing has one picture everywhere, whatever it links to."""
    picture = link.select_one("img[src]")
    return digest((picture.attr("src") or "").rpartition("/")[2])[:10] if picture else ""


def link_texts(
    page: Page, *, menus: bool = False, repeated: frozenset[str] = frozenset(), own_hosts: frozenset[str] = frozenset()
) -> Iterator[Hit]:
    for link, target, identity, comment in _links(page, menus, repeated, own_hosts):
        image = link.select_one("img[alt]") or link
        yield _hit(text_of(link).strip() or image.attr("alt") or "", target, identity, comment)


def link_domains(
    page: Page, *, menus: bool = False, repeated: frozenset[str] = frozenset(), own_hosts: frozenset[str] = frozenset()
) -> Iterator[Hit]:
    for _, target, identity, comment in _links(page, menus, repeated, own_hosts):
        if not _is_own(target, page, own_hosts):
            yield _hit(_domain(target), "", f"{identity} {target}", comment)


def _hit(key: str, group: str, identity: str, comment: Comment) -> Hit:
    return Hit(key, identity, group, comment.time[:10], author=comment.author, url=comment.url)


def _domain(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def _is_own(target: str, page: Page, own_hosts: frozenset[str]) -> bool:
    return _domain(target) in (_domain(page.url), page.host, *own_hosts)


def _target(link: Element, page: Page) -> str:
    href = (link.attr("href") or "").strip()
    target = None if href.startswith("#") else page.resolve(href)
    return normalise_url(target) if target and target.startswith(("http://", "https://")) else ""


def _links(page: Page, menus: bool, repeated: frozenset[str], own_hosts: frozenset[str]) -> Iterator[Link]:
    if menus:
        return _every_link(page)
    return (
        each
        for each in _written_links(page, repeated, own_hosts)
        if each[0].text.strip() or _mark_of_picture(each[0]) not in repeated
    )


def _every_link(page: Page) -> Iterator[Link]:
    for paragraph, home, place in placed(page, paragraphs(page)):
        for number, link in enumerate(paragraph.links):
            if target := _target(link, page):
                yield link, target, f"{home} {place} {number}", _NO_COMMENT


def _written_links(page: Page, repeated: frozenset[str], own_hosts: frozenset[str]) -> Iterator[Link]:
    for paragraph, identity in identified(page, outside_comments(page)):
        if not paragraph.links or mark_of(paragraph.text) in repeated:
            continue
        for number, link in enumerate(paragraph.links):
            if _is_in_furniture(link, page) or _is_button(link) or not (target := _target(link, page)):
                continue
            # A line that only links into the site is a menu or a list of its pages, unless an article has it.
            is_prose = (paragraph.is_main and not link.closest("h1, h2, h3")) or link.matches("body > a, body > p > a")
            is_written = (is_prose or (link.closest("p, li") and link.closest(ARTICLE))) and not is_profile_link(target)
            leads_home = urlsplit(target).path == "/" and is_label(link.text.strip())
            if (is_written and not leads_home) or not _is_own(target, page, own_hosts):
                yield link, target, f"{identity} {number}", _NO_COMMENT
    yield from _links_in_comments(page)


def _is_button(link: Element) -> bool:
    """In a sentence, a word such as "photos" is no button."""
    words_around = (
        (text for text in own_texts(link.parent) if any(map(str.isalpha, text)))
        if isinstance(link.parent, type(link))
        else ()
    )
    return is_label(link.text.strip()) and all(is_label(text.strip()) for text in words_around)


def _is_in_furniture(link: Element, page: Page) -> bool:
    around = link.closest(page.shortened(_NOT_WRITTEN))
    return around is not None and not around.matches("html, body, :has(main, article, h1, [role=main])")


def _links_in_comments(page: Page) -> Iterator[Link]:
    counted, taken = {comment.id for comment in page.comments}, set["Element"]()
    for part, comment in reversed(page.comment_parts.items()):  # a reply takes its links before its parent can
        said, seen = squeezed(comment.text), Counter[str]()
        for link in part.select("a[href]") if comment.id in counted else ():
            if link not in taken and _is_among(link, said, comment.author) and (target := _target(link, page)):
                seen[target] += 1
                yield link, target, f"{comment.id} {comment.time[:10]} {seen[target]}", comment
            taken.add(link)


def _is_among(link: Element, said: str, author: str) -> bool:
    """Whether it stands in the comment's own words, and not in its byline, a quotation or a signature."""
    text = squeezed(link.text)
    if text not in said or text == squeezed(author) or _is_button(link):
        return False
    if (around := link.closest(_NOT_SAID)) is not None and squeezed(around.text) not in said:
        return False
    line = squeezed((link.parent or link).text)
    return bool(line) and (len(text) > _TELLING_LENGTH or line[:20] in said or line[-20:] in said)
