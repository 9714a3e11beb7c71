"""An XML file as a stream of its elements, in memory that does not grow with it."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser

import webencodings

from crawl_and_count import Posted

from ..streams import Stream

_BLOCK = 2**16
_LONGEST_TEXT = 2**25
_DEEPEST = 200
_RECORDS = frozenset(("item", "comment", "thread", "post", "entry"))
_ROOT = re.compile(r"<(?:rss|disqus|(?:\w+:)?feed)\b")
_DECLARED = re.compile(rb"""<\?xml[^>]*encoding=["']([\w-]+)""")
# WordPress writes whatever its database holds, and XML forbids these.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Thread(NamedTuple):
    key: str
    url: str
    title: str
    is_public: bool
    within: str = ""  # the key of a thread that has to be public too


class Said(NamedTuple):
    thread: str  # its key
    comment: Posted  # whose `url` is only the fragment


class Ended(NamedTuple):
    """A record, with the one that holds it. Tags are without their namespace."""

    element: Element
    parent: Element


class OverLimit(Exception):
    pass


def elements_of(stream: Stream) -> Iterator[Ended]:
    """Give each record once it has ended, and then forget it."""
    parser: Any = XMLPullParser(("start", "end"))
    opened: list[Element] = []
    unended = records = 0
    for text in _texts(stream):
        parser.feed(text)
        unended += len(text)
        for event, element in parser.read_events():
            if event == "start":
                element.tag = _local_name(element.tag)
                opened.append(element)
                records += element.tag in _RECORDS
                continue
            opened.pop()
            if not opened:
                return  # plugins print their timings after the end
            if element.tag in _RECORDS:
                records -= 1
                yield Ended(element, opened[-1])
            # Disqus names a post's thread with an element of that name.
            if not records or element.tag == "comment":
                opened[-1].remove(element)
                unended = 0
        if unended > _LONGEST_TEXT or len(opened) > _DEEPEST:
            raise OverLimit(f"has a record of over {_LONGEST_TEXT >> 20} MB, or is nested over {_DEEPEST} deep")
    parser.close()


def _texts(stream: Stream) -> Iterator[str]:
    """From the root element on. That drops PHP's warnings, and any DOCTYPE with its entities."""
    declared = _DECLARED.search(stream.start)
    encoding = webencodings.lookup(declared[1].decode()) if declared else None
    is_usable = encoding and not encoding.name.startswith("utf-16")  # that would have a BOM
    blocks = webencodings.iter_decode(iter(partial(stream.read, _BLOCK), b""), encoding if is_usable else "utf-8")[0]
    first = next(blocks, "")
    yield _FORBIDDEN.sub("", first[root.start() :] if (root := _ROOT.search(first)) else "")
    yield from (_FORBIDDEN.sub("", text) for text in blocks)


@lru_cache(maxsize=1000)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def text_at(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def attribute(element: Element | None, name: str) -> str:
    """Whatever its namespace."""
    pairs = element.items() if element is not None else ()
    return next((value for key, value in pairs if _local_name(key) == name), "")
