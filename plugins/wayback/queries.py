"""Which archive to ask, and for what."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from crawl_and_count import SettingError, Workspace, resolve_url
from crawl_and_count.web import read_period

from .index import Query


def address_of(workspace: Workspace) -> str:
    typed = workspace.options.archive.strip()
    address = resolve_url("file:///", typed)
    if not (address and address.startswith(("http://", "https://"))) or "@" in address:
        raise SettingError(
            "sources.wayback.archive", "write an http or https URL, such as http://localhost:8080/NAME/."
        )
    return address


def queries_for(workspace: Workspace) -> tuple[list[Query], str]:
    """Give the queries that cover the site's scope, and the period that bounds the captures, if one does."""
    site, typed = workspace.site, workspace.options.captured_until
    if typed and not read_period(typed):
        raise SettingError("sources.wayback.captured_until", "write a date as 2013, 2013-05 or 2013-05-31.")
    bound = min(filter(None, [read_period(typed), site.until]), key=_end_of, default="")
    until = _end_of(bound or datetime.now(UTC).date().isoformat())
    if site.max_depth == 0:
        return [Query(seed, "exact", until) for seed in site.seeds], bound
    reaches_further = any("+" in rule for rule in site.filters)
    queries = [Query(_prefix_of(seed, reaches_further), "prefix", until) for seed in site.seeds]
    for host in (host.strip().partition("://")[2] or host.strip() for host in site.hosts):
        queries.append(Query(host.removeprefix("*."), "domain" if host.startswith("*.") else "host", until))
    return list(dict.fromkeys(queries)), bound


def _prefix_of(seed: str, whole_host: bool) -> str:
    """Without a last slash, since the index drops that from its keys."""
    parts = urlsplit(seed)
    folder, _, name = parts.path.rpartition("/")
    path = "" if whole_host else folder if "." in name or parts.query else parts.path.rstrip("/")
    return parts.netloc + (path or "/")


def _end_of(period: str) -> str:
    year, month, day = [*map(int, min(period, "9998").split("-")), 0, 0][:3]
    if day:
        after = datetime(year, month, day) + timedelta(days=1)
    else:
        after = datetime(year + (month or 12) // 12, (month or 12) % 12 + 1, 1)
    return (after - timedelta(seconds=1)).strftime("%Y%m%d%H%M%S")
