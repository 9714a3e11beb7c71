"""Errors, wording, and the console that they reach the user through."""

from .errors import describe, needs_aws_login, suggest
from .wording import counted, number

__all__ = ["counted", "describe", "needs_aws_login", "number", "suggest"]
