"""A site's rules for keys: which spellings are one name, and which names are left out."""

import re
import unicodedata

from ..extraction import Extractor, clean_text
from ..site import Site

_SURROGATE = re.compile("[\ud800-\udfff]")


class KeyRules:
    def __init__(self, site: Site, extractor: Extractor) -> None:
        self._exact = extractor.keys == "exact"
        self._merge_case = site.merge_case and not self._exact
        self._renamed: dict[str, str | None] = {}
        if extractor.keys == "names":
            for name, others in site.aliases.items():
                self._renamed |= {self.fold(clean_text(other)): clean_text(name) for other in (name, *others)}
            self._renamed |= {self.fold(clean_text(name)): None for name in site.ignore}

    def fold(self, key: str) -> str:
        """What all the spellings of one row have in common."""
        return unicodedata.normalize("NFC", key.casefold()) if self._merge_case else key

    def unfold(self, folded: str) -> str:
        """The likeliest spelling. It needs no records of its own: it has what the others leave of a count."""
        return folded.title() if self._merge_case else folded

    def tidy(self, key: str) -> str | None:
        """The key to count, or None to leave the hit out."""
        if not key.isascii():
            key = _SURROGATE.sub("\ufffd", key)
        if not self._exact:
            key = clean_text(key)
        if self._renamed and (renamed := self._renamed.get(self.fold(key), key)) != key:
            return renamed and self._renamed.get(self.fold(renamed), renamed)
        return key or None
