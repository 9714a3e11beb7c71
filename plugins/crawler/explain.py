"""Why a URL was or was not fetched."""

from crawl_and_count import UsageError, Workspace, resolve_url

from .scope.scope import Scope
from .state.frontier import Frontier, read_frontier
from .state.statuses import State, problem_of_status

_REMEDIES = {
    problem_of_status(401): " (for a members' site, see --auth and --cookies)",
    problem_of_status(404): " (check the URL)",
}


def explain(workspace: Workspace, typed: str) -> str:
    site, scope = workspace.site, Scope(workspace.site)
    if site.spider:
        raise UsageError("A spider of your own chooses its URLs itself. Crawl with --verbose to see each request.")
    link = resolve_url(site.seeds[0] if site.seeds else "file:///", typed.strip())
    if not link:
        raise UsageError(f"'{typed}' is not a URL.")
    with read_frontier(workspace.state) as frontier:
        for seed, target in frontier.round.seed_redirects:
            scope.follow_seed(seed, target)
        url = scope.normalise(link)
        lines = [url if url == link else f"{workspace.archive.secrets.hide_text(link)} is the page {url}"]
        if known := frontier.look_up(url):
            lines.append(f"In the last crawl: {outcome_of(url, frontier)}.")
            lines += [f"Found on {known[2]}"] if known[2] else []
        elif not frontier.round.started:
            lines.append("The site has not been crawled into this --out.")
            lines += [f"A crawl would not fetch it: {refusal}."] if (refusal := scope.refusal(url)) else []
        elif refusal := frontier.refusal(url) or scope.refusal(url):
            lines.append(f"Not fetched: {refusal}.")
        else:
            lines.append("Not fetched: it is in scope, but no page or sitemap of the last crawl links to it.")
    archive = workspace.archive
    for entry in (entry for entry in archive.entries.values() if entry.url == url):
        lines.append(f"Stored as {archive.store.location}/{entry.file} on {entry.fetched}")
        lines += [f"Held: {entry.held}."] if entry.held else []
    return "\n".join(lines)


def outcome_of(url: str, frontier: Frontier) -> str:
    steps: list[str] = []
    while (known := frontier.look_up(url)) and known[0] in (State.MOVED, State.REDIRECTED) and len(steps) < 5:
        url = known[1]
        steps.append(f"redirects to {url}")
    if known and known[0] in (State.STORED, State.READ):
        steps.append("fetched")
    elif known and known[0] in (State.QUEUED, State.ACTIVE):
        steps.append("waiting its turn when the crawl stopped at a limit or was interrupted")
    elif known and known[0] not in (State.MOVED, State.REDIRECTED):
        steps.append(known[1] + _REMEDIES.get(known[1], ""))
    return ", then ".join(steps)
