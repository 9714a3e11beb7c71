"""WordPress's REST API, on a site that hosts itself."""

import re
from typing import Any

from crawl_and_count import Answer, Platform, Portion, Posted, Refused, origin_of
from crawl_and_count.extraction import ANONYMOUS
from crawl_and_count.web import first_page_of, text_in_markup, time_in_zone

from .paging import next_page, with_query
from .wordpress_com import ORIGIN

_SIZE = 100
_ROOT_IN_HEADER = re.compile(r"""<([^>]+)>\s*;\s*rel=["']?https://api\.w\.org/""")
_FIELDS = "id,parent,author_name,date,date_gmt,content,link,type,_links.up,_embedded"


def _find(answer: Answer) -> str | None:
    """The root is never guessed: with plain permalinks, /wp-json/ is an ordinary page."""
    in_header = _ROOT_IN_HEADER.search(answer.headers.get("link", ""))
    link = None if in_header else answer.page.dom.select_one("link[rel='https://api.w.org/'][href]")
    href = in_header[1] if in_header else link and link.attr("href")
    root = answer.page.resolve(href) if href else None
    if not root or origin_of(root) == ORIGIN:
        return None
    url = f"{root.rstrip('/')}/wp/v2/comments"
    # Each comment brings its post along, which saves the requests for titles.
    return with_query(url, per_page=_SIZE, orderby="id", order="asc", _embed="up", _fields=_FIELDS, page=1)


def _read(answer: Answer, memo: dict[str, Any]) -> Portion:
    comments = [_posted(each) for each in answer.json() if each.get("type", "comment") in ("comment", "review", "")]
    if "x-wp-totalpages" not in answer.headers:
        raise Refused("its answer lacks the header X-WP-TotalPages, so there is no telling where the comments end")
    total, pages = int(answer.headers.get("x-wp-total", 0)), int(answer.headers["x-wp-totalpages"])
    return Portion(comments, next_page(answer, total, pages, memo))


def _posted(comment: dict[str, Any]) -> Posted:
    post = (comment.get("_embedded", {}).get("up") or [{}])[0]
    return Posted(
        id=f"comment-{comment['id']}",
        author=text_in_markup(comment["author_name"] or "") or ANONYMOUS,
        time=time_in_zone(comment.get("date") or "", comment.get("date_gmt") or ""),
        thread=post.get("link") or first_page_of(comment["link"].partition("#")[0]),
        title=text_in_markup(post.get("title", {}).get("rendered", "")),
        parent=f"comment-{comment['parent']}" if comment.get("parent") else "",
        url=comment["link"],
        html=comment["content"]["rendered"],
    )


PLATFORM = Platform("wordpress", _find, _read, "WordPress", _SIZE)
