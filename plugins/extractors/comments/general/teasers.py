"""Teasers, lists of topics and search results look like threads, but each of their blocks leads to another page."""

import re
from itertools import takewhile

from crawl_and_count import Page, origin_of

from ..figures import tells_of_replies
from ..found import ELLIPSES
from ..titles import REPLY_PREFIX
from . import clues
from .blocks import Block
from .outline import Box

_EXCERPT = re.compile(r"(?i)snippet|excerpt|teaser")


def have_titles(blocks: list[Block], surroundings: list[Box]) -> bool:
    """Whether each has a link that is marked as a title, or that outweighs what the block says."""
    titles = set(map(_title_of, blocks, surroundings)) - {""}
    if len(titles) * 2 <= len(blocks):
        return False
    names = {name for block in blocks for slot, name in block.names.items() if slot.strength >= 2}
    return _vary(titles - names, blocks)


def have_plain_titles(blocks: list[Block], names: list[str]) -> bool:
    """An unmarked link is a title if it stands before the name, or anywhere among excerpts or one member's posts."""
    is_suspect = len(set(names)) == 1 or sum(map(_is_excerpt, blocks)) * 2 > len(blocks)
    if len({name for name in names if " " in name}) * 2 > len(names) and all(
        _tells_of_replies(block, least=0) for block in blocks
    ):
        is_suspect, names = True, [""] * len(names)  # the titles themselves may have been taken for the names
    links = set(map(_link_on_site if is_suspect else _link_before, blocks, names))
    return len(blocks) > 2 and _vary(links.difference(names, [""]), blocks)


def _vary(titles: set[str], blocks: list[Block]) -> bool:
    """The posts of one thread may each link to it by its subject."""
    return len({REPLY_PREFIX.sub("", title)[:25] for title in titles}) * 2 > len(blocks)


def _is_excerpt(block: Block) -> bool:
    """Whether its words are cut short, or it says that there are replies elsewhere."""
    is_called_one = any(_EXCERPT.search(name) for _, box in block.texts for name in box.style.classes)
    return is_called_one or block.prose.endswith(ELLIPSES) or _tells_of_replies(block, least=1)


def _tells_of_replies(block: Block, least: int) -> bool:
    return any(tells_of_replies(reading.text, least) for reading, _ in block.texts if len(reading.text) < 25)


def _title_of(block: Block, around: Box) -> str:
    for reading, box in block.texts_around(around):
        is_long = len(reading.text) > max(len(block.prose), 15)
        stands_out = box.link and (is_long or any(near.style.is_title for near in box.chain(3)))
        if stands_out and _may_be_a_title(reading, box, block.outline.page) and not _is_permalink(box, block):
            return reading.text
    return ""


def _is_permalink(link: Box, block: Block) -> bool:
    """A comment's subject may link to it by an address of its own."""
    return (link.link or "").endswith(f"#{block.id}") and clues.speaks_of_comments(block.parts[0].element)


def _link_before(block: Block, author: str) -> str:
    before = takewhile(lambda text: text[0].name != author, block.texts)
    return next((reading.text for reading, box in before if _may_be_a_title(reading, box, block.outline.page)), "")


def _link_on_site(block: Block, author: str) -> str:
    page = block.outline.page
    for reading, box in block.texts:
        href = box.link or ""
        is_on_site = "//" not in href or page.host in href or origin_of(page.url) in href
        if is_on_site and (reading.name != author or not author) and _may_be_a_title(reading, box, page):
            return reading.text
    return ""


def _may_be_a_title(reading: clues.Reading, box: Box, page: Page) -> bool:
    """Whether it links to another page, and is no date, number, button or member's name."""
    href, is_button = box.link, reading.is_label and not REPLY_PREFIX.match(reading.text)
    if not href or is_button or reading.is_when or reading.text.isdigit():
        return False
    if href.startswith(("#", "javascript:")) or clues.is_profile_link(href):
        return False
    return (page.resolve(href) or "").partition("#")[0] not in ("", page.url, page.canonical_url)
