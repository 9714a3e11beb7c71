"""Finds a page's comments: by a known platform's rule, or else by the general detector."""

from collections.abc import Sequence

from crawl_and_count import Hit, Note, Page

from .comment import Comments
from .embeds import embedded_service
from .platforms import read_platforms


def comment_authors(page: Page, *, platforms: bool = True, general: bool = True) -> Sequence[Hit | Note]:
    comments = find_comments(page, platforms, general)
    if not comments and (service := embedded_service(page)):
        note = Note(
            f"Comments are loaded by a script ({service}), so they are not in the pages and cannot be counted. "
            f"Export them from {service}, or save the pages from a browser and import those."
        )
        return [note]
    return [*comments.hits, Note(comments.note)] if comments.note else comments.hits


def find_comments(page: Page, platforms: bool = True, general: bool = True) -> Comments:
    comments, is_sure = read_platforms(page) if platforms else (Comments([], []), False)
    if is_sure or not general:
        return comments
    from .general import detect_comments  # compiles many patterns, and most sites need none of them

    detected = detect_comments(page)
    return comments if comments and len(comments) >= len(detected) else detected
