"""A site's rules for keys: which spellings are one name, and which names are left out."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from ..extraction.extractor import Extractor
from ..web.text import clean_text, valid_text
from .site import Site

_REMEMBERED_KEYS = 50_000
# Some themes curl the quotes and join the dashes of a name.
_AS_TYPED = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "--", "…": "..."})


class KeyRules:
    def __init__(self, site: Site, extractor: Extractor | None = None) -> None:
        """Without an extractor, they are the rules for people's names."""
        keys = extractor.keys if extractor else "names"
        self._exact, self.are_names = keys == "exact", keys == "names"
        # This gives what all the spellings of one row have in common.
        self.fold: Callable[[str], str] = str
        if site.merge_case and not self._exact:
            self.fold = _folded_name if self.are_names else _folded
        self._renamed: dict[str, str | None] = {}
        if self.are_names:
            for name, others in site.aliases.items():
                self._renamed |= {self.fold(clean_text(other)): clean_text(name) for other in (name, *others)}
            self._renamed |= {self.fold(clean_text(name)): None for name in site.ignore}
        self._ignored = _pattern_of_ignored(site)
        self._is_text = keys == "text"
        self.tidy = lru_cache(_REMEMBERED_KEYS)(self._tidy)

    def _tidy(self, key: str) -> str | None:
        """The key to count, or None to leave the hit out."""
        key = valid_text(str(key))
        if not self._exact:
            key = clean_text(key)
        if self._is_text and self._ignored and self._ignored.search(key):
            return None
        if self._renamed and (renamed := self._renamed.get(self.fold(key), key)) != key:
            return renamed and self._renamed.get(self.fold(renamed), renamed)
        return key or None

    def tidy_group(self, group: str) -> str | None:
        """The group to count under, which may be empty, or None to leave the hit out."""
        return self.tidy(group) if group.strip() else ""

    def without_ignored(self, text: str) -> str:
        """Give a text with a break in the place of each name that is to be left out."""
        return self._ignored.sub(" | ", text) if self._ignored else text


def _folded(key: str) -> str:
    return key.lower() if key.isascii() else unicodedata.normalize("NFC", key.casefold())


def _folded_name(name: str) -> str:
    return name.lower() if name.isascii() else _folded(name.translate(_AS_TYPED))


def _pattern_of_ignored(site: Site) -> re.Pattern[str] | None:
    ignored = {clean_text(name).casefold(): clean_text(name) for name in site.ignore}
    names = set(ignored.values())
    for name, others in site.aliases.items():
        names.update(map(clean_text, others) if clean_text(name).casefold() in ignored else ())
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    spellings = (re.sub("['’]", "['’]", r"\s+".join(map(re.escape, name.split()))) for name in longest_first)
    return re.compile(rf"(?i)(?<!\w)(?:{pattern})(?:['’]s)?(?!\w)") if (pattern := "|".join(spellings)) else None
