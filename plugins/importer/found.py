"""What the readers of files yield."""

from typing import NamedTuple

from crawl_and_count import Posted
from crawl_and_count.storage import Outcome


class Found(NamedTuple):
    url: str
    body: bytes
    charset: str | None = None
    fetched: str | None = None


class Exported(NamedTuple):
    platform: str
    comments: list[Posted]


class Missed(NamedTuple):
    outcome: Outcome
    reason: str
    name: str


Finding = Found | Exported | Missed
