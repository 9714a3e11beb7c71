"""The rules in platforms.toml, and the choice among them."""

from functools import cache
from pathlib import Path

import msgspec

from crawl_and_count import Page

from ..comment import Comments
from .items import Platform, find_items
from .reading import read_items


@cache
def platforms() -> dict[str, Platform]:
    return msgspec.toml.decode((Path(__file__).parents[1] / "platforms.toml").read_bytes(), type=dict[str, Platform])


def read_platforms(page: Page) -> tuple[Comments, bool]:
    """The comments, and whether a rule accounted for most of its items."""
    best = Comments([], [])
    for name, platform in platforms().items():
        if not (matches := page.dom.select(platform.item)):
            continue
        items = find_items(matches, platform)
        if any(map(len, items.elements)):  # other platforms put WordPress's ids on empty anchors
            comments = read_items(page, name, platform, items)
            if len(comments) * 3 >= len(items.elements) * 2:
                return comments, True
            best = max(best, comments, key=len)
    return best, False
