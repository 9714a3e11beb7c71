"""A thread's title, without what a site or a reply puts around it."""

import re

from crawl_and_count import Comment, Page, clean_text

from .profile import Profile

_ANSWER = "re|aw|sv|odp"
REPLY_PREFIX = re.compile(rf"(?i)^\W*(?:{_ANSWER}) ?:\s*")
# A mailing list puts its own name first, in brackets.
MAIL_PREFIXES = re.compile(rf"(?i)(?:^|(?<=\] ))(?:(?:{_ANSWER}|fwd?)(?:\[\d+\])? ?: ?)+")


def whole_title(page: Page, first: Comment, selector: str | None) -> str:
    heading = page.dom.select_one(selector) if selector else None
    return clean_text(heading.text) if heading else first.title or page.title


def set_titles(page: Page, comments: list[Comment], profile: Profile) -> None:
    whole, (start, end) = whole_title(page, comments[0], profile.title), profile.title_frame
    if (title := whole.removeprefix(start).removesuffix(end) or whole) != comments[0].title:
        for comment in comments:
            comment.title = title
