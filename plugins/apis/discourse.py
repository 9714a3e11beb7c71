"""Discourse's list of the latest posts, read backwards to the first."""

import re
from typing import Any

from crawl_and_count import Answer, Platform, Portion, Posted, origin_of
from crawl_and_count.extraction import id_in_thread
from crawl_and_count.web import iso_time

from .paging import asked, generator_of, with_query

_SIZE = 50
_REGULAR = 1
_ROUTE = re.compile(r"/(?:t|c|tags?|latest|top|categories)(?:/.*)?$|/$")


def _find(answer: Answer) -> str | None:
    if "discourse" not in generator_of(answer) and "x-discourse-route" not in answer.headers:
        return None
    stated = answer.page.dom.select_one("meta[name=discourse-base-uri], #data-discourse-setup[data-base-uri]")
    path = answer.url.partition("?")[0].removeprefix(origin_of(answer.url))
    folder = (stated.attr("content") or stated.attr("data-base-uri") or "") if stated else _ROUTE.sub("", path)
    return answer.page.resolve(f"{origin_of(answer.url)}/{folder.strip('/')}".rstrip("/") + "/posts.json")


def _read(answer: Answer, memo: dict[str, Any]) -> Portion:
    posts, root = answer.json()["latest_posts"], answer.url.partition("/posts.json")[0]
    public = (post for post in posts if post["post_type"] == _REGULAR and not _is_hidden(post))
    before = _next_before(asked(answer, "before"), [post["id"] for post in posts], memo)
    return Portion([_posted(post, root) for post in public], with_query(answer.url, before=before) if before else None)


def _next_before(before: int, ids: list[int], memo: dict[str, Any]) -> int | None:
    """Older versions give a window of 50 ids up to `before` itself, so there an empty answer is not the end."""
    window_start = before - _SIZE + 1
    if before and ids and min(ids) < window_start:
        memo["has_no_windows"] = True
    if not ids and (not before or memo.get("has_no_windows")):
        return None
    lowest = min([*ids, window_start]) if before else min(ids)
    return lowest if lowest > 1 else None


def _is_hidden(post: dict[str, Any]) -> bool:
    return any(post.get(flag) for flag in ("hidden", "cooked_hidden", "deleted_at", "user_deleted"))


def _posted(post: dict[str, Any], root: str) -> Posted:
    thread, number = f"{root}/t/{post.get('topic_slug') or 'topic'}/{post['topic_id']}", post["post_number"]
    parent = post.get("reply_to_post_number")
    return Posted(
        id=id_in_thread(thread, number),
        author=post["username"] or "[deleted]",
        time=iso_time(post["created_at"]),
        thread=thread,
        title=post.get("topic_title") or "",
        parent=id_in_thread(thread, parent) if parent else "",
        opens=number == 1,
        url=f"{thread}/{number}",
        html=post["cooked"],
    )


# It allows an address 200 requests a minute.
PLATFORM = Platform("discourse", _find, _read, "Discourse", _SIZE, gap=60 / 195)
