"""Who names whom with @."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from crawl_and_count import Hit, Page, clean_text

_AT = re.compile(r"(?<![\w@/.+-])@(?=\w)")
_HANDLE = re.compile(r"\w+(?:[.'-]\w+)*")


def mentions(page: Page) -> Iterator[Hit]:
    """The key is who is named, and the group is who named them. A comment names someone once."""
    if b"@" not in page.body and b"&#" not in page.body and b"&commat;" not in page.body:
        return
    naming = [comment for comment in page.comments if "@" in comment.text]
    if not naming:
        return
    code = [clean_text(element.to_text()) for element in page.dom.select("code, pre") if "@" in element.text]
    # Longest first, so that "@Ann Lee" is not taken for "@Ann".
    names = sorted({clean_text(comment.author) for comment in page.comments}, key=len, reverse=True)
    known = re.compile(rf"(?i)(?:{'|'.join(map(re.escape, names))})(?![\w]|[.'-]\w\w)")
    for comment in naming:
        text = clean_text(comment.text)
        for snippet in code:
            text = text.replace(snippet, " ")
        named = (known.match(text, at.end()) or _HANDLE.match(text, at.end()) for at in _AT.finditer(text))
        spellings = {name.casefold(): name for found in named if found and (name := found[0].removesuffix("'s"))}
        for name in spellings.values():
            if not name[0].isdigit() or name in names:  # "@12" and "@5pm" name nobody
                anchor = unquote(comment.url.partition("#")[2])
                yield Hit(name, comment.id, comment.author, comment.time[:10], anchor=anchor)
