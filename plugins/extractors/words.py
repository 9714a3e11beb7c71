"""Words and n-grams of a page's main text."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from crawl_and_count import Note, Page, Passage
from crawl_and_count.web import paragraphs

if TYPE_CHECKING:
    import regex

Unit = Literal["words", "characters"]

_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_LETTER = r"[\p{L}\p{M}\p{N}\u200c\u200d]"
_UNSPACED_RUN = rf"[{_UNSPACED}&&[\p{{L}}\p{{M}}]--\p{{Inherited}}--[ʼˇˉˊˋ]]+"
_WORD = rf"{_LETTER}+(?:['.-](?<!\.(?<!\d\.)){_LETTER}+)*"
_ADDRESS = r"\b(?:https?://|www\.)\S+|(?<![\w.+-])[\w.+-]++@[\w-]+\.[\w.-]+"
_SENTENCE_END = r"[.!?;:…]+(?:\s|$)|[|—()\[\]“”\"]"
_NO_SPACES = Note(
    "Text in a script without spaces (Chinese, Japanese, Thai and others) cannot be split into words, "
    "and was left out. Count it with --extract char-ngrams."
)


@cache
def _pattern(source: str) -> regex.Pattern[str]:
    import regex  # `re` takes the vowel signs of Indic scripts for word boundaries

    return regex.compile(source, regex.VERSION1)


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    import tomllib

    lists = tomllib.loads((files(__package__) / "stop_words.toml").read_text(encoding="utf-8"))
    return {language: frozenset(text.split()) for language, text in lists.items()}


def _main_text(page: Page, spaced: bool) -> tuple[list[Passage], list[Note]]:
    """Each paragraph in lower case and without addresses, and if `spaced` without scripts that have no spaces."""
    passages, notes = [], []
    for paragraph in paragraphs(page):
        if paragraph.is_main:
            text = paragraph.text.replace("İ", "i").lower().replace("’", "'")
            if "@" in text or "://" in text or "www." in text:
                text = _pattern(_ADDRESS).sub(" | ", text)
            if spaced and not text.isascii():
                text, unspaced = _pattern(_UNSPACED_RUN).subn(" | ", text)
                notes += [_NO_SPACES] * bool(unspaced)
            passages.append(Passage(text, paragraph.identity))
    return passages, notes


def word_passages(page: Page) -> list[Passage | Note]:
    passages, notes = _main_text(page, spaced=True)
    # Many themes declare English whatever the blog is written in, so the text has a vote too.
    vocabulary = {word for passage in passages for word in passage.text.split()}
    votes = {language: len(common & vocabulary) for language, common in _stop_words().items()}
    likeliest = max(votes, key=votes.__getitem__)
    is_doubtful = page.language in ("en", "und") and votes[likeliest] > 2 * votes.get(page.language, 0)
    for passage in passages:
        passage.languages = (page.language, likeliest) if is_doubtful else (page.language,)
    return [*notes, *passages]


@cache
def _unwanted(languages: tuple[str, ...], more: frozenset[str]) -> frozenset[str]:
    return frozenset(map(str.lower, more)).union(*(_stop_words().get(language, ()) for language in languages))


def split_words(passage: Passage, *, stop_words: frozenset[str] = frozenset()) -> list[str]:
    """`stop_words` are left out as well as those of the page's language."""
    unwanted = _unwanted(passage.languages, stop_words)
    found = _pattern(_WORD).findall(passage.text)
    return [
        word
        for word in found
        if word not in unwanted and len(word) > 1 and (word.isalpha() or any(map(str.isalpha, word)))
    ]


def ngram_passages(page: Page, *, unit: Unit = "words") -> list[Passage | Note]:
    passages, notes = _main_text(page, spaced=unit == "words")
    for passage in passages:
        passage.group = page.language
    return [*notes, *passages]


def split_ngrams(passage: Passage, *, n: Annotated[int, Meta(ge=1, le=10)] = 2, unit: Unit = "words") -> Iterator[str]:
    """Runs of words within a sentence, or of characters within a word."""
    if unit == "words":
        runs, joint = map(_pattern(_WORD).findall, _pattern(_SENTENCE_END).split(passage.text)), " "
    else:
        runs, joint = map(_pattern(r"\X").findall, _pattern(r"[\p{L}\p{M}]+").findall(passage.text)), ""
    for run in runs:
        yield from map(joint.join, zip(*(run[start:] for start in range(n)), strict=False))
