"""WordPress.com's public API."""

import math
from typing import Any
from urllib.parse import urlsplit

from crawl_and_count import Answer, Platform, Portion, Posted, Refused
from crawl_and_count.extraction import ANONYMOUS
from crawl_and_count.web import first_page_of, iso_time, text_in_markup

from .paging import generator_of, next_page

ORIGIN = "https://public-api.wordpress.com"
_SIZE = 100


def _find(answer: Answer) -> str | None:
    if "wordpress.com" not in generator_of(answer):
        return None
    # With type=comment the API would give no total, so pingbacks are asked for too.
    return f"{ORIGIN}/rest/v1.1/sites/{urlsplit(answer.url).hostname}/comments/?number={_SIZE}&order=ASC&page=1"


def _read(answer: Answer, memo: dict[str, Any]) -> Portion:
    data = answer.json()
    if data["found"] < 0:
        raise Refused("its answer has no total, so there is no telling where the comments end")
    public = (each for each in data["comments"] if (each["type"], each["status"]) == ("comment", "approved"))
    return Portion(list(map(_posted, public)), next_page(answer, data["found"], math.ceil(data["found"] / _SIZE), memo))


def _posted(comment: dict[str, Any]) -> Posted:
    return Posted(
        id=f"comment-{comment['ID']}",
        author=text_in_markup(comment["author"]["name"] or "") or ANONYMOUS,
        time=iso_time(comment["date"]),
        thread=first_page_of(comment["URL"].partition("#")[0]),
        title=text_in_markup(comment["post"].get("title", "")),
        parent=f"comment-{comment['parent']['ID']}" if comment.get("parent") else "",
        url=comment["URL"],
        html=comment["content"],
    )


PLATFORM = Platform("wordpress.com", _find, _read, "WordPress.com", _SIZE, origin=ORIGIN)
