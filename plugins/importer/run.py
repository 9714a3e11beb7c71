"""Puts found pages into the store, without ever replacing one."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path

from crawl_and_count import (
    Coverage,
    Entry,
    Failure,
    Outcome,
    UsageError,
    Workspace,
    counted,
    normalise_url,
    origin_of,
    page_guid,
    resolve_url,
)

from ..uploads import Uploader
from .found import Found, Missed
from .mirror import Mirror

_ENDED = "the pages were imported"  # stores keep this, and it tells an import's coverage from a crawl's


def import_paths(workspace: Workspace) -> None:
    for path in workspace.paths:
        if not path.exists():
            raise UsageError(f"There is nothing to import at {path}. Check the path.")
    archive = workspace.archive
    present = {name for name, _ in archive.store.list("pages/")}
    report = Coverage(started=Coverage.now(), ended=_ENDED)
    added = known = 0
    writes = deque[Future[None]]()
    unmended = {name for reason in archive.coverage.failures for name in reason.examples}
    with closing(Uploader(archive.store)) as uploader:
        for file, found in _read(workspace):
            name = _without_secrets(found.name if isinstance(found, Missed) else found.url)
            unmended -= {file, name}
            if isinstance(found, Missed):
                report.add(found.outcome, found.reason, name)
            elif not (entry := _entry_for(found, workspace)):
                report.add(Outcome.FAILED, "its URL is not valid", name)
            elif entry.guid in archive.entries and entry.file in present:
                known += 1
            else:
                if writing := uploader.write(entry.file, found.body):
                    writes.append(writing)
                if len(writes) > uploader.width:
                    writes.popleft().result()
                archive.entries[entry.guid] = entry
                present.add(entry.file)
                added += 1
            workspace.console.progress(f"Importing: {added + known:,} pages")
        for writing in writes:
            writing.result()
    if not added and not known:
        causes = "".join(f" {reason.examples[0]}: {reason.reason}." for reason in report.reasons[:3])
        raise Failure(
            f"No HTML page was found.{causes} Give HTML files, WARC files, or a folder that holds them. "
            "Unpack a zip or tar first."
        )
    workspace.console.say(
        f"Imported {counted(added, 'pages')}" + (f"; {known:,} were stored already." if known else ".")
    )
    if added:
        _tell_of_another_host(workspace)
    _forget_failures(archive.coverage, but=unmended)
    _merge_coverage(archive.coverage, report, is_news=added > 0)


def _tell_of_another_host(workspace: Workspace) -> None:
    """Only the user knows whether it is this site's old address, or another site with ids of its own."""

    def host(url: str) -> str:
        return origin_of(url).partition("://")[2].removeprefix("www.")

    hosts = {host(entry.url) for entry in workspace.archive.entries.values() if entry.imported}
    if workspace.site.seeds and hosts.isdisjoint(map(host, workspace.site.seeds)):
        workspace.console.say(
            f"The pages come from {min(hosts)}, not {host(workspace.site.seeds[0])}. Each host's comments count "
            "apart, so if the site has moved, crawl its new address into another --out."
        )


def _read(workspace: Workspace) -> Iterator[tuple[str, Found | Missed]]:
    out, seeds = workspace.state.parent, workspace.site.seeds
    our_own = [Path(workspace.archive.store.location, "pages"), out / "report", out / "bundle"]
    for path in workspace.paths:
        yield from Mirror(path, seeds[0] if seeds else None, left_out=our_own)


def _without_secrets(name: str) -> str:
    return normalise_url(name)[:2000] if "://" in name else name


def _forget_failures(coverage: Coverage, but: set[str]) -> None:
    """What was tried again is now stored, or stands in the new report."""
    for reason in coverage.failures:
        left = [name for name in reason.examples if name in but]
        reason.count, reason.examples = reason.count - len(reason.examples) + len(left), left
        if not left:
            coverage.reasons.remove(reason)


def _entry_for(found: Found, workspace: Workspace) -> Entry | None:
    if not (url := resolve_url("file:///", found.url)):
        return None
    url = normalise_url(url, workspace.site.keep_params, workspace.site.drop_params)
    fetched, digest = found.fetched or Coverage.now(), Entry.digest_of(found.body)
    entry = Entry(page_guid(url), url, fetched, digest, found.charset, imported=True)
    rival = workspace.archive.entries.get(entry.guid)
    if rival and rival.digest != digest:
        entry.guid = page_guid(f"{url}#{digest}")
    return entry


def _merge_coverage(coverage: Coverage, report: Coverage, is_news: bool) -> None:
    """The account of a crawl stays. That of an earlier import, but for its failures, gives way to a newer one."""
    if not coverage.started or (coverage.ended == _ENDED and is_news):
        coverage.started, coverage.finished, coverage.ended = report.started, Coverage.now(), report.ended
        coverage.reasons = coverage.failures
    coverage.reasons += [reason for reason in report.reasons if reason not in coverage.reasons]
