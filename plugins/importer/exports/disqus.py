"""Disqus's export: its threads, and then their posts."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from crawl_and_count import Posted
from crawl_and_count.web import iso_time, text_in_markup

from .elements import Ended, Said, Thread, attribute, text_at


def read(elements: Iterator[Ended]) -> Iterator[Thread | Said]:
    for element in (element for element, parent in elements if parent.tag == "disqus"):
        number = attribute(element, "id")
        if element.tag == "thread":
            yield Thread(
                number, text_at(element, "link"), text_in_markup(text_at(element, "title")), _is_public(element)
            )
        elif element.tag == "post" and _is_public(element):
            yield Said(attribute(element.find("thread"), "id"), _posted(element, number))


def _is_public(element: Element) -> bool:
    flags = [text_at(element, name).lower() for name in ("isDeleted", "isSpam")]
    return "true" not in flags and text_at(element, "isApproved").lower() != "false"


def _posted(post: Element, number: str) -> Posted:
    parent = attribute(post.find("parent"), "id")
    return Posted(
        id=f"comment-{number}",
        author=text_at(post, "author/name") or text_at(post, "author/username") or "Guest",
        time=iso_time(text_at(post, "createdAt")),
        parent=f"comment-{parent}" if parent else "",
        url=f"#comment-{number}",
        html=text_at(post, "message"),
    )
