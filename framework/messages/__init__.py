"""Errors, wording, and the console that they reach the user through."""

from .errors import suggest
from .wording import counted, number

__all__ = ["counted", "number", "suggest"]
