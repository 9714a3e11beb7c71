"""Decides which hits a narrowed count takes."""

from .key_rules import KeyRules
from .site import Site


class Sieve:
    def __init__(self, site: Site) -> None:
        self._names, self._narrowing = KeyRules(site), site.narrowing
        self._wanted = {self._names.fold(self._names.tidy(name) or "") for name in site.author}
        self.is_needed = bool(site.narrowing or site.ignore)

    def takes(self, date: str, author: str, *names: str) -> bool | None:
        """Give None for what lacks a date. `names` stand in for the author where that is not known."""
        if author and not (author := self._names.tidy(author) or ""):
            return False
        if self._wanted and self._wanted.isdisjoint(map(self._names.fold, [author] if author else names)):
            return False
        return self._narrowing.covers(date)
