"""A site's rules for keys: which spellings are one name, and which names are left out."""

import unicodedata
from functools import lru_cache

from ..extraction.extractor import Extractor
from ..web.text import clean_text, valid_text
from .site import Site

_REMEMBERED_KEYS = 50_000


class KeyRules:
    def __init__(self, site: Site, extractor: Extractor) -> None:
        self._exact = extractor.keys == "exact"
        self._merge_case = site.merge_case and not self._exact
        self._renamed: dict[str, str | None] = {}
        if extractor.keys == "names":
            for name, others in site.aliases.items():
                self._renamed |= {self.fold(clean_text(other)): clean_text(name) for other in (name, *others)}
            self._renamed |= {self.fold(clean_text(name)): None for name in site.ignore}
        self.tidy = lru_cache(_REMEMBERED_KEYS)(self._tidy)

    def fold(self, key: str) -> str:
        """What all the spellings of one row have in common."""
        return unicodedata.normalize("NFC", key.casefold()) if self._merge_case else key

    def _tidy(self, key: str) -> str | None:
        """The key to count, or None to leave the hit out."""
        key = valid_text(str(key))
        if not self._exact:
            key = clean_text(key)
        if self._renamed and (renamed := self._renamed.get(self.fold(key), key)) != key:
            return renamed and self._renamed.get(self.fold(renamed), renamed)
        return key or None

    def tidy_group(self, group: str) -> str | None:
        """The group to count under, which may be empty, or None to leave the hit out."""
        return self.tidy(group) if group.strip() else ""
