"""WordPress's export, WXR."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from crawl_and_count import Posted
from crawl_and_count.extraction import ANONYMOUS
from crawl_and_count.web import text_in_markup, time_in_zone

from .elements import Ended, Said, Thread, text_at

_PUBLIC_STATES = ("publish", "inherit", "")  # an attachment inherits its post's


def read(elements: Iterator[Ended]) -> Iterator[Thread | Said]:
    item, key = None, ""
    for element, parent in elements:
        if element.tag == "item":
            yield _thread(element)
        elif element.tag == "comment" and _is_public(element):
            if parent is not item:  # given now too, in case the file ends within the item
                item, key = parent, (thread := _thread(parent)).key
                yield thread._replace(is_public=thread.is_public and parent.find("status") is not None)
            yield Said(key, _posted(element))


def _thread(item: Element) -> Thread:
    status, link = text_at(item, "status"), text_at(item, "link")
    return Thread(
        key=text_at(item, "post_id") or link,
        url=link,
        title=text_in_markup(text_at(item, "title")),
        is_public=status in _PUBLIC_STATES and not text_at(item, "post_password"),
        within=text_at(item, "post_parent") if status == "inherit" else "",
    )


def _is_public(comment: Element) -> bool:
    return text_at(comment, "comment_approved") == "1" and text_at(comment, "comment_type") in ("", "comment", "review")


def _posted(comment: Element) -> Posted:
    number, parent = text_at(comment, "comment_id"), text_at(comment, "comment_parent")
    paragraphs = re.sub(r"\n\s*\n", "<p>", text_at(comment, "comment_content"))
    return Posted(
        id=f"comment-{number}" if number else "",
        author=text_in_markup(text_at(comment, "comment_author")) or ANONYMOUS,
        time=time_in_zone(text_at(comment, "comment_date"), text_at(comment, "comment_date_gmt")),
        parent=f"comment-{parent}" if parent.strip("0") else "",
        url=f"#comment-{number}",
        html=paragraphs.replace("\n", "<br>"),
    )
