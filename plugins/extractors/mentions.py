"""Who names whom with @."""

import re
from collections.abc import Iterator
from itertools import chain

from crawl_and_count import Hit, Page, clean_text

from .comments import find_comments
from .text import NOT_TEXT, text_of

_AT = re.compile(r"(?<![\w@/.+-])@(?=\w)")
_HANDLE = re.compile(r"\w+(?:[.'-]\w+)*")
_NOT_THEIR_WORDS = (
    f"{NOT_TEXT}, blockquote, code, pre, .quote, .signature, .comment-author, .bbp-reply-author, .postprofile"
)


def mentions(page: Page) -> Iterator[Hit]:
    """The key is who is named, and the group is who named them. A comment names someone once."""
    if b"@" not in page.body and b"&#" not in page.body and b"&commat;" not in page.body:
        return
    comments = find_comments(page)
    skipped = {*page.dom.select(_NOT_THEIR_WORDS), *chain(*comments.parts)}
    # Longest first, so that "@Ann Lee" is not taken for "@Ann".
    names = sorted({clean_text(hit.key) for hit in comments.hits}, key=len, reverse=True)
    known = re.compile(rf"(?i)(?:{'|'.join(map(re.escape, names))})(?![\w]|[.'-]\w\w)")
    for hit, parts in comments:
        text = clean_text(" ".join(text_of(part, skipped) for part in parts))
        named = (known.match(text, at.end()) or _HANDLE.match(text, at.end()) for at in _AT.finditer(text))
        spellings = {name.casefold(): name for found in named if found and (name := found[0].removesuffix("'s"))}
        for name in spellings.values():
            if not name[0].isdigit() or name in names:  # "@12" and "@5pm" name nobody
                yield Hit(name, hit.identity, hit.key, hit.date, anchor=hit.anchor)
