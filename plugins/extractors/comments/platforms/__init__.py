"""The rules in platforms.toml, and the choice among them."""

from functools import cache
from pathlib import Path

import msgspec

from crawl_and_count import Page

from ..found import Found
from .items import Platform, find_items
from .reading import read_items


@cache
def platforms() -> dict[str, Platform]:
    return msgspec.toml.decode((Path(__file__).parents[1] / "platforms.toml").read_bytes(), type=dict[str, Platform])


def read_platforms(page: Page) -> tuple[list[Found], bool]:
    """The comments, and whether a rule accounted for most of its items."""
    best: list[Found] = []
    for name, platform in platforms().items():
        if platform.opener or not (matches := page.dom.select(platform.item)):
            continue
        items = find_items(matches, platform)
        if any(len(item.element) for item in items):  # other platforms put WordPress's ids on empty anchors
            found = read_items(page, name, platform, items)
            if len(found) * 3 >= len(items) * 2:
                return found, True
            best = max(best, found, key=len)
    return best, False


def read_opener(page: Page) -> Found | None:
    """A forum's opening post, where that has the markup of an article."""
    for platform in platforms().values():
        if platform.opener and len(matches := page.dom.select(platform.item)) == 1:
            for found in read_items(page, platform.opener, platform, find_items(matches, platform)):
                found.comment.opens = True
                return found
    return None
