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
_COUNTS_SOMETHING = re.compile(
    r"(?i)\b(?:views?|visit\w*|hits|online|guests|queries|seconds?|ms|likes?|request|session|token|nonce|today|now)\b"
)
_ARTICLE = "article, .entry-content, .post-content, .post-body"
_SHORT_LINE = 14  # words, in which any number may be a counter, unless an article has it
_ARTICLE_WORDS = 20
_FEWEST_WORDS = 6
_FEWEST_LINKS = 3
_WORDS_PER_LINK = 2
_LOST_TEXT = "lost most of its text"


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
        articles = "".join(word for each in self.page.dom.select(_ARTICLE)[:3] for word in each.text[:50_000].split())
        return [(_lasting(each.text, articles), each.is_main) for each in self._paragraphs]

    @cached_property
    def main_lines(self) -> Counter[str]:
        return Counter(line for line, is_main in self._lines if is_main and line)

    @cached_property
    def text(self) -> str:
        return " ".join(line for line, _ in self._lines if line)

    @cached_property
    def main_words(self) -> set[str]:
        return {word for line in self.main_lines for word in line.split()} - {"#"}

    @cached_property
    def article_words(self) -> set[str]:
        """The words of the main text that is no comment."""
        said = "".join(author + words for _, author, words in self.comments).replace(" ", "")
        lines = zip(self._paragraphs, self._lines, strict=True)
        own = (line for each, (line, is_main) in lines if is_main and lasting_words(each.text) not in said)
        return {word for line in own for word in line.split()} - {"#"}

    @property
    def is_bare(self) -> bool:
        """Whether it says as little as an error page does."""
        return len(self.main_words) < _ARTICLE_WORDS and len(self.links) < _FEWEST_LINKS and not self.comments

    @property
    def is_mostly_links(self) -> bool:
        """The links of such a page are what it says."""
        return len(self.main_words) < 10 * len(self.links) and not self.comments

    def keeps(self, words: set[str]) -> int:
        return len(words & set(self.text.split()))

    @cached_property
    def links(self) -> set[str]:
        """Where its links lead on its own site, without what may be a token."""
        hrefs = {link.attr("href") or "" for each in self._paragraphs for link in each.links}
        site = self.page.url.split("/")[:3]
        targets = (self.page.resolve(href) or "" for href in hrefs if not href.startswith("#"))
        return {re.sub(r"=[^&]{8,}|#.*", "", target) for target in targets if target.split("/")[:3] == site}


def _lasting(text: str, articles: str) -> str:
    """Give a line's words, with `#` for each number that may be another on the next request."""
    is_counter = bool(_COUNTS_SOMETHING.search(text)) and len(text) < 200
    words = _WORD.findall(without_times(text))
    if is_counter:
        words = [word for word in words if not (word.lower().endswith("day") or word[1:] != word[1:].lower())]
    is_exact = not is_counter and (len(words) > _SHORT_LINE or "".join(text.split()) in articles)
    return " ".join(
        word if _AMOUNT.fullmatch(word) or ((is_exact or word.isalpha()) and not _TOKEN.match(word)) else "#"
        for word in map(str.casefold, words)
    )


def holds_more(old: Content, new: Content) -> bool:
    """Tell whether the old capture has a comment or a paragraph that the new one lacks."""
    missing = old.main_lines - new.main_lines
    if old.comments - new.comments or any(new.text.count(line) < old.main_lines[line] for line in missing):
        return True
    return old.is_mostly_links and len(old.links & new.links) * 2 < len(old.links)


def describe_loss(old: Content, new: Content) -> str | None:
    """Say what the page has lost, if that is too much to be an edit."""
    if old.comments:
        return _loss_of_discussion(old, new)
    if len(old.main_words) < _FEWEST_WORDS and len(old.links) < _FEWEST_LINKS:
        return None
    link_weight = _WORDS_PER_LINK * old.is_mostly_links
    size = len(old.main_words) + link_weight * len(old.links)
    if (new.keeps(old.main_words) + link_weight * len(old.links & new.links)) * 2 >= size:
        return None
    # A list of the latest posts changes wholly, and is still that list.
    is_as_long = (len(new.main_words) + link_weight * len(new.links)) * 2 >= size
    has_rotated = len(old.links - new.links) >= 2 and len(new.links - old.links) >= 2
    is_same_list = has_rotated and (old.page.title == new.page.title or old.links & new.links)
    return None if is_as_long and is_same_list else _LOST_TEXT


def _loss_of_discussion(old: Content, new: Content) -> str | None:
    ids, texts = {id_ for id_, _, _ in new.comments} - {""}, {words for _, _, words in new.comments}
    kept = sum(id_ in ids or words in texts for id_, _, words in old.comments)
    has_article = len(old.article_words) >= _ARTICLE_WORDS
    keeps_article = new.keeps(old.article_words) * 2 >= len(old.article_words)
    # A page that shows the newest comments passes the older ones on to other pages.
    if not new.comments or not (kept or (keeps_article and old.page.title == new.page.title)):
        return "lost all its comments"
    if has_article:
        return None if keeps_article else _LOST_TEXT
    return _LOST_TEXT if len(old.comments) > 2 * len(new.comments) + 1 else None
