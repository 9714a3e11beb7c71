"""Who names whom with @."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from crawl_and_count import Comment, Hit, Page, clean_text

_AT = re.compile(r"(?<![\w@/.+-])@(?=\w)")
_HANDLE = re.compile(r"\w+(?:[.'’-]\w+)*")
_LONGEST_NAME = 60
_MAIL = ("mail", "pipermail")
_BETWEEN_PARTS = re.compile(r"[\s._-]+")
_BETWEEN_WORDS = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")  # as in "AnnLee"
_END_OF_NAME = re.compile(r"(?<=\S)(?![\w]|[.'-]\w\w)")


def code_with_at_signs(page: Page) -> Iterator[Hit]:
    """Give the code in each comment, in which an @ names nobody. A record's text does not mark it."""
    if b"@" not in page.body and b"&#" not in page.body:
        return
    snippets = [
        clean_text(element.to_text())
        for element in page.dom.select("code, pre, .code, .codecontent")
        if "@" in element.text
    ]
    for comment in page.comments if snippets else ():
        text = clean_text(comment.text)
        # A mailing list has all of a message in `pre`.
        yield from (Hit(code, comment.id) for code in snippets if code in text and comment.rule not in _MAIL)


def mentions(thread: Sequence[Comment], code: Mapping[str, list[str]]) -> Iterator[Hit]:
    """The key is who is named, and the group is who named them. A comment names someone once."""
    naming = [comment for comment in thread if "@" in comment.text]
    people = _People(thread if naming else ())
    for comment in naming:
        text = clean_text(comment.text)
        for snippet in sorted(
            code.get(comment.id) or code.get(comment.id.rpartition("@")[0], []), key=len, reverse=True
        ):
            text = text.replace(snippet, " ")
        named = (
            people.named_at(text[at.end() : at.end() + _LONGEST_NAME], comment.author) for at in _AT.finditer(text)
        )
        for name in {name.casefold(): name for name in named if name}.values():
            yield Hit(name, None, comment.author, comment.time[:10], author=comment.author, url=comment.url)


def _folded(name: str) -> str:
    return name.casefold().replace("’", "'")


class _People:
    """Those who have written in one thread."""

    def __init__(self, thread: Sequence[Comment]) -> None:
        self._by_name = {_folded(comment.author): comment.author for comment in thread}
        self._by_short_name = defaultdict[str, set[str]](set)
        for name in self._by_name.values():
            parts = _BETWEEN_PARTS.split(_BETWEEN_WORDS.sub(" ", name).casefold())
            for short in (parts[0], "".join(parts)):
                self._by_short_name[short].add(name)

    def named_at(self, text: str, writer: str) -> str | None:
        """Give whom the text starts by naming. A first name is taken for someone only if it fits nobody else."""
        # Longest first, so that "@Ann Lee" is not taken for "@Ann".
        for end in reversed([end.start() for end in _END_OF_NAME.finditer(text)]):
            if name := self._by_name.get(_folded(text[:end])):
                return name
        handle = (_HANDLE.match(text) or [""])[0].removesuffix("'s").removesuffix("’s")
        fitting = self._by_short_name.get(handle.casefold()) or self._by_short_name.get(
            _BETWEEN_PARTS.sub("", handle.casefold()), set()
        )
        if len(others := fitting - {writer}) == 1:
            return min(others)
        return None if handle[:1].isdigit() else handle  # "@12" and "@5pm" name nobody
