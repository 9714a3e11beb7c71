"""Writes one report on several sites."""

from contextlib import ExitStack
from pathlib import Path

from ..extraction.extractor import COMMENT_FINDER
from ..messages.errors import Failure, UsageError
from ..registry.catalog import Catalog
from ..registry.executors import Context
from ..registry.lookup import find_site
from ..results.comparison import Comparison, compare
from ..results.results import Results
from ..results.summary import SUMMARY
from .output import OutputFolder
from .pipeline import Pipeline
from .pseudonymous import lacks_names, pseudonymous
from .pseudonyms import Pseudonyms
from .reports import with_each_report


def write_comparison(
    references: list[str], extractor: str, folder: Path, pseudonyms: bool, context: Context
) -> Comparison:
    if (folder / "counts" / SUMMARY).exists():
        raise UsageError(f"{folder} holds a site's own results, whose report would be replaced. Choose another --out.")
    sites = [_results_of(reference, context) for reference in references]
    for reference, results in zip(references, sites, strict=True):
        _check(reference, results, extractor, pseudonyms)
    with OutputFolder(folder).locked() as out, ExitStack() as stack:
        shown = [
            stack.enter_context(pseudonymous(results, Pseudonyms(folder), out.state)) if pseudonyms else results
            for results in sites
        ]
        comparison, draft = compare(shown, extractor), out.draft("report")
        with_each_report(
            context, lambda report: (write := getattr(report, "compare", None)) and write(comparison, draft)
        )
        out.publish()
    return comparison


def _check(reference: str, results: Results, extractor: str, pseudonyms: bool) -> None:
    try:
        section = results.section(extractor)
    except UsageError as error:
        raise UsageError(f"{reference}: {error}") from None
    if pseudonyms and lacks_names(results) and section.keys != "names":
        raise UsageError(f"{reference}: the names to hide are not known. Run `count --extract {COMMENT_FINDER}` first.")


def _results_of(reference: str, context: Context) -> Results:
    if "://" not in reference and Path(reference, "counts", SUMMARY).is_file():
        results = Results(Path(reference, "counts"))
        for section in results.summary.extractors:
            results.check(section)
        return results
    if "://" not in reference and Path(reference).is_dir():
        raise UsageError(f"{reference} holds no counts. Run `crawl-and-count count SITE --out {reference}` first.")
    # Each site has a catalog of its own, since their own plugins may use the same names.
    context = Context(Catalog.installed(), context.console)
    pipeline = Pipeline(*find_site(reference, context.catalog), context, None)
    if not pipeline.out.path.is_dir():
        raise Failure(
            f"'{reference}' has not been counted. Run `crawl-and-count {reference}`, or name its output folder."
        )
    with pipeline.out.locked():
        return pipeline.up_to_date()
