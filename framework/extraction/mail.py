"""E-mails have a page each, so their threads are known only when all have been read."""

import re
from datetime import UTC, datetime, timedelta

_SENT = "#sent="
_LONGEST_SILENCE = timedelta(days=180)
_BELOW_THE_LIST = re.compile(r"(?<=[^/]/)(?:[^/\d]{0,8}\d.*|[^/]*)$")  # a folder for a period, or the file


def thread_of_mail(url: str, time: str) -> str:
    """Give an e-mail's `thread` until the records are written. There it becomes the URL of the thread's first."""
    return f"{url}{_SENT}{time}"


def threads_of_mails(titles: dict[str, str]) -> dict[str, str]:
    """For each `thread_of_mail` among these threads, give the first e-mail of its list that has its title."""
    marked = (thread.rpartition(_SENT) for thread in titles if _SENT in thread)
    found, latest = {}, dict[tuple[str, str], tuple[str, datetime]]()
    for sent, url, time in sorted((_instant(time), url, time) for url, _, time in marked):
        thread = thread_of_mail(url, time)
        subject = _BELOW_THE_LIST.sub("", url), titles[thread]
        first, before = latest.get(subject, (url, sent))
        found[thread] = first if sent - before < _LONGEST_SILENCE else url
        latest[subject] = found[thread], sent
    return found


def _instant(time: str) -> datetime:
    moment = datetime.fromisoformat(time) if len(time) >= 10 else datetime.max
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
