"""Words and n-grams of a page's main text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from crawl_and_count import Hit, Note, Page

from .text import paragraphs

if TYPE_CHECKING:
    import regex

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


def _main_text(page: Page) -> Iterator[tuple[str, str]]:
    """Each paragraph in lower case and without addresses, and its identity."""
    for paragraph in paragraphs(page):
        if paragraph.is_main:
            text = paragraph.text.replace("İ", "i").lower().replace("’", "'")
            yield _pattern(_ADDRESS).sub(" | ", text), paragraph.identity


def _spaced_text(page: Page) -> tuple[list[tuple[str, str]], list[Note]]:
    whole = list(_main_text(page))
    spaced = [(text if text.isascii() else _pattern(_UNSPACED_RUN).sub(" | ", text), name) for text, name in whole]
    return spaced, [] if spaced == whole else [_NO_SPACES]


def _hits(keys: Iterable[str], identity: str, group: str = "") -> Iterator[Hit]:
    return (Hit(key, identity, group, weight=times) for key, times in Counter(keys).items())


def words(page: Page, *, stop_words: frozenset[str] = frozenset()) -> Iterator[Hit | Note]:
    """`stop_words` are left out as well as those of the page's language."""
    texts, notes = _spaced_text(page)
    yield from notes
    split = [(_pattern(_WORD).findall(text), identity) for text, identity in texts]
    # Many themes declare English whatever the blog is written in, so the text has a vote too.
    vocabulary = {word for found, _ in split for word in found}
    likeliest = max(_stop_words().values(), key=lambda common: len(common & vocabulary))
    declared = _stop_words().get(page.language, frozenset())
    if page.language not in ("en", "und") or len(likeliest & vocabulary) <= 2 * len(declared & vocabulary):
        likeliest = frozenset()
    unwanted = declared | likeliest | {word.lower() for word in stop_words}
    for found, identity in split:
        kept = (word for word in found if word not in unwanted and len(word) > 1 and any(map(str.isalpha, word)))
        yield from _hits(kept, identity)


def ngrams(
    page: Page, *, n: Annotated[int, Meta(ge=1, le=10)] = 2, unit: Literal["words", "characters"] = "words"
) -> Iterator[Hit | Note]:
    """Runs of words within a sentence, or of characters within a word."""
    texts, notes = _spaced_text(page) if unit == "words" else (list(_main_text(page)), [])
    yield from notes
    for text, identity in texts:
        if unit == "words":
            runs, joint = map(_pattern(_WORD).findall, _pattern(_SENTENCE_END).split(text)), " "
        else:
            runs, joint = map(_pattern(r"\X").findall, _pattern(r"[\p{L}\p{M}]+").findall(text)), ""
        grams = (joint.join(run[start : start + n]) for run in runs for start in range(len(run) - n + 1))
        yield from _hits(grams, identity, page.language)
