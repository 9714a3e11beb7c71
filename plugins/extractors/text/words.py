"""Words and phrases of what people wrote, in articles and in comments."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Annotated, Any, Literal

from msgspec import Meta

from crawl_and_count import Comment, Note, Page, Passage
from crawl_and_count.web import paragraphs

from .article import identified, mark_of, marks_on_many
from .languages import NO_ICU, all_stop_words, languages_of, pattern, usual_languages, with_spaces

Unit = Literal["words", "characters"]

_LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d]"
_WORD = rf"{_LETTER}+(?:['._-](?<!\.(?<!\d\.)){_LETTER}+)*"
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:(?:['_-]|(?<=\d)\.)[a-z0-9]+)*")  # the same, and quicker
_ADDRESS = r"\b(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.-]+"
_PHRASE_END = re.compile(r"[.!?;:…,]+(?:\s|$)|\n\n|[|—()\[\]{}<>=*/“”\"。、，！？]")
_FIRST_UNSPACED = "\u0e00"


def survey_text(pages: Sequence[Page], urls: Sequence[str], **given: Any) -> dict[str, Any]:
    repeated = marks_on_many(pages, lambda page: (mark_of(each.text) for each in paragraphs(page) if each.is_main))
    return {"repeated": repeated, **survey_languages(pages, urls, **given)}


def survey_languages(pages: Sequence[Page], urls: Sequence[str], **given: Any) -> dict[str, Any]:
    return {"languages": usual_languages(pages), **given}


def _prepared(passages: list[Passage], spaced: bool) -> list[Passage | Note]:
    """Put each in lower case, without addresses, and if `spaced` with spaces between its words."""
    lacks_icu = False
    for passage in passages:
        text = passage.text.replace("İ", "i").lower().replace("’", "'")
        if "@" in text or "://" in text or "www." in text:
            text = pattern(_ADDRESS).sub(" | ", text)
        passage.text, is_cut = with_spaces(text) if spaced else (text, False)
        lacks_icu |= is_cut
    return [*[NO_ICU] * lacks_icu, *passages]


def page_passages(
    page: Page, *, unit: Unit = "words", languages: Sequence[str] = (), repeated: frozenset[str] = frozenset()
) -> list[Passage | Note]:
    passages = [Passage(each.text, identity) for each, identity in identified(page, repeated) if each.is_main]
    passages += [
        Passage(each.text, f"{each.id} {each.time[:10]}", date=each.time[:10], author=each.author, url=each.url)
        for each in page.comments
        if each.text
    ]
    found = _prepared(passages, spaced=unit == "words")
    likely = languages_of(page.language, (passage.text for passage in passages), languages)
    for passage in passages:
        passage.languages = likely
    return found


def ngram_passages(
    page: Page, *, unit: Unit = "words", languages: Sequence[str] = (), repeated: frozenset[str] = frozenset()
) -> list[Passage | Note]:
    found = page_passages(page, unit=unit, languages=languages, repeated=repeated)
    for passage in (each for each in found if isinstance(each, Passage)):
        passage.group = page.language
    return found


def comment_passages(comment: Comment, *, languages: Sequence[str] = ()) -> list[Passage | Note]:
    found = _prepared([passage := Passage(comment.text, comment.id)], spaced=True)
    passage.languages = tuple(languages) if len(languages) == 1 else languages_of("und", [passage.text], languages)
    return found


def _words_in(text: str) -> list[str]:
    return _ASCII_WORD.findall(text) if text.isascii() else pattern(_WORD).findall(text)


def _is_telling(word: str) -> bool:
    """Whether it is neither a number nor a lone letter. One character of Chinese can be a word."""
    return (len(word) > 1 or word >= _FIRST_UNSPACED) and (
        word.isalpha() or (any(map(str.isalpha, word)) and not word.startswith("0x"))
    )


def split_words(passage: Passage, *, stop_words: frozenset[str] = frozenset()) -> list[str]:
    """`stop_words` are left out as well as those of the passage's language."""
    unwanted = all_stop_words(passage.languages, stop_words)
    return [word for word in _words_in(passage.text) if word not in unwanted and _is_telling(word)]


def split_ngrams(
    passage: Passage,
    *,
    n: Annotated[int, Meta(ge=1, le=10)] = 2,
    unit: Unit = "words",
    stop_words: frozenset[str] = frozenset(),
    keep_stop_words: bool = False,
) -> Iterator[str]:
    """Give runs of words that start and end with a telling one, or runs of characters within a word."""
    if unit == "characters":
        runs = map(pattern(r"\X").findall, pattern(r"[\p{L}\p{M}]+").findall(passage.text))
        return chain.from_iterable(map("".join, _windows(run, n)) for run in runs)
    grams = chain.from_iterable(_windows(_words_in(run), n) for run in _PHRASE_END.split(passage.text))
    if not keep_stop_words:
        unwanted = all_stop_words(passage.languages, stop_words)
        telling = {word for word in set(_words_in(passage.text)) - unwanted if _is_telling(word)}
        grams = chain(gram for gram in grams if gram[0] in telling and gram[-1] in telling)
    return map(" ".join, grams)


def _windows(run: list[str], n: int) -> Iterator[tuple[str, ...]]:
    return zip(*(run[start:] for start in range(n)), strict=False)
