"""Words and phrases of what people wrote, in articles and in comments."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from crawl_and_count import Comment, Page, Passage
from crawl_and_count.web import digest, paragraphs

from .article import identified, mark_of, marks_on_many, outside_comments
from .languages import all_stop_words, languages_of, pattern, usual_languages, with_spaces

Unit = Literal["words", "characters"]

_LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d]"
_WORD = rf"{_LETTER}+(?:['._-](?<!\.(?<!\d\.)){_LETTER}+)*"
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?:['_-]|(?<=\d)\.)[a-z0-9]+)*")  # the same, and quicker
_ADDRESS = r"\b(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.-]+"
_PHRASE_END = re.compile(r"[.!?;:…,]+(?:\s|$)|\n\n|[|—()\[\]{}<>=*/“”\"。、，！？]")
_MOST_REMEMBERED = 40 * 2**20  # bytes, roughly
_LONGEST_REMEMBERED = 40  # a longer token will hardly come again
_LONGEST_PASSAGE = 100_000
_FIRST_UNSPACED = "\u0e00"


def survey_text(pages: Sequence[Page], urls: Sequence[str], **given: Any) -> dict[str, Any]:
    repeated = marks_on_many(pages, lambda page: (mark_of(each.text) for each in paragraphs(page) if each.is_main))
    return {"repeated": repeated, **survey_languages(pages, urls, **given)}


def survey_languages(pages: Sequence[Page], urls: Sequence[str], **given: Any) -> dict[str, Any]:
    return {"languages": usual_languages(pages), **given}


def _has_address(text: str) -> bool:
    return "@" in text or "://" in text or "www." in text


def _prepared(text: str, spaced: bool) -> str:
    """Give it in lower case, without addresses, and if `spaced` with spaces between its words."""
    text = text.replace("İ", "i").lower().replace("’", "'")
    if _has_address(text):
        text = "\n".join(
            [pattern(_ADDRESS).sub(" | ", line) if _has_address(line) else line for line in text.split("\n")]
        )
    return with_spaces(text) if spaced else text


def _pieces(passage: Passage) -> Iterator[Passage]:
    """Cut a very long one, where a phrase ends if one does, so that its keys are never all in memory."""
    text, start = passage.text, 0
    while len(text) - start > _LONGEST_PASSAGE:
        limit = start + _LONGEST_PASSAGE
        cuts = (text.rfind(mark, limit - _LONGEST_PASSAGE // 2, limit) + 1 for mark in (". ", "。", "\n", " "))
        end = next(filter(None, cuts), limit)
        yield replace(
            passage, text=text[start:end], identity=f"{start} {passage.identity[:200]} {digest(text[start:end])}"
        )
        start = end
    yield replace(passage, text=text[start:]) if start else passage


def page_passages(
    page: Page, *, unit: Unit = "words", languages: Sequence[str] = (), repeated: frozenset[str] = frozenset()
) -> list[Passage]:
    written = [each for each in outside_comments(page) if each.is_main]
    passages = [Passage(each.text, identity) for each, identity in identified(page, written, repeated)]
    passages += [
        Passage(each.text, f"{each.id} {each.time[:10]}", date=each.time[:10], author=each.author, url=each.url)
        for each in page.comments
        if each.text
    ]
    passages = [piece for passage in passages for piece in _pieces(passage)]
    for passage in passages:
        passage.text = _prepared(passage.text, spaced=unit == "words")
    likely = languages_of(page.language, [passage.text for passage in passages], languages)
    for passage in passages:
        passage.languages = likely
    return passages


def ngram_passages(
    page: Page, *, unit: Unit = "words", languages: Sequence[str] = (), repeated: frozenset[str] = frozenset()
) -> list[Passage]:
    found = page_passages(page, unit=unit, languages=languages, repeated=repeated)
    for passage in found:
        passage.group = page.language
    return found


def comment_passages(comment: Comment, *, languages: Sequence[str] = ()) -> list[Passage]:
    passage = Passage(_prepared(comment.text, spaced=True), comment.id)
    passage.languages = tuple(languages) if len(languages) == 1 else languages_of("und", [passage.text], languages)
    return [passage]


def _words_in(text: str) -> list[str]:
    return _ASCII_WORD.findall(text) if text.isascii() else pattern(_WORD).findall(text)


def _is_telling(word: str) -> bool:
    """Whether it is neither a number nor a lone letter. One character of Chinese can be a word."""
    return (len(word) > 1 or word >= _FIRST_UNSPACED) and (
        word.isalpha() or (any(map(str.isalpha, word)) and not word.startswith("0x"))
    )


class _Tokens(dict[str, tuple[str, ...]]):
    """What each run of characters between spaces is made of. A site has few, and repeats them."""

    def __init__(self, read: Callable[[str], Iterable[str]]) -> None:
        self._read, self._size = read, 0

    def __missing__(self, token: str) -> tuple[str, ...]:
        if len(token) > _LONGEST_REMEMBERED:
            return tuple(self._read(token))
        if self._size > _MOST_REMEMBERED:
            self.clear()
            self._size = 0
        words = self[token] = tuple(self._read(token))
        self._size += 160 + 70 * len(words)
        return words

    def of(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self.__getitem__, text.split())))


@lru_cache(maxsize=4)
def _telling_words(unwanted: frozenset[str]) -> _Tokens:
    return _Tokens(lambda token: [word for word in _words_in(token) if word not in unwanted and _is_telling(word)])


@lru_cache(maxsize=4)
def _character_runs(length: int) -> _Tokens:
    def read(token: str) -> Iterator[str]:
        for letters in pattern(r"[\p{L}\p{M}]+").findall(token):
            yield from map("".join, _windows(pattern(r"\X").findall(letters), length))

    return _Tokens(read)


@lru_cache(maxsize=4)
def _words_and_breaks(unwanted: frozenset[str] | None) -> _Tokens:
    """An empty word stands for the end of a phrase, and for each word that is unwanted or tells nothing."""

    def read(token: str) -> Iterator[str]:
        for place, run in enumerate(_PHRASE_END.split(token)):
            yield from [""] * bool(place)
            for word in _words_in(run):
                yield word if unwanted is None or (word not in unwanted and _is_telling(word)) else ""

    return _Tokens(read)


def split_words(passage: Passage, *, stop_words: frozenset[str] = frozenset()) -> list[str]:
    """`stop_words` are left out as well as those of the passage's language."""
    return _telling_words(all_stop_words(passage.languages, stop_words)).of(passage.text)


def split_ngrams(
    passage: Passage,
    *,
    n: Annotated[int, Meta(ge=1, le=10)] = 2,
    unit: Unit = "words",
    stop_words: frozenset[str] = frozenset(),
    keep_stop_words: bool = False,
) -> Iterable[str]:
    """Give runs of words that start and end with a telling one, or runs of characters within a word."""
    if unit == "characters":
        return _character_runs(n).of(passage.text)
    text = passage.text.replace("\n\n", " | ")
    ends = _words_and_breaks(None if keep_stop_words else all_stop_words(passage.languages, stop_words)).of(text)
    if n <= 2:
        return map(" ".join, filter(all, _windows(ends, n)))
    grams = zip(_windows(_words_and_breaks(None).of(text), n), ends, ends[n - 1 :], strict=False)
    return [" ".join(gram) for gram, first, last in grams if first and last and all(gram)]


def _windows(run: list[str], n: int) -> Iterator[tuple[str, ...]]:
    return zip(*[run[start:] for start in range(n)], strict=False)
