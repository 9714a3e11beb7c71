"""What each HTTP status means to a crawl."""

from http import HTTPStatus

from .frontier import State

SUCCESSES = (200, 203, 204)
REDIRECTS = {301: State.MOVED, 308: State.MOVED} | dict.fromkeys((302, 303, 307), State.REDIRECTED)
REFUSALS = dict.fromkeys((404, 410), State.DEAD) | dict.fromkeys((401, 403, 451), State.FORBIDDEN)
_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def problem_of_status(status: int) -> str:
    return f"HTTP {status} {_PHRASES.get(status, '')}".strip()
