"""The dates and people that a count or an export is narrowed to."""

from msgspec import Struct, field


class Narrowing(Struct, omit_defaults=True):
    """A narrowing includes both of its ends, each a year, a month or a day."""

    since: str = ""
    until: str = ""
    author: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.since or self.until or self.author)

    def covers(self, time: str) -> bool | None:
        """Tell whether a time is in the range, or give None if it is missing or too vague to tell."""
        day, since, until = time[:10], self.since, self.until
        if not (since or until):
            return True
        first, last = day + "0000-01-01"[len(day) :], day + "9999-12-31"[len(day) :]
        if last < since or (until and first[: len(until)] > until):
            return False
        return (first >= since and (not until or last[: len(until)] <= until)) or None if day else None

    def sentence(self, undated: str = "") -> str:
        """`undated` says how many of what were left out for want of a date."""
        if self.since and self.since == self.until and len(self.since) < len("2013-05-31"):
            span = f"in {self.since}"
        else:
            span = " ".join(f"{word} {end}" for word, end in (("since", self.since), ("until", self.until)) if end)
        parts = [f"by {' or '.join(self.author)}" * bool(self.author), span]
        left_out = f" Left out: {undated} with no clear date." if undated and span else ""
        return f"Narrowed to what was written {', '.join(filter(None, parts))}.{left_out}"
