"""Errors, wording, and the console that they reach the user through."""

from .errors import describe, suggest
from .wording import counted, number

__all__ = ["counted", "describe", "number", "suggest"]
