"""The comments of a batch, whose fields their platform has given. Only their own words have to be picked out."""

from msgspec.structs import asdict

from crawl_and_count import Comment
from crawl_and_count.extraction import Batch

from .own_words import words_in_markup


def comments_in(batch: Batch) -> list[Comment]:
    comments = []
    for posted in batch.posted:
        fields = asdict(posted)
        del fields["html"]
        fields["text"] = posted.text or words_in_markup(posted.html)
        comments.append(Comment(**fields))
    return comments
