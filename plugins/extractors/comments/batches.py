"""The comments of a batch, whose fields their platform has given. Only their own words have to be picked out."""

from msgspec.structs import asdict

from crawl_and_count import Comment, Page
from crawl_and_count.extraction import Batch

from .own_words import words_in


def comments_in(batch: Batch) -> list[Comment]:
    comments = []
    for posted in batch.posted:
        fields = asdict(posted)
        del fields["html"]
        fields["text"] = posted.text or _own_words(posted.html)
        comments.append(Comment(**fields))
    return comments


def _own_words(markup: str) -> str:
    page = Page("", markup.encode(), "utf-8")
    body = page.dom.find("body")
    return "" if body is None else words_in(body, page)
