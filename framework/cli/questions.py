"""The commands that answer from the results: `export`, `compare` and `keywords`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..messages.errors import UsageError
from ..messages.wording import counted
from .options import Narrow, Open, Places, Pseudonymous, SiteArgument, option
from .terminal import Terminal, one_line

_WORDS_OF_ONE = 30
_WORDS_OF_EACH = 10


def export(
    terminal: Terminal,
    site: SiteArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its ending names the format. `list` shows them.")],
    places: Places,
    narrow: Narrow,
    counts: Annotated[str | None, option("Write this extractor's counts, and not the comments.", "NAME")] = None,
    pseudonyms: Pseudonymous = False,
) -> None:
    """Write the comments, their counts or the pages to a file."""
    from ..running.export import export
    from . import outcome, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, narrow=narrow)
    with pipeline.out.locked():
        for sentence in export(pipeline, file, counts, pseudonyms):
            terminal.show(sentence)
        if pipeline.site.author:
            outcome.tell_unknown_authors(
                terminal, pipeline.counting().narrowing.author, pipeline.results(pipeline.out.path / "counts")
            )
    if pipeline.archive.coverage.is_partial:
        terminal.say("The crawl was partial, so this is too. `report` says what is missing.")


def compare(
    terminal: Terminal,
    sites: Annotated[list[str], typer.Argument(metavar="A B...", help="Each a SITE, or an output folder.")],
    out: Annotated[Path, option("Where the report goes. Default: crawls/comparison.", "DIR")] = Path(
        "crawls/comparison"
    ),
    extract: Annotated[str, option("What to compare. Default: comment-authors.", "NAME")] = "comment-authors",
    open_report: Open = False,
    pseudonyms: Pseudonymous = False,
) -> None:
    """Write one report on several sites that have been counted."""
    from ..running.comparing import write_comparison
    from . import outcome, setup

    if len(sites) < 2:
        raise UsageError("Name two sites or more: crawl-and-count compare A B --out DIR")
    comparison = write_comparison(sites, extract, out, pseudonyms, setup.make_context(terminal))
    for site in comparison.sites:
        heading = f"{one_line(site.title)}: {counted(site.section.total, site.section.unit)}"
        terminal.ranking(heading, [(leader.key, leader.count) for rank, leader in site.leaders if rank][:3])
    names = ", ".join(one_line(name, 40) for name, _ in comparison.shared[:5])
    terminal.show(f"On more than one site: {len(comparison.shared):,}{f', such as {names}' * bool(names)}.")
    outcome.tell_report(terminal, out, open_report)


class Grouping(StrEnum):
    AUTHOR = "author"
    YEAR = "year"


def keywords(
    terminal: Terminal,
    site: SiteArgument,
    places: Places,
    narrow: Narrow,
    by: Annotated[Grouping | None, option("For each year, or each of the ten busiest people.", "author|year")] = None,
) -> None:
    """Show the words that set a person or a time apart from the rest."""
    from ..running.keywords import keywords_of
    from . import outcome, setup

    pipeline = setup.make_pipeline(site, setup.make_context(terminal), places, narrow=narrow)
    if not (by or pipeline.site.narrowing):
        raise UsageError("Say what to set apart: --author NAME, --since and --until, or --by author or year.")
    with pipeline.out.locked():
        results = pipeline.up_to_date()
        groups = keywords_of(
            pipeline.site, pipeline.context.catalog, results, by, _WORDS_OF_EACH if by else _WORDS_OF_ONE
        )
        if pipeline.site.author:
            outcome.tell_unknown_authors(terminal, pipeline.counting().narrowing.author, results)
    if pipeline.site.narrowing:
        terminal.show(one_line(pipeline.site.narrowing.sentence(), 500))
    if not any(groups.values()):
        terminal.show("No word sets these comments apart. There may be too few of them, or of the rest.")
    for group, found in ((group, found) for group, found in groups.items() if found):
        if by:
            terminal.show(f"{one_line(group)}: {', '.join(one_line(each.word, 40) for each in found)}")
            continue
        terminal.show(f"  {'G²':>8}  {'uses':>6}  {'others':>6}  word")
        for each in found:
            terminal.show(f"  {each.keyness:8.1f}  {each.uses:6,}  {each.uses_elsewhere:6,}  {one_line(each.word)}")
