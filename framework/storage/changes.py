"""Compares two captures of a page by what a reader would see, not by their bytes."""

import re
from collections import Counter
from contextlib import suppress
from functools import cached_property

from ..extraction.comment import CONTENT_ID, lasting_words
from ..extraction.guard import ExtractorFailure, Guard
from ..web.dates import without_times
from ..web.page import Page
from ..web.paragraphs import paragraphs

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[\w$€£¥%]+(?:[-+/=.,]\w+)*")
_TOKEN = re.compile(r"(?=.*\d).{6,}|.{20,}")
_AMOUNT = re.compile(r"[$€£¥][\d.,]+|[\d.,]+[$€£¥%]")
_SHORT_LINE = 14  # words, in which any number may be a counter
_FEWEST_WORDS = 6
_FEWEST_LINKS = 3
_WORDS_PER_LINK = 2


class Content:
    """This is what a capture holds, apart from the tokens, clocks and counters that change on every request."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._paragraphs = paragraphs(page)

    @cached_property
    def comments(self) -> Counter[tuple[str, str, str]]:
        with suppress(ExtractorFailure):  # a count reports it, and the text is still compared
            return Counter(
                ("" if each.id.startswith(CONTENT_ID) else each.id, each.author, lasting_words(each.text))
                for each in Guard().run(lambda page: page.comments, self.page, len(self.page.body))
            )
        return Counter()

    @cached_property
    def _lines(self) -> list[tuple[str, bool]]:
        """Each paragraph's lasting words, and whether it is main text."""
        return [(_lasting(each.text), each.is_main) for each in self._paragraphs]

    @cached_property
    def main_lines(self) -> set[str]:
        return {line for line, is_main in self._lines if is_main and line}

    @cached_property
    def text(self) -> str:
        return " ".join(line for line, _ in self._lines if line)

    @cached_property
    def main_words(self) -> set[str]:
        return {word for line in self.main_lines for word in line.split()}

    @cached_property
    def links(self) -> set[str]:
        """Where its links lead on its own site, without what may be a token."""
        hrefs = {link.attr("href") or "" for each in self._paragraphs for link in each.links}
        site = self.page.url.split("/")[:3]
        targets = (self.page.resolve(href) or "" for href in hrefs if not href.startswith("#"))
        return {re.sub(r"=[^&]{8,}|#.*", "", target) for target in targets if target.split("/")[:3] == site}


def _lasting(text: str) -> str:
    words = _WORD.findall(without_times(text).casefold())
    if len(words) <= _SHORT_LINE:
        return " ".join(
            word for word in words if _AMOUNT.fullmatch(word) or (word.isalpha() and not _TOKEN.match(word))
        )
    return " ".join(word for word in words if not _TOKEN.match(word))


def holds_more(old: Content, new: Content) -> bool:
    """Tell whether the old capture has a comment or a paragraph that the new one lacks."""
    if old.comments - new.comments or any(line not in new.text for line in old.main_lines - new.main_lines):
        return True
    return len(old.links & new.links) * 2 < len(old.links)


def describe_loss(old: Content, new: Content) -> str | None:
    """Say what the page has lost, if that is too much to be an edit."""
    if new.comments:
        return None
    if old.comments:
        return "lost all its comments"
    if len(old.main_words) < _FEWEST_WORDS and len(old.links) < _FEWEST_LINKS:
        return None
    # The links of a page that is mostly links are what it says.
    link_weight = _WORDS_PER_LINK * (len(old.main_words) < 10 * len(old.links))
    size = len(old.main_words) + link_weight * len(old.links)
    kept = len(old.main_words & set(new.text.split())) + link_weight * len(old.links & new.links)
    if kept * 2 >= size:
        return None
    # A list of the latest posts changes wholly, and is still that list.
    is_as_long = (len(new.main_words) + link_weight * len(new.links)) * 2 >= size
    has_rotated = len(old.links - new.links) >= 2 and len(new.links - old.links) >= 2
    has_same_title = old.page.title == new.page.title
    is_same_page = (has_same_title and bool(old.page.title)) or (
        has_rotated and (has_same_title or old.links & new.links)
    )
    return None if is_as_long and is_same_page else "lost most of its text"
