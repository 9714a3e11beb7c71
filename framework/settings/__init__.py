"""A site's settings, their TOML form and their checks."""

from .secrets import Secrets, expanded, without_tokens

__all__ = ["Secrets", "expanded", "without_tokens"]
