"""What extractors are, what they yield, and the guard that runs them."""

from .comment import complete_comments, lasting_words

__all__ = ["complete_comments", "lasting_words"]
