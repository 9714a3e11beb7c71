"""Finds a page's comments: by a known platform's rule, or else by the general detector."""

from crawl_and_count import Comment, Note, Page
from crawl_and_count.extraction import complete_comments

from .embeds import embedded_service
from .found import Found
from .platforms import read_opener, read_platforms
from .replies import link_replies


def find_comments(page: Page, *, platforms: bool = True, general: bool = True) -> list[Comment | Note]:
    found, is_sure = read_platforms(page) if platforms else ([], False)
    notes: list[Note] = []
    if general and not is_sure:
        from .general import detect_comments  # compiles many patterns, and most sites need none of them

        detected, notes = detect_comments(page)
        found = found if len(found) >= len(detected) else detected
    if platforms and (opener := read_opener(page)):
        found = _with_opener(opener, found)
    if not found and (service := embedded_service(page)):
        return [
            Note(
                f"Comments are loaded by a script ({service}), so they are not in the pages and cannot be counted. "
                f"Export them from {service}, or save the pages from a browser and import those."
            )
        ]
    comments = [each.comment for each in found]
    if comments:
        complete_comments(comments, page)
        link_replies(page, found)
    return [*comments, *notes]


def _with_opener(opener: Found, found: list[Found]) -> list[Found]:
    """Another rule may have taken the opening post for one of its own."""

    def said(found: Found) -> tuple[str, str, str]:
        return found.comment.author, found.comment.time, found.comment.text

    others = [each for each in found if each.parts[0] != opener.parts[0] and said(each) != said(opener)]
    for each in others:
        each.comment.opens = False
    return [opener, *others]
