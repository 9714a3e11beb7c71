"""Puts found pages and comments into the store, without ever replacing one."""

from collections.abc import Iterator
from pathlib import Path

from crawl_and_count import (
    Archive,
    Failure,
    Site,
    UsageError,
    Workspace,
    normalise_url,
    page_guid,
    resolve_url,
    without_paging,
)
from crawl_and_count.messages import counted
from crawl_and_count.settings import without_tokens
from crawl_and_count.storage import Coverage, Outcome

from .files import FileReader, Named
from .found import Exported, Found, Missed
from .warc import LOST_ORIGINAL


def import_paths(workspace: Workspace) -> None:
    for path in workspace.paths:
        if not path.exists():
            raise UsageError(f"There is nothing to import at {path}. Check the path.")
    archive = workspace.archive
    archive.use_account("import")
    report = Coverage(started=Coverage.now(), ended="the files were imported")
    added = known = comments = 0
    before, hosts = set(archive.entries), set[str]()
    unmended = {name for each in archive.accounts.values() for reason in each.failures for name in reason.examples}
    for file, found in _read(workspace):
        if isinstance(found, Exported):
            archive.add_comments(file, found.platform, found.comments, imported=True)
            comments += len(found.comments)
            hosts.update(_host_of(each.thread) for each in found.comments[:1])
            unmended.discard(file)
            workspace.console.progress(f"Importing: {comments:,} comments")
            continue
        name = _without_secrets(found.name if isinstance(found, Missed) else found.url)
        unmended -= {file, name}
        if isinstance(found, Missed) and found.reason == LOST_ORIGINAL and page_guid(name) in before:
            known += 1
        elif isinstance(found, Missed):
            report.add(found.outcome, found.reason, name)
        elif not (url := _address_of(found, workspace.site)):
            report.add(Outcome.FAILED, "its URL is not valid", name)
        elif _is_stored(archive.secrets.hide_text(url), archive.secrets.hide(found.body), archive):
            known += 1
        else:
            archive.add(url, found.body, charset=found.charset, fetched=found.fetched, imported=True)
            added += 1
        workspace.console.progress(f"Importing: {added + known:,} pages")
    if not (added or known or comments):
        causes = "".join(f" {reason.examples[0]}: {reason.reason}." for reason in report.reasons[:3])
        raise Failure(
            f"No HTML page or public comment was found.{causes} Give HTML, MHTML, WARC, WACZ or ARC files, an export "
            "of WordPress, Disqus or Blogger, or a folder, zip or tar that holds them."
        )
    if added or known:
        workspace.console.say(
            f"Imported {counted(added, 'pages')}" + (f"; {known:,} were stored already." if known else ".")
        )
    if comments:
        workspace.console.say(f"Imported {counted(comments, 'public comments')}. Any that the store had count once.")
        if (own := set(map(_host_of, workspace.site.seeds))) and (others := hosts - own - {""}):
            workspace.console.say(
                f"Some are from {min(others)}. If that is another site, import them into another --out."
            )
    for coverage in archive.accounts.values():
        coverage.forget_failures(but=unmended)  # the rest is now stored, or stands in the new report
    _merge_coverage(archive.coverage, report, is_news=added > 0 or len(archive.entries) > len(before))


def _read(workspace: Workspace) -> Iterator[Named]:
    out, seeds = workspace.state.parent, workspace.site.seeds
    our_own = [
        Path(workspace.archive.store.location, "history"),
        Path(workspace.archive.store.location, "pages"),
        out / "report",
        out / "bundle",
    ]
    return FileReader(seeds[0] if seeds else None, left_out=our_own).read(workspace.paths)


def _host_of(url: str) -> str:
    return without_paging(url).partition("/")[0]


def _without_secrets(name: str) -> str:
    return without_tokens(normalise_url(name))[:2000] if "://" in name else name


def _is_stored(url: str, body: bytes, archive: Archive) -> bool:
    entry = archive.stored(archive.guid_for(url, body))
    return entry is not None and archive.is_intact(entry)


def _address_of(found: Found, site: Site) -> str | None:
    url = resolve_url("file:///", found.url)
    return url and normalise_url(url, site.keep_params, site.drop_params)


def _merge_coverage(coverage: Coverage, report: Coverage, is_news: bool) -> None:
    """The account of an earlier import, but for its failures, gives way to a newer one."""
    if not coverage.started or is_news:
        coverage.started, coverage.finished, coverage.ended = report.started, Coverage.now(), report.ended
        coverage.reasons = coverage.failures
    coverage.reasons += [reason for reason in report.reasons if reason not in coverage.reasons]
