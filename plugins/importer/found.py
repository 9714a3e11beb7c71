"""What the readers of files yield."""

from typing import NamedTuple

from crawl_and_count.storage import Outcome


class Found(NamedTuple):
    url: str
    body: bytes
    charset: str | None = None
    fetched: str | None = None


class Missed(NamedTuple):
    outcome: Outcome
    reason: str
    name: str
