"""What extractors are, what they yield, and the guard that runs them."""

from .comment import CONTENT_ID, complete_comments, lasting_words
from .extractor import Figure
from .guard import ExtractorFailure, Guard

__all__ = ["CONTENT_ID", "ExtractorFailure", "Figure", "Guard", "complete_comments", "lasting_words"]
