"""Comments by discussion, and who answers whom."""

from collections import Counter
from collections.abc import Iterator, Sequence

from crawl_and_count import Comment, Hit


def threads(thread: Sequence[Comment]) -> Iterator[Hit]:
    """The key is the title, and the group is the URL, since two threads can have one title."""
    url, titles = thread[0].thread, Counter(comment.title for comment in thread if comment.title)
    title = max(titles, key=titles.__getitem__, default=url)
    return (Hit(title, None, url, comment.time[:10], author=comment.author) for comment in thread)


def replies(thread: Sequence[Comment]) -> Iterator[Hit]:
    """The key is who is answered, and the group is who answers them."""
    authors = {comment.id: comment.author for comment in thread}
    for comment in thread:
        if answered := authors.get(comment.parent):
            yield Hit(answered, None, comment.author, comment.time[:10], author=comment.author, url=comment.url)
