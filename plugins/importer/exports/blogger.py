"""Blogger's Atom export, from Google Takeout or in the older form of its own backup."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from crawl_and_count import Posted, UsageError
from crawl_and_count.extraction import ANONYMOUS
from crawl_and_count.web import iso_time, last_number

from ..containers import Member, Members
from ..streams import DAMAGE
from .elements import Ended, Said, Thread, attribute, text_at

_KIND = "http://schemas.google.com/blogger/2008/kind#"


def wanted_of_takeout(root: str | None, members: Members) -> Callable[[Member], bool]:
    """Of a Takeout, only the blog's feed is wanted: its other HTML files are themes and Google's own."""
    feeds: list[tuple[str, ...]] = []
    with suppress(*DAMAGE):  # the import itself reports it
        for member in members():
            if not {"Takeout", "Blogger"} & {root, *member.parts[:2]}:
                break
            feeds += [member.parts] * (member.parts[-1] == "feed.atom" and "Comments" not in member.parts[:-2])
    if len(feeds) > 1:
        paths = ", ".join("/".join(parts) for parts in feeds)
        raise UsageError(f"This Takeout holds {len(feeds)} blogs. Unpack it, and import one of these: {paths}")
    return lambda member: not feeds or member.parts == feeds[0]


def read(elements: Iterator[Ended]) -> Iterator[Thread | Said]:
    for entry in (element for element, _ in elements if element.tag == "entry"):
        terms = (category.get("term", "") for category in entry.findall("category"))
        kind = text_at(entry, "type").lower() or next(
            (term[len(_KIND) :] for term in terms if term.startswith(_KIND)), ""
        )
        links = {link.get("rel"): link.get("href", "") for link in entry.findall("link")}
        is_live = text_at(entry, "status") in ("", "LIVE") and text_at(entry, "control/draft") != "yes"
        number = last_number(text_at(entry, "id"))
        if kind in ("post", "page"):
            yield Thread(
                number, text_at(entry, "filename") or links.get("alternate", ""), text_at(entry, "title"), is_live
            )
        elif kind == "comment" and is_live and not _is_removed(entry):
            post = text_at(entry, "parent") or attribute(entry.find("in-reply-to"), "ref")
            yield Said(
                last_number(post), _posted(entry, number, text_at(entry, "inReplyTo") or links.get("related", ""))
            )


def _is_removed(entry: Element) -> bool:
    return entry.find("extendedProperty[@name='blogger.contentRemoved'][@value='true']") is not None


def _posted(entry: Element, number: str, parent: str) -> Posted:
    return Posted(
        id=f"comment-{number}",
        author=text_at(entry, "author/name") or ANONYMOUS,
        time=iso_time(text_at(entry, "published") or text_at(entry, "created")),
        parent=f"comment-{last_number(parent)}" if parent else "",
        url=f"#c{number}",
        html=text_at(entry, "content"),
    )
