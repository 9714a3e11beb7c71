"""The stages of the main job. Each knows the one before it only by its files."""

import logging
from collections.abc import Collection, Iterable
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..counting.count_job import CountJob, CountRequest, comments_on
from ..counting.sampling import SAMPLED_PAGES
from ..counting.tally import write_counts
from ..extraction.extractor import COMMENT_FINDER, Extractor
from ..messages.errors import Failure, SettingError
from ..messages.wording import counted
from ..registry.choice import choose_extractors, is_known, surveyed
from ..registry.components import Workspace
from ..registry.executors import Context, JobControl
from ..registry.options import options_of
from ..results.results import COMMENTS, Results
from ..results.summary import Audit, Changes, Section, Summary
from ..settings.key_rules import KeyRules
from ..settings.narrowing import Narrowing
from ..settings.secrets import Secrets, without_tokens
from ..settings.site import Site
from ..storage.archive import Archive
from ..storage.coverage import Coverage, Outcome
from ..storage.manifest import Entry
from ..storage.reading import read_pages
from ..web.page import Page
from .earlier_counts import EarlierCounts
from .keywords import keywords_of_people
from .output import OutputFolder
from .pseudonymous import pseudonymous
from .pseudonyms import Pseudonyms
from .reports import render_reports

log = logging.getLogger(__name__)

# These let `report` see that a store has changed, when it is not told of that store.
_PAGES_VERSION = "pages.version"
_GAPS = "pages.partial"


class Pipeline:
    def __init__(
        self, site: Site, reference: str, context: Context, out: Path | None, store: str | None = None
    ) -> None:
        self.site = site
        self.context = context
        self.out = OutputFolder(out or Path("crawls", site.name))
        self.extractors, self.finder = choose_extractors(site, context.catalog)
        self._reference = reference
        self._store = context.catalog.open_store(store or str(self.out.path))

    @cached_property
    def archive(self) -> Archive:
        self._store.check()
        archive = Archive(self._store, self.site)
        archive.find_comments = partial(comments_on, self.finder)
        return archive

    def workspace(self, source: str, paths: Iterable[Path] = ()) -> Workspace:
        catalog = self.context.catalog
        given = {catalog.sources[name].name: options for name, options in self.site.sources.items()}
        owner = catalog.sources[source]
        return Workspace(
            self.site,
            self.archive,
            self.out.state,
            self.context.console,
            list(paths),
            options_of(owner, given.get(owner.name, {}), f"sources.{owner.name}"),
            [platform for platform, _ in catalog.platforms],
            catalog.scrapy_settings(self.site),
            catalog.run_client,
        )

    def collect(self, source: str, paths: Iterable[Path] = ()) -> None:
        collect, workspace = self.context.catalog.sources[source].collect, self.workspace(source, paths)
        self.out.remember(_PAGES_VERSION, "changing")
        try:
            with self.archive.writing():
                collect(workspace)
                self._drop_held()
        finally:
            self._remember_store()

    def _remember_store(self) -> None:
        self.out.remember(_PAGES_VERSION, self.archive.version)
        self.out.remember(_GAPS, str(self.archive.whole_coverage().is_partial))

    def _drop_held(self) -> None:
        if self.archive.accepts_losses and (dropped := self.archive.drop_held()):
            self.context.console.say(f"Moved {counted(dropped, 'pages')} out of the counts, and into history/.")

    def accept_losses(self) -> None:
        """Take held, damaged and lost pages out of the counts, without touching the site."""
        archive = self.archive
        archive.accepts_losses = True
        for entry in [entry for entry in archive.entries.values() if not archive.is_intact(entry)]:
            archive.hold(entry, "is damaged")
        if any(entry.held for entry in archive.entries.values()):
            self._drop_held()
            archive.save()
            self._remember_store()

    def crawl(self, accept_losses: bool = False) -> None:
        self.archive.accepts_losses = accept_losses
        with self.context.catalog.prepare_crawl(self.site) as prepared:
            plain, self.site = self.site, prepared
            try:
                self.collect(prepared.source)
            finally:
                self.site = plain

    def count_job(self, names: list[str] | None = None, to_survey: Collection[str] = ()) -> CountJob:
        """Give the job for these extractors, or for the chosen ones."""
        entries = list(self.archive.entries.values())
        if not entries:
            raise Failure(
                f"{self._store.location} holds no pages. Run `crawl-and-count crawl SITE` or "
                "`crawl-and-count import SITE PATH` first, with the same --out and --store."
            )
        site = replace(self.site, extract=names) if names else self.site
        self._check_has_pages(choose_extractors(site, self.context.catalog)[0])
        platforms = {entry.batch for entry in entries}
        widgets = {platform.name for platform, _ in self.context.catalog.platforms if platform.is_widget}
        site = replace(site, match_by_text=site.match_by_text or (len(platforms) > 1 and bool(platforms & widgets)))
        site = self.surveyed(site, to_survey)
        extractors, finder = choose_extractors(site, self.context.catalog)
        request = self._request([extractor.name for extractor in extractors])
        return CountJob(site, extractors, finder, self._store, entries, request, self.archive.cache)

    def _check_has_pages(self, extractors: list[Extractor]) -> None:
        pages = len(self.archive.pages)
        names = _of_pages(extractors)
        if names and not pages:
            raise Failure(
                f"{names} reads pages, and {self._store.location} has none: an API or an export gives only comments. "
                "Crawl into the same store with --source crawler, or count what reads comments, such as comment-words."
            )
        if names and pages < len(self.archive.entries):
            self.context.console.say(
                f"{names} reads the {counted(pages, 'stored pages')}, and not the comments from an API or an export."
            )

    def surveyed(self, site: Site, also: Collection[str] = ()) -> Site:
        """Give the site with what is learnt from its stored pages."""
        entries = self.archive.pages or list(self.archive.entries.values())

        def read(places: list[int]) -> Iterable[Page]:
            return read_pages(self._store, [entries[place] for place in places], self.archive.cache)

        self.context.console.progress("Surveying the site")
        learnt = surveyed(site, self.context.catalog, read, [entry.url for entry in entries], also)
        log.info("The survey has learnt: %.3000s", learnt.options)
        return learnt

    def _request(self, names: list[str]) -> CountRequest:
        archive, places = self.archive, (self._reference, str(self.out.path.resolve()), self._store.location)
        return CountRequest(
            *places,
            names,
            len(archive.entries),
            archive.whole_coverage(self._reads_pages(names)),
            archive.version,
            self._settings,
            self.narrowing,
        )

    def _reads_pages(self, names: list[str]) -> bool:
        known = [name for name in (*names, *self._earlier.sections) if is_known(name, self.site, self.context.catalog)]
        return bool(_of_pages(choose_extractors(replace(self.site, extract=known), self.context.catalog)[0]))

    @property
    def narrowing(self) -> Narrowing:
        """With each name as it is counted."""
        names = KeyRules(self.site)
        return replace(self.site.narrowing, author=[names.tidy(name) or name for name in self.site.author])

    @property
    def _settings(self) -> str:
        """A digest of all but the pages that the counts depend on."""
        code = [Path(file).read_bytes() for file in self.context.catalog.own_files()]
        settings = replace(self.site.for_counting(), **msgspec.structs.asdict(self.narrowing))
        return Entry.digest_of(msgspec.json.encode([version("crawl-and-count"), settings, code]))

    @cached_property
    def _earlier(self) -> EarlierCounts:
        return EarlierCounts(self.out.path / "counts")

    def count(self, executor: str) -> Results:
        """Draft the chosen extractors' counts, and again those of earlier runs that are out of date."""
        names = [extractor.name for extractor in self.extractors]
        outdated = self._outdated(self._request(names)) if self.archive.entries else []
        return self._run(self.count_job([*names, *outdated]), executor)

    def _outdated(self, request: CountRequest) -> list[str]:
        others = [name for name in self._earlier.sections if name not in request.extractors]
        outdated = [name for name in others if not self._earlier.is_current(name, request)]
        known = [name for name in outdated if is_known(name, self.site, self.context.catalog)]
        if known:
            self.context.console.say(f"Counting {', '.join(known)} again, since the pages or settings have changed.")
        for name in (name for name in outdated if name not in known):
            self.context.console.say(f"The counts of {name} are out of date and its extractor is gone, so they go too.")
        return known

    def _run(self, job: CountJob, executor: str) -> Results:
        runner = self.context.executor(executor)
        log.info("Counting %s in %d files, on %s", ", ".join(job.request.extractors), len(job.entries), executor)
        lines = runner.count(job, self.context)  # which gives the job the request of one that it reattaches to
        results = self.tally(job.request, lines)
        surprises = {url for section in results.summary.extractors for url in section.surprises}
        # A job that outlives the command is paid for, so it is never started twice unasked.
        if surprises and len(job.entries) > SAMPLED_PAGES and not isinstance(runner, JobControl):
            again = self.count_job(job.request.extractors, surprises)
            if again.site.options != job.site.options:
                self.context.console.progress("Counting again, with what rare pages have shown")
                results = self.tally(again.request, runner.count(again, self.context))
        return results

    def tally(self, request: CountRequest, lines: Iterable[bytes]) -> Results:
        """Draft the counts and records from a job's output, beside the earlier counts that are still current."""
        self._narrow(request.narrowing)
        counts, records = self.out.draft("counts"), self.out.draft("records")
        sections: dict[str, Section] = {}
        # Pages that were stored before a secret was given may hold it.
        secrets = Secrets(self.site.secrets, self.site.headers, self.site.auth)
        lines = map(secrets.hide, lines) if secrets else lines
        request = replace(
            request, coverage=msgspec.json.decode(secrets.hide(msgspec.json.encode(request.coverage)), type=Coverage)
        )
        if request.extractors:
            extractors, _ = choose_extractors(replace(self.site, extract=request.extractors), self.context.catalog)
            for section in write_counts(lines, self.site, extractors, request.pages, counts, records):
                section.pages_version, section.settings_version = request.pages_version, request.settings_version
                sections[section.name] = section
        earlier = self._earlier
        changes = earlier.changes_in(records / COMMENTS) if COMMENT_FINDER in sections else earlier.changes
        carried = [name for name in earlier.sections if name not in sections and earlier.is_current(name, request)]
        sections |= {name: earlier.carry_over(name, counts, records) for name in carried}
        chosen = {extractor.name for extractor in self.extractors}
        order = sections if sections.keys() <= chosen else dict.fromkeys([*earlier.sections, *sections])
        self._summary(request, [sections[name] for name in order if name in sections], changes).save(counts)
        return self.results(counts)

    def _summary(self, request: CountRequest, sections: list[Section], changes: Changes | None) -> Summary:
        aliases = [name for one, others in self.site.aliases.items() for name in (one, *others)]
        gone = changes.gone_people if changes else []
        batches = len(self.archive.entries) - len(self.archive.pages)
        summary = Summary(
            **msgspec.structs.asdict(request.coverage),
            site=self.site.name,
            title=self.site.title or self.site.name,
            url=without_tokens(self.site.seeds[0]) if self.site.seeds else "",
            counted=Coverage.now(),
            stored=request.pages - batches,
            batches=batches,
            imported=sum(entry.imported for entry in self.archive.pages),
            narrowing=request.narrowing,
            changes=changes,
            other_names=sorted({*self._earlier.other_names, *aliases, *self.site.ignore, *gone}),
            audit=next((section.audit for section in sections if section.audit), Audit()),
            extractors=sections,
        )
        summary.reasons = [*summary.reasons, *(reason for section in sections for reason in section.failures)]
        for outcome in Outcome:
            setattr(summary, outcome.value, summary.total(outcome))
        return summary

    def current_results(self) -> Results:
        """Give the counts for a report: checked, and brought up to date where the pages are on this machine."""
        results = self.results(self.out.path / "counts")
        summary = results.summary
        for section in summary.extractors:
            results.check(section)
        if not summary.crawled:
            return results
        if not self.archive.entries:
            known = self.out.recall(_PAGES_VERSION)
            has_new_gaps = self.out.recall(_GAPS) == str(True) and not summary.is_partial
            if has_new_gaps or (known and any(section.pages_version != known for section in summary.extractors)):
                raise self._out_of_date()
            return results
        self._narrow(summary.narrowing)
        request = self._request([])
        if self._store.remote and not all(self._earlier.is_current(name, request) for name in self._earlier.sections):
            raise self._out_of_date()
        if outdated := self._outdated(request):
            return self._run(self.count_job(outdated), "local")
        return self.tally(request, ())  # the coverage may be newer

    def up_to_date(self) -> Results:
        """Give the counts and records as they were last narrowed, after a count if they are missing or out of date."""
        site, self.site = self.site, replace(self.site, since="", until="", author=[])
        try:
            if self.archive.entries and not self._earlier.sections:
                self.count("local")
            else:
                self.current_results()
            return self.publish()
        finally:
            self.site = site

    def _narrow(self, narrowing: Narrowing) -> None:
        """A later command goes on with a count as that was narrowed."""
        if not self.site.narrowing:
            self.site = replace(self.site, **msgspec.structs.asdict(narrowing))

    def _out_of_date(self) -> Failure:
        return Failure(
            f"The counts in {self.out.path} are out of date: the pages or settings have changed since. "
            "Run `crawl-and-count count SITE` first, with the same --out and --store as the crawl."
        )

    def results(self, folder: Path) -> Results:
        return Results(folder, Path(self.site.template) if self.site.template else None)

    def report(self, results: Results, pseudonyms: bool = False) -> None:
        results.keywords = keywords_of_people(self.site, self.context.catalog, results)
        if not pseudonyms:
            return render_reports(results, self.context, self.out.draft("report"))
        with pseudonymous(results, Pseudonyms(self.out.path), self.out.state) as hidden:
            return render_reports(hidden, self.context, self.out.draft("report"))

    def run(self, executor: str = "local", accept_losses: bool = False, pseudonyms: bool = False) -> Results:
        """Crawl, count and report. The folder must be locked."""
        if not (self.context.catalog.sources[self.site.source].gives_pages or self.archive.pages):
            self._check_has_pages(self.extractors)
        if self.site.seeds or self.site.spider or self.site.source != "crawler" or not self.archive.entries:
            self.crawl(accept_losses)
        if accept_losses:
            self.accept_losses()
        self.report(self.count(executor), pseudonyms)
        return self.publish()

    def publish(self) -> Results:
        self.out.publish()
        return self.results(self.out.path / "counts")

    def check_template(self) -> None:
        if self.site.template and not Path(self.site.template).is_file():
            raise SettingError("template", f"there is no file at {self.site.template}.")


def _of_pages(extractors: list[Extractor]) -> str:
    """Name those that can do nothing without pages."""
    return ", ".join(each.name for each in extractors if each.reads == "pages" and not each.takes_batches)
