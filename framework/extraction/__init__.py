"""What extractors are, what they yield, and the guard that runs them."""

from .batch import Batch
from .comment import ANONYMOUS, CONTENT_ID, complete_comments, id_in_thread, lasting_words
from .extractor import GENERAL, Figure, Surprise
from .guard import ExtractorFailure, Guard
from .mail import thread_of_mail

__all__ = [
    "ANONYMOUS",
    "CONTENT_ID",
    "GENERAL",
    "Batch",
    "ExtractorFailure",
    "Figure",
    "Guard",
    "Surprise",
    "complete_comments",
    "id_in_thread",
    "lasting_words",
    "thread_of_mail",
]
