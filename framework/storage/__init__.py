"""Stores, and the archive of a site's pages in one."""

from .coverage import Coverage, Outcome, Reason, ReasonKind
from .locks import exclusive
from .store import Conflict, NotFound, SharedStore

__all__ = [
    "Conflict",
    "Coverage",
    "NotFound",
    "Outcome",
    "Reason",
    "ReasonKind",
    "SharedStore",
    "exclusive",
]
