"""Which language a text is in, judged by its stop words, and the splitting of scripts that have no spaces."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import TYPE_CHECKING

from crawl_and_count import Page

if TYPE_CHECKING:
    import regex

_UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_UNSPACED_RUN = rf"[{_UNSPACED}&&[\p{{L}}\p{{M}}]--\p{{Inherited}}--[ʼˇˉˊˋ]]+"
_MAY_BE_UNSPACED = re.compile("[^\x00-\u0dff\u2000-\u2e7f]").search  # far quicker than the exact test
_FILLER = r"\p{Hiragana}{1,2}"  # ICU splits off endings and particles, which no list could hold
_SMALLEST_SHARE = 0.1
_GLIMPSES, _GLIMPSED_CHARACTERS, _PLENTY_OF_VOTES = 20, 1200, 15


@cache
def pattern(source: str) -> regex.Pattern[str]:
    import regex  # `re` takes the vowel signs of Indic scripts for word boundaries

    return regex.compile(source, regex.VERSION1)


@cache
def _stop_words() -> dict[str, frozenset[str]]:
    import tomllib

    lists = tomllib.loads((files(__package__) / "stop_words.toml").read_text(encoding="utf-8"))
    known = {language: frozenset(text.split()) for language, text in lists.items()}
    return known | {"nb": known["no"], "nn": known["no"]}


@cache
def _languages_by_word() -> dict[str, list[str]]:
    owners: dict[str, list[str]] = {}
    for language, words in _stop_words().items():
        for word in words:
            owners.setdefault(word, []).append(language)
    return owners


@cache
def all_stop_words(languages: tuple[str, ...], more: frozenset[str]) -> frozenset[str]:
    """Those of the scripts without spaces are words of no other language, so they always apply."""
    lists = (_stop_words().get(language, ()) for language in (*languages, "zh", "ja", "th"))
    return frozenset(map(str.lower, more)).union(*lists)


def _known_words(texts: Iterable[str]) -> set[str]:
    return _languages_by_word().keys() & " ".join(texts).split()


def languages_of(declared: str, texts: Sequence[str], usual: Sequence[str] = ()) -> tuple[str, ...]:
    """Many themes declare English whatever the blog is written in, so the text has a vote too."""
    if declared not in ("en", "und"):
        return (declared,)
    if declared == "en":  # a few glimpses settle most pages
        some = texts[:: len(texts) // _GLIMPSES + 1]
        glimpsed = _known_words(text[: _GLIMPSED_CHARACTERS // len(some)] for text in some)
        if len(glimpsed & _stop_words()["en"]) >= max(_PLENTY_OF_VOTES, 0.75 * len(glimpsed)):
            return (declared,)
    vocabulary = _known_words(text[:2000] for text in texts)
    votes = dict.fromkeys((*usual, *_stop_words()), 0) | Counter(
        chain.from_iterable(map(_languages_by_word().__getitem__, vocabulary))
    )
    likeliest = max(votes, key=lambda language: votes[language] + (language in usual))
    is_clear = votes[likeliest] > 2 * votes.get(declared, 0) and (votes[likeliest] > 1 or not usual)
    return (declared, likeliest) if is_clear else (declared, *usual[:1]) if declared == "und" else (declared,)


def usual_languages(pages: Sequence[Page]) -> list[str]:
    """Give the languages of a site, the commonest first."""
    found = Counter(
        languages_of(page.language, [*map(str.lower, (page.dom.find("body") or page.dom).stripped_strings)])[-1]
        for page in pages
    )
    return [
        language
        for language, count in found.most_common()
        if count >= _SMALLEST_SHARE * len(pages) and language != "und"
    ]


def with_spaces(text: str) -> str:
    """Give the text with a space between any two words."""
    if text.isascii() or not _MAY_BE_UNSPACED(text):
        return text
    from icu4py.breakers import WordBreaker

    def spaced(run: regex.Match[str]) -> str:
        return f" {' '.join('|' if pattern(_FILLER).fullmatch(word) else word for word in WordBreaker(run[0], 'und'))} "

    return pattern(_UNSPACED_RUN).sub(spaced, text)
