"""What the readers share."""

import math
from typing import Any
from urllib.parse import parse_qsl, urlencode

from crawl_and_count import Answer


def with_query(url: str, **changes: object) -> str:
    address, _, query = url.partition("?")
    return f"{address}?{urlencode(dict(parse_qsl(query)) | changes, safe='/,:')}"


def asked(answer: Answer, name: str) -> int:
    """Give the number that the request had for a parameter, or 0."""
    return int(dict(parse_qsl(answer.url.partition("?")[2])).get(name, 0))


def next_page(answer: Answer, total: int, pages: int, memo: dict[str, Any]) -> str | None:
    """A short page is not the end, since comments that a visitor may not read are dropped after paging."""
    deleted, memo["total"] = memo.get("total", total) - total, total
    page = asked(answer, "page")
    if deleted > 0 and total:  # later comments have moved up, onto pages that were read already
        return with_query(answer.url, page=max(page - math.ceil(deleted * pages / total), 1))
    return with_query(answer.url, page=page + 1) if page < pages else None


def generator_of(answer: Answer) -> str:
    named = answer.page.dom.select("meta[name=generator i]")
    return " ".join(meta.attr("content") or "" for meta in named).lower()
