"""What can become of a URL: its states, what each HTTP status means, and the reasons for a refusal."""

from enum import StrEnum
from http import HTTPStatus

from crawl_and_count.storage import Outcome, ReasonKind

from ..scope.traps import Trap


class State(StrEnum):
    QUEUED = "queued"
    ACTIVE = "active"
    STORED = "stored"  # the detail is its manifest entry
    READ = "read"  # of a sitemap
    REDIRECTED = "redirected"  # the detail is the target
    MOVED = "moved"  # the same, for good
    FAILED = Outcome.FAILED.value  # from here on, the detail is the reason
    FORBIDDEN = Outcome.FORBIDDEN.value
    DEAD = Outcome.DEAD.value
    SKIPPED = Outcome.SKIPPED.value


SUCCESSES = (200, 203, 204)
REDIRECTS = {301: State.MOVED, 308: State.MOVED} | dict.fromkeys((302, 303, 307), State.REDIRECTED)
REFUSALS = dict.fromkeys((404, 410), State.DEAD) | dict.fromkeys((401, 403, 451), State.FORBIDDEN)

WAY_IN = "give --cookies from a browser that the site lets in, or a longer --delay"
CHALLENGED = f"the site answers with a challenge for browsers; {WAY_IN}"
REFUSED_LIKE_MANY = f"the site refuses it, like many pages of its kind; {WAY_IN}"
FORBIDDEN_BY_ROBOTS = "forbidden by robots.txt"
HIDDEN_THREAD_PAGE = "a later page of a thread, which robots.txt forbids, so its comments are missing"
KINDS: dict[str, ReasonKind] = {
    **dict.fromkeys(Trap, ReasonKind.TRAP),
    CHALLENGED: ReasonKind.BLOCKED,
    REFUSED_LIKE_MANY: ReasonKind.BLOCKED,
    HIDDEN_THREAD_PAGE: ReasonKind.HIDDEN_COMMENTS,
}
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def problem_of_status(status: int) -> str:
    return f"HTTP {status} {_PHRASES.get(status, '')}".strip()
