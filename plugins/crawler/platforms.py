"""Notices a platform with an API on a crawl's first pages, keeps to its limits, and says what the API would save."""

from crawl_and_count import Workspace
from crawl_and_count.registry import find_platform

from .http.exchange import Reply
from .http.gate import Gate

_PAGES_LOOKED_AT = 5


class PlatformSpotter:
    def __init__(self, workspace: Workspace, gate: Gate) -> None:
        self._workspace, self._gate = workspace, gate
        self._looks_left: dict[object, int] = {}  # by the pace of each host
        self._has_told = False

    def look_at(self, url: str, reply: Reply, stored: bytes = b"") -> None:
        """`stored` is the page, where the reply says only that it has not changed."""
        pace = self._gate.pace(url)
        if not (looks_left := self._looks_left.get(pace, _PAGES_LOOKED_AT)):
            return
        answer = reply.answer(url)
        answer.body = answer.body or stored
        found = find_platform(self._workspace.platforms, answer)
        self._looks_left[pace] = 0 if found else looks_left - 1
        if not found:
            return
        platform = found[0]
        if not platform.origin:
            pace.slow_down(platform.gap)
        if not self._has_told and self._workspace.site.max_depth != 0:
            self._has_told = True
            key = ", with a key of your own," if platform.key_parameter else ""
            self._workspace.console.say(
                f"This site uses {platform.description or platform.name}. For its comments alone, --source api{key} "
                f"takes one request for each {platform.per_request}, where a crawl takes one for every page."
            )
