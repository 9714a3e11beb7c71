"""Times as programs write them, in APIs and exports."""

from datetime import datetime, timedelta, timezone


def iso_time(written: str) -> str:
    """Give an ISO 8601 time to the second, with any zone. It is empty if the text is no time."""
    try:
        return datetime.fromisoformat(written.strip()).isoformat(timespec="seconds")
    except ValueError:
        return ""


def time_in_zone(local: str, universal: str) -> str:
    """Give an ISO 8601 time from a site's local time and the same moment in UTC, either of which may be missing."""
    here, there = (time and datetime.fromisoformat(time[:19]) for time in map(iso_time, (local, universal)))
    if isinstance(here, datetime) and isinstance(there, datetime):
        offset = here - there
        if abs(offset) <= timedelta(hours=14) and here.second == there.second:
            return here.replace(tzinfo=timezone(offset)).isoformat()
    return iso_time(local) or iso_time(f"{universal.strip()}Z")
