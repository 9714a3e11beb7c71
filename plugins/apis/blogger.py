"""Blogger's feeds: first that of the posts, for their titles and their numbers of comments, and then the comments'."""

from typing import Any

from crawl_and_count import Answer, Platform, Portion, Posted, origin_of
from crawl_and_count.extraction import ANONYMOUS
from crawl_and_count.web import iso_time, last_number, text_in_markup

from .paging import asked, generator_of, with_query

_SIZE = 150
_QUERY = f"alt=json&max-results={_SIZE}&start-index=1"
_LEAST_SHARE = 0.95  # a post's own number can include comments that were later marked as spam


def _find(answer: Answer) -> str | None:
    return f"{origin_of(answer.url)}/feeds/posts/summary?{_QUERY}" if "blogger" in generator_of(answer) else None


def _read(answer: Answer, memo: dict[str, Any]) -> Portion:
    comments_feed = f"{origin_of(answer.url)}/feeds/comments/default?{_QUERY}"
    is_of_posts = "/posts/summary" in answer.url
    if is_of_posts and answer.status in (401, 403, 404):  # each feed can be turned off by itself
        return Portion(next=comments_feed)
    feed = answer.json()["feed"]
    entries, titles = feed.get("entry", []), memo.setdefault("titles", {})
    # An answer may be shorter than was asked for.
    following = with_query(answer.url, **{"start-index": asked(answer, "start-index") + len(entries)})
    if is_of_posts:
        titles |= {last_number(post["id"]["$t"]): post["title"]["$t"] for post in entries}
        memo["stated"] = memo.get("stated", 0) + sum(int(post.get("thr$total", {}).get("$t", 0)) for post in entries)
        return Portion(next=following if entries else comments_feed)
    if entries:
        return Portion([_posted(each, titles) for each in entries if not _is_removed(each)], following)
    given = asked(answer, "start-index") - 1
    stated = max(memo.get("stated", 0), int(feed.get("openSearch$totalResults", {}).get("$t", 0)))
    return Portion(shortfall=f"its feed ends after {given:,} of {stated:,} comments" * (given < _LEAST_SHARE * stated))


def _is_removed(entry: dict[str, Any]) -> bool:
    properties = entry.get("gd$extendedProperty", [])
    return any(each["name"] == "blogger.contentRemoved" and each["value"] == "true" for each in properties)


def _posted(entry: dict[str, Any], titles: dict[str, str]) -> Posted:
    links = {link["rel"]: link["href"] for link in entry.get("link", [])}
    post, number = entry.get("thr$in-reply-to", {}), last_number(entry["id"]["$t"])
    thread = post.get("href") or links["alternate"].partition("?")[0]
    return Posted(
        id=f"comment-{number}",
        author=text_in_markup(entry["author"][0]["name"]["$t"]) or ANONYMOUS,
        time=iso_time(entry["published"]["$t"]),
        thread=thread,
        title=titles.get(last_number(post.get("ref", "")), ""),
        parent=f"comment-{last_number(links['related'])}" if "related" in links else "",
        url=links.get("alternate") or f"{thread}#c{number}",
        html=(entry.get("content") or entry["summary"])["$t"],
    )


PLATFORM = Platform("blogger", _find, _read, "Blogger", _SIZE)
