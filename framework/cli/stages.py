"""The main job, and each of its stages alone."""

from pathlib import Path
from typing import Annotated

import typer

from ..messages.errors import UsageError
from .options import (
    AcceptLosses,
    BundleOptions,
    CapturedUntil,
    Crawling,
    ExecutorName,
    ExecutorOptions,
    Extract,
    Narrow,
    Open,
    Places,
    Pseudonymous,
    SiteArgument,
    SourceOptions,
)
from .terminal import Terminal


def run(
    terminal: Terminal,
    site: SiteArgument,
    places: Places,
    crawling: Crawling,
    of_source: SourceOptions,
    narrow: Narrow,
    of_executor: ExecutorOptions,
    extract: Extract = None,
    executor: ExecutorName = "local",
    open_report: Open = False,
    pseudonyms: Pseudonymous = False,
    accept_losses: AcceptLosses = False,
) -> int:
    """Crawl, count and report. This is the default command.

    Run again, it resumes an unfinished crawl and refreshes a finished one.
    """
    from . import outcome, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, crawling, extract, narrow, of_source)
    setup.choose_executor(executor, of_executor, pipeline.context)
    if of_executor.get("dry_run"):
        raise UsageError("--dry-run needs stored pages. Run `crawl`, then `count --dry-run`.")
    pipeline.check_template()
    with pipeline.out.locked():
        results = pipeline.run(executor, accept_losses, pseudonyms)
        outcome.tell_counts(terminal, results)
    outcome.tell_report(terminal, pipeline.out.path, open_report)
    return outcome.exit_code(results.summary)


def crawl(
    terminal: Terminal,
    site: SiteArgument,
    places: Places,
    crawling: Crawling,
    of_source: SourceOptions,
    until: CapturedUntil = None,
    accept_losses: AcceptLosses = False,
) -> int:
    """Fetch a site's pages into the store."""
    from . import outcome, setup

    pipeline = setup.make_pipeline(
        site, setup.make_context(terminal), places, crawling, narrow=Narrow(until=until), of_source=of_source
    )
    with pipeline.out.locked():
        pipeline.crawl(accept_losses)
        if accept_losses:
            pipeline.accept_losses()
    return outcome.exit_code(outcome.tell_store(terminal, pipeline.archive))


def count(
    terminal: Terminal,
    site: SiteArgument,
    places: Places,
    narrow: Narrow,
    of_executor: ExecutorOptions,
    extract: Extract = None,
    executor: ExecutorName = "local",
    accept_losses: AcceptLosses = False,
) -> int:
    """Count the stored pages, without touching the site."""
    from . import outcome, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, extract=extract, narrow=narrow)
    setup.choose_executor(executor, of_executor, pipeline.context)
    with pipeline.out.locked():
        if of_executor.get("dry_run"):
            list(pipeline.context.executor(executor).count(pipeline.counting().job(), pipeline.context))
            return 0
        if accept_losses:
            pipeline.accept_losses()
        pipeline.counting().count(executor)
        results = pipeline.publish()
        outcome.tell_counts(terminal, results)
    terminal.show(f"Counts: {results.folder}")
    outcome.tell_records(terminal, results)
    return outcome.exit_code(results.summary)


def report(
    terminal: Terminal, site: SiteArgument, places: Places, open_report: Open = False, pseudonyms: Pseudonymous = False
) -> int:
    """Write the report from the counts, which are first brought up to date."""
    from . import outcome, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places)
    pipeline.check_template()
    with pipeline.out.locked():
        pipeline.report(pipeline.current_results(), pseudonyms)
        results = pipeline.publish()
        outcome.tell_counts(terminal, results)
    outcome.tell_report(terminal, pipeline.out.path, open_report)
    return outcome.exit_code(results.summary)


def import_pages(
    terminal: Terminal,
    site: SiteArgument,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Folders, pages, archives or exports.")],
    places: Places,
) -> int:
    """Put saved pages, web archives or a platform's export into the store."""
    from . import outcome, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places)
    with pipeline.out.locked():
        pipeline.collect("import", paths)
    coverage = outcome.tell_store(terminal, pipeline.archive)
    if pipeline.failed_imports:
        terminal.say("Import a whole copy under the same name, or give up what failed with `count --accept-losses`.")
    terminal.say("Next, run `count` and `report` with the same SITE and options.")
    return outcome.PARTIAL if coverage.failures else 0  # a crawl under way is no fault of this


def why(
    terminal: Terminal,
    site: SiteArgument,
    url: Annotated[str, typer.Argument(metavar="URL", help="A URL, or a path on the site.")],
    places: Places,
    crawling: Crawling,
) -> None:
    """Say why a URL was or was not fetched."""
    from . import setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, crawling)
    source = pipeline.context.catalog.sources[pipeline.site.source]
    if not source.explain:
        raise UsageError(f"The source '{source.name}' keeps no account of what it fetched.")
    terminal.show(source.explain(pipeline.workspace(source.name), url))


def bundle(
    terminal: Terminal, site: SiteArgument, places: Places, of_nodes: BundleOptions, extract: Extract = None
) -> None:
    """Write OUT/bundle/: the mappers, all that they import, and their input."""
    from ..bundling import Target, write_bundle
    from . import setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, extract=extract)
    target = Target.of(setup.take_node_options(of_nodes, pipeline.context))
    with pipeline.out.locked():
        write_bundle(pipeline.counting().job(), pipeline.context, target, pipeline.out.draft("bundle"))
        pipeline.out.publish()
    terminal.show(f"Bundle: {pipeline.out.path / 'bundle'}")
    keep, count = (f"{target.interpreter} mapper.py {name} | crawl-and-count aggregate" for name in ("keep", "count"))
    terminal.say(f"In that folder: cat input/* | {keep} | {count}")
