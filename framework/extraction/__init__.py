"""What extractors are, what they yield, and the guard that runs them."""

from .comment import CONTENT_ID, complete_comments, lasting_words
from .extractor import Figure, Surprise
from .guard import ExtractorFailure, Guard

__all__ = ["CONTENT_ID", "ExtractorFailure", "Figure", "Guard", "Surprise", "complete_comments", "lasting_words"]
