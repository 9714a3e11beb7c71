"""Names the copies of comments for the first pass, so that those of one comment meet.

A site's id is not enough by itself. Two blogs on one host each have a comment 12, and some sites give no ids. So copies
that differ are kept as versions under one identity, and are compared when they are read.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from heapq import nlargest
from operator import attrgetter
from zlib import crc32

from msgspec import Struct, field
from msgspec.structs import replace

from ..extraction.batch import Batch
from ..extraction.comment import CONTENT_ID, Comment, lasting_words
from ..extraction.extractor import COMMENT_FINDER
from ..web.page import Page
from ..web.text import clean_text, digest
from .lines import Kind, record_lines
from .records import CommentRecord

TELLING_LENGTH = 30  # of a text that nobody writes twice by chance
_OPENING = 20  # letters, which a copy still has when it is edited or cut short
_LEAD_TEXTS = 6
_DESCENDING = str.maketrans("0123456789", "9876543210")
_SIGNS = re.compile(r"[\W_]+")
_id = attrgetter("id")


class _Marks(Struct, array_like=True, gc=False):
    """These stand in for the id that a site does not give. `CommentRecord` explains them."""

    identity: str
    repeat: int
    turn: int
    lead: tuple[int, ...]


class Origin(Struct, array_like=True, gc=False):
    """What a page or a batch tells about its comments. With it, their copies can be named when the page is gone."""

    ranks: tuple[str, str]  # of a dated comment and of an undated one
    by_text: bool  # for a store in which one comment can have two ids, as when Disqus is synced with WordPress
    is_posted: bool = False
    is_declared: bool = True
    context: int = 0
    marks: dict[int, _Marks] = field(default_factory=dict)  # by place

    def places(self, comments: list[Comment]) -> Sequence[int]:
        # Among a batch's comments of one moment, id 9 comes before id 10.
        return [len(each.id) for each in comments] if self.is_posted else range(len(comments))

    def at(self, places: list[int]) -> "Origin":
        """Give what concerns the comments in these places."""
        if not self.marks:
            return self
        return replace(self, marks={place: self.marks[place] for place in places if place in self.marks})

    def identities(self, comments: list[Comment], places: Iterable[int]) -> list[str]:
        if self.by_text:
            return [f"said-{digest(letters_of(each.text or each.author)[:_OPENING])}" for each in comments]
        return list(map(self._own_identity, comments, places) if self.marks else map(_id, comments))

    def _own_identity(self, comment: Comment, place: int) -> str:
        return self.marks[place].identity if place in self.marks else comment.id

    def lines(self, copies: Iterable[tuple[str, Comment, int]]) -> list[bytes]:
        """Each copy comes with its identity and its place."""
        return record_lines(COMMENT_FINDER, Kind.COMMENT, (self._named(*copy) for copy in copies))

    def _named(self, identity: str, comment: Comment, place: int) -> tuple[str, str, str, CommentRecord]:
        record = CommentRecord(comment, place, self.is_declared, is_posted=self.is_posted, by_text=self.by_text)
        if self.is_posted:
            version = f"{crc32(comment.thread.encode()):x}"
        elif marks := self.marks.get(place):
            record.repeat, record.turn, record.lead = marks.repeat, marks.turn, marks.lead
            version = digest(f"{comment.id} {comment.thread}")
        else:
            version = f"{crc32(comment.text[-40:].encode(), self.context):x}.{len(comment.text)}.{comment.time[:10]}"
        if self.by_text:
            version = digest(self._own_identity(comment, place) + version)
        return identity, version, self.ranks[not comment.time], record


def origin_of(comments: list[Comment], page: Page, by_text: bool) -> Origin:
    if isinstance(page, Batch):  # the platform's own copy outranks every page's, so that a name has one spelling
        rank = f"-{page.imported:d}{page.fetched.translate(_DESCENDING)}"
        return Origin((rank, rank), by_text, is_posted=True)
    context = crc32(f"{page.title} {page.declared_thread or page.host}".encode())
    marks = _marks(comments, page) if CONTENT_ID in "".join(map(_id, comments)) else {}
    return Origin(_ranks(page, comments), by_text, False, bool(page.declared_thread), context, marks)


def comment_lines(comments: list[Comment], origin: Origin) -> list[bytes]:
    places = origin.places(comments)
    return origin.lines(zip(origin.identities(comments, places), comments, places, strict=True))


@lru_cache(maxsize=64)
def letters_of(text: str) -> str:
    return _SIGNS.sub("", text[:1000].casefold())[:200]


def _marks(comments: list[Comment], page: Page) -> dict[int, _Marks]:
    marks, repeats, turns, lead = {}, Counter[tuple[str, str]](), Counter[str](), None
    for place, comment in enumerate(comments):
        if comment.id.startswith(CONTENT_ID):
            words = lasting_words(comment.text)
            if lead is None and not (comment.time and len(words) >= TELLING_LENGTH):  # or else it is not needed
                lead = _lead(page, comments[0])
            identity = CONTENT_ID + digest(f"{clean_text(comment.author).casefold()} {comment.time[:16] or words}")
            marks[place] = _Marks(identity, repeats[identity, words], turns[identity], lead or ())
            repeats[identity, words] += 1
            turns[identity] += 1
    return marks


def _ranks(page: Page, comments: list[Comment]) -> tuple[str, str]:
    """The best copy is on the page itself, dated, and the latest."""
    is_elsewhere = page.canonical_url not in (None, page.url)
    rest = f"{page.imported:d}{page.fetched[:10].translate(_DESCENDING)}{is_elsewhere:d}"
    rest += (
        f"{_lists_several_threads(page, comments):d}{_is_one_posts_own(page, comments):d}{len(page.url):04}{page.url}"
    )
    return f"{page.is_print_view:d}0{rest}", f"{page.is_print_view:d}1{rest}"


def _is_one_posts_own(page: Page, comments: list[Comment]) -> bool:
    """Such a page has the post's number in its address, and tells nothing of its thread."""
    return len(comments) == 1 and comments[0].id.rpartition("-")[2] in _SIGNS.split(page.url.split("/", 3)[-1])


def _lists_several_threads(page: Page, comments: list[Comment]) -> bool:
    """An index page may print each article with a list of its comments. Their times then run neither up nor down."""
    times = [each.time for each in comments if not each.parent]
    if comments[0].opens or sorted(times) in (times, times[::-1]):
        return False
    return len({part.parent for part, comment in page.comment_parts.items() if not comment.parent}) > 1


def _lead(page: Page, first: Comment) -> tuple[int, ...]:
    above, words = [], "".join(first.text[:1000].split())
    for text in (page.dom.find("body") or page.dom).stripped_strings:
        if text == first.author or (len(text) > 3 and words.startswith("".join(text.split()))):
            break
        if (
            first.author not in text
            and not (page.title and page.title in text)
            and lasting_words(text) == "".join(text.split())
        ):
            above.append(text)
    if max(map(len, above), default=0) < TELLING_LENGTH:  # a post may be a picture alone
        above += [(image.attr("src") or "").rpartition("/")[2] for image in page.dom.select("img:not(li *)")[:3]]
    return tuple(crc32(text.encode()) for text in nlargest(_LEAD_TEXTS, above, key=len))
