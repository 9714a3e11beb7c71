"""Disqus's API, which takes the user's own public key."""

import re
from typing import Any

from crawl_and_count import Answer, Platform, Portion, Posted
from crawl_and_count.web import iso_time, text_in_markup

from .paging import with_query

_ORIGIN = "https://disqus.com"
_SIZE = 100
_SHORT_NAME = re.compile(
    r"""(?i)//([a-z0-9][\w-]*)\.disqus\.com/(?:embed|count)\.js|disqus_?shortname["']?\s*[=:]\s*["']([\w-]+)["']"""
    r"|disqus\.com/forums/([\w-]+)/(?:embed|count|get_num_replies)\.js"
)


def _find(answer: Answer) -> str | None:
    """Only scripts are searched, since an article may well quote the code that embeds Disqus."""
    scripts = answer.page.dom.select("script") if b"disqus" in answer.body else []
    named = _SHORT_NAME.search(" ".join(script.attr("src") or script.text for script in scripts))
    if not named:
        return None
    forum = next(filter(None, named.groups()))
    return f"{_ORIGIN}/api/3.0/posts/list.json?forum={forum}&related=thread&order=asc&limit={_SIZE}"


def _read(answer: Answer, memo: dict[str, Any]) -> Portion:
    data = answer.json()
    following = with_query(answer.url, cursor=data["cursor"]["next"]) if data["cursor"]["hasNext"] else None
    return Portion([_posted(post) for post in data["response"] if _is_public(post)], following)


def _is_public(post: dict[str, Any]) -> bool:
    is_gone = post.get("isDeleted") or post.get("isSpam") or post["thread"].get("isDeleted")
    return bool(post.get("isApproved", True)) and not is_gone


def _posted(post: dict[str, Any]) -> Posted:
    thread = post["thread"]
    return Posted(
        id=f"comment-{post['id']}",
        author=post["author"].get("name") or post["author"].get("username") or "Guest",
        time=iso_time(f"{post['createdAt'].removesuffix('Z')}Z"),  # the API's times are in UTC
        thread=thread["link"] or "",
        title=text_in_markup(thread.get("clean_title") or thread["title"]),
        parent=f"comment-{post['parent']}" if post.get("parent") else "",
        url=f"{thread['link']}#comment-{post['id']}",
        html=post["message"],
    )


PLATFORM = Platform("disqus", _find, _read, "Disqus", _SIZE, origin=_ORIGIN, key_parameter="api_key", is_widget=True)
