"""Gets a few pages without touching the store, and shows what extractors find on them."""

import tempfile
from collections import Counter
from pathlib import Path

from ..catalog import Context
from ..counting.guard import Guard, PageFailure
from ..counting.names import KeyRules
from ..counting.reading import read_pages
from ..errors import UsageError
from ..extraction import Hit
from ..page import MAX_PAGE_BYTES, Page
from ..pipeline import Pipeline
from ..site import Site
from ..sitefiles.checks import seed_url, with_changes
from ..urls import normalise_url, origin_of
from ..wording import counted
from .terminal import Terminal, one_line

_SAMPLE = 10
_SHOWN_ROWS = 50


def fetch(site: Site, context: Context) -> list[Page]:
    with tempfile.TemporaryDirectory() as scratch:
        pipeline = Pipeline(site, site.name, context, Path(scratch))
        with pipeline.out.locked():
            pipeline.crawl()
        return list(read_pages(pipeline.archive.store, pipeline.archive.entries.values()))


def page_at(target: str, pipeline: Pipeline) -> Page:
    site, path = pipeline.site, Path(target)
    if "://" not in target:
        if not path.is_file() or path.stat().st_size > MAX_PAGE_BYTES:
            raise UsageError(f"'{target}' is neither a whole URL nor a file of up to {MAX_PAGE_BYTES >> 20} MB.")
        return Page(path.resolve().as_uri(), path.read_bytes())
    if site.seeds and origin_of(normalise_url(seed_url(target))) != origin_of(site.seeds[0]):
        site = with_changes(site, headers={}, cookies=None, auth=None)  # secrets stay with their site
    # With the whole origin in scope, so that a redirect can be followed.
    site = with_changes(site, seeds=[target], filters=["+*"], max_pages=1, max_depth=0)
    return fetch(site, pipeline.context)[0]


def sample(pipeline: Pipeline) -> list[Page]:
    entries = sorted(pipeline.archive.entries.values(), key=lambda entry: entry.guid)[:_SAMPLE]
    if entries:
        return list(read_pages(pipeline.archive.store, entries))
    return fetch(with_changes(pipeline.site, max_pages=_SAMPLE), pipeline.context)


def show(page: Page, pipeline: Pipeline, terminal: Terminal) -> bool:
    """True unless an extractor failed."""
    terminal.show(one_line(page.url, 300))
    succeeded = True
    for extractor in pipeline.extractors:
        try:
            hits, notes = Guard().run(extractor, page)
        except PageFailure as failure:
            terminal.show(f"  {extractor.name} failed: {failure}")
            succeeded = False
            continue
        counts, examples = _tally(hits, KeyRules(pipeline.site, extractor))
        rules = ", ".join(sorted({hit.rule for hit in hits if hit.rule}))
        found = counted(counts.total(), extractor.unit) if counts else "nothing found"
        terminal.show(f"  {extractor.name}: {found}" + (f", by the rule {rules}" if rules else ""))
        for row, count in counts.most_common(_SHOWN_ROWS):
            hit = examples[row]
            details = (hit.group, hit.date, hit.anchor and f"#{hit.anchor}")
            terminal.show(
                f"  {count:>5}  {one_line(hit.key):<30}  {one_line(' '.join(filter(None, details)))}".rstrip()
            )
        if len(counts) > _SHOWN_ROWS:
            terminal.show(f"         and {len(counts) - _SHOWN_ROWS:,} more")
        for note in notes:
            terminal.show(f"         {one_line(note, 500)}")
    return succeeded


def _tally(hits: list[Hit], rules: KeyRules) -> tuple[Counter[tuple[str, str]], dict[tuple[str, str], Hit]]:
    counts = Counter[tuple[str, str]]()
    examples: dict[tuple[str, str], Hit] = {}
    seen = set()
    for hit in hits:
        if not (key := rules.tidy(hit.key)):
            continue
        hit.key, row = key, (rules.fold(key), hit.group)
        if not hit.identity or (row, str(hit.identity)) not in seen:
            seen.add((row, str(hit.identity)))
            counts[row] += hit.weight
            examples.setdefault(row, hit)
    return counts, examples
