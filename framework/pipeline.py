"""The stages of the main job. Each knows the one before it only by its files."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import msgspec

from .archive import Archive
from .catalog import Context
from .components import Workspace
from .counting.job import CountJob
from .counting.results import Results
from .counting.tally import write_counts
from .coverage import Coverage
from .errors import Failure, SettingError, describe
from .output import OutputFolder
from .site import Site
from .sitefiles.choice import choose_extractors


class Pipeline:
    def __init__(
        self, site: Site, reference: str, context: Context, out: Path | None, store: str | None = None
    ) -> None:
        self.site = site
        self.context = context
        self.out = OutputFolder(out or Path("crawls", site.name))
        self.extractors = choose_extractors(site, context.catalog)
        self._reference = reference
        self._store = context.catalog.open_store(store or str(self.out.path))

    @cached_property
    def archive(self) -> Archive:
        self._store.check()
        return Archive(self._store, self.site)

    def workspace(self, paths: Iterable[Path] = ()) -> Workspace:
        return Workspace(self.site, self.archive, self.out.state, self.context.console, list(paths))

    def collect(self, source: str, paths: Iterable[Path] = ()) -> None:
        collect, workspace = self.context.catalog.sources[source].collect, self.workspace(paths)
        collect(workspace)
        self.archive.save()

    def crawl(self) -> None:
        with self.context.catalog.prepare_crawl(self.site) as prepared:
            plain, self.site = self.site, prepared
            try:
                self.collect(prepared.source)
            finally:
                self.site = plain

    def count_job(self) -> CountJob:
        entries = list(self.archive.entries.values())
        if not entries:
            raise Failure(
                f"{self._store.location} holds no pages. Run `crawl-and-count crawl SITE` or "
                "`crawl-and-count import SITE PATH` first, with the same --out and --store."
            )
        ticket = {
            "site": self._reference,
            "out": str(self.out.path.resolve()),
            "store": self._store.location,
            "extract": ",".join(extractor.name for extractor in self.extractors),
            "pages": str(len(entries)),
            "coverage": msgspec.json.encode(self.archive.coverage).decode(),
        }
        return CountJob(self.site, self.extractors, self._store, entries, ticket, self.archive.cache)

    def count(self, executor: str) -> Results:
        job = self.count_job()
        lines = self.context.catalog.executors[executor].count(job, self.context)
        return self.tally(job.ticket, lines)

    def tally(self, ticket: dict[str, str], lines: Iterable[bytes]) -> Results:
        """Draft the counts. The ticket describes the store as it was when the job began."""
        coverage = msgspec.json.decode(ticket["coverage"], type=Coverage)
        folder = self.out.draft("counts")
        write_counts(lines, self.site, self.extractors, coverage, int(ticket["pages"]), folder)
        return self.results(folder)

    def results(self, folder: Path) -> Results:
        return Results(folder, Path(self.site.template) if self.site.template else None)

    def report(self, results: Results) -> None:
        render_reports(results, self.context, self.out.draft("report"))

    def publish(self, *drafts: str) -> Results:
        self.out.publish(*drafts)
        return self.results(self.out.path / "counts")

    def check_template(self) -> None:
        if self.site.template and not Path(self.site.template).is_file():
            raise SettingError("template", f"there is no file at {self.site.template}.")


def render_reports(results: Results, context: Context, folder: Path) -> None:
    for name in context.catalog.reports.names():
        report, provider = context.catalog.reports.offer(name)
        context.console.progress(f"Writing the {name} report")
        try:
            report.render(results, folder)
        except (Failure, OSError):
            raise
        except Exception as error:
            raise Failure(f"The report '{name}' of {provider.label} failed: {describe(error)}") from None
