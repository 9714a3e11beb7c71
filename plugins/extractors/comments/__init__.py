"""Finds a page's comments: by a known platform's rule, or else by the general detector."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from crawl_and_count import Hit, Note, Page

from .comment import Comment
from .embeds import embedded_service
from .general import detect_comments
from .platforms import read_platforms


def comment_authors(page: Page, *, platforms: bool = True, general: bool = True) -> Iterator[Hit | Note]:
    comments = find_comments(page, platforms, general)
    if not comments and (service := embedded_service(page)):
        yield Note(
            f"Comments are loaded by a script ({service}), so they are not in the pages and cannot be counted. "
            f"Export them from {service}, or save the pages from a browser and import those."
        )
    for comment in comments:
        yield comment.hit


@lru_cache(maxsize=1)
def find_comments(page: Page, platforms: bool = True, general: bool = True) -> list[Comment]:
    comments, is_sure = read_platforms(page) if platforms else ([], False)
    if is_sure or not general:
        return comments
    return max(comments, detect_comments(page), key=len)
