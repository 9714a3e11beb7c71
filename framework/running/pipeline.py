"""The stages of the main job. Each knows the one before it only by its files."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import asdict, replace

from ..counting.count_job import comments_on
from ..extraction.extractor import COMMENT_FINDER
from ..messages.errors import Failure, SettingError, UsageError
from ..messages.wording import counted
from ..registry.choice import choose_extractors
from ..registry.components import Workspace
from ..registry.executors import Context
from ..registry.options import options_of
from ..results.results import Results
from ..results.summary import Summary
from ..settings.narrowing import Narrowing
from ..settings.site import Site
from ..storage.accounts import IMPORT
from ..storage.archive import Archive
from ..storage.coverage import Outcome
from .count_stage import CountStage
from .earlier_counts import REFRESHED, EarlierCounts
from .keywords import keywords_of_people
from .output import OutputFolder
from .pseudonymous import lacks_names, pseudonymous
from .pseudonyms import Pseudonyms
from .reports import render_reports

# These let `report` see that a store has changed, when it is not told of that store.
_PAGES_VERSION = "pages.version"
_GAPS = "pages.partial"
_STORE = "pages.store"


class Pipeline:
    def __init__(
        self, site: Site, reference: str, context: Context, out: Path | None, store: str | None = None
    ) -> None:
        self.site = site
        self.context = context
        self.out = OutputFolder(out or Path("crawls", site.name))
        self.extractors, self.finder = choose_extractors(site, context.catalog)
        self._reference, self._named_store = reference, store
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
        self._check_store_is_meant()
        self.out.remember(_PAGES_VERSION, "changing")
        self.out.remember(REFRESHED, "yes")
        try:
            with self.archive.writing():
                collect(workspace)
                self._drop_held()
        finally:
            self._remember_store()

    def _check_store_is_meant(self) -> None:
        """A forgotten --store would fetch the site anew, and replace the results."""
        if (last := self.out.recall(_STORE)) and not self._named_store and not self.archive.entries:
            raise UsageError(
                f"The pages of {self.out.path} are in {last}. Add --store {last}, "
                f"or --store {self.out.path} to start a store in that folder."
            )

    def _remember_store(self) -> None:
        if self.archive.entries:
            self.out.remember(_STORE, self._named_store or "")
        self.out.remember(_PAGES_VERSION, self.archive.version)
        self.out.remember(_GAPS, str(self.archive.whole_coverage().is_partial))

    def _drop_held(self) -> None:
        if self.archive.accepts_losses and (dropped := self.archive.drop_held()):
            self.context.console.say(f"Moved {counted(dropped, 'pages')} out of the counts, and into history/.")

    @property
    def failed_imports(self) -> int:
        return account.total(Outcome.FAILED) if (account := self.archive.accounts.get(IMPORT)) else 0

    def accept_losses(self) -> None:
        """Give up held, damaged and lost pages, and failed imports, without touching the site."""
        archive = self.archive
        archive.accepts_losses = True
        for entry in [entry for entry in archive.entries.values() if not archive.is_intact(entry)]:
            archive.hold(entry, "is damaged")
        if unread := self.failed_imports:
            archive.accounts[IMPORT].forget_failures()
            self.context.console.say(f"Gave up {counted(unread, 'files')} that could not be imported.")
        if unread or any(entry.held for entry in archive.entries.values()):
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

    def counting(self, site: Site | None = None) -> CountStage:
        return CountStage(site or self.site, self._reference, self.context, self.out, self.archive, self._earlier)

    @cached_property
    def _earlier(self) -> EarlierCounts:
        return EarlierCounts(self.out)

    def current_results(self, as_the_site_says: bool = True) -> Results:
        """Give the counts checked, and brought up to date if the pages are at hand.

        They stay narrowed as they were, unless the site file says otherwise.
        """
        results = self.results(self.out.path / "counts")
        summary = results.summary
        self._earlier.check_all()
        if not summary.crawled:
            return results
        if self.archive.entries:
            narrowing = self.site.narrowing if as_the_site_says and self.site.narrowing else summary.narrowing
            if refreshed := self.counting(replace(self.site, **asdict(narrowing))).refresh():
                return refreshed
        elif not self._has_store_changed(summary):
            return results
        raise Failure(
            f"The counts in {self.out.path} are out of date: the pages or settings have changed since. "
            "Run `crawl-and-count count SITE` first, with the same --out and --store as the crawl."
        )

    def _has_store_changed(self, summary: Summary) -> bool:
        known = self.out.recall(_PAGES_VERSION)
        has_new_gaps = self.out.recall(_GAPS) == str(True) and not summary.is_partial
        return has_new_gaps or any(known and section.pages_version != known for section in summary.extractors)

    def up_to_date(self) -> Results:
        """Give the counts and records, after a count if they are missing or out of date."""
        if self.archive.entries and not self._earlier.sections:
            self.counting(replace(self.site, **asdict(Narrowing()))).count("local")
        else:
            self.current_results(as_the_site_says=False)
        return self.publish()

    def results(self, folder: Path) -> Results:
        return Results(folder, Path(self.site.template) if self.site.template else None)

    def report(self, results: Results, pseudonyms: bool = False) -> None:
        results.keywords = keywords_of_people(self.site, self.context.catalog, results)
        if not pseudonyms:
            return render_reports(results, self.context, self.out.draft("report"))
        with self.pseudonymous(results) as hidden:
            return render_reports(hidden, self.context, self.out.draft("report"))

    def pseudonymous(self, results: Results) -> AbstractContextManager[Results]:
        commenters = self._commenters() if lacks_names(results) else set()
        return pseudonymous(results, Pseudonyms(self.out.path), self.out.state, commenters)

    def _commenters(self) -> set[str]:
        """Count the comments aside, since they were not asked for."""
        if not self.archive.entries:
            raise Failure(
                "--pseudonyms needs the pages, to find the names that it must hide. Give the crawl's --store."
            )
        site = replace(self.site, extract=[COMMENT_FINDER])
        with OutputFolder(self.out.state / "names").locked() as out:
            stage = CountStage(site, self._reference, self.context, out, self.archive, EarlierCounts(out))
            return {comment.author for comment in stage.count("local").all_comments()}

    def run(self, executor: str = "local", accept_losses: bool = False, pseudonyms: bool = False) -> Results:
        """Crawl, count and report. The folder must be locked."""
        if not (self.context.catalog.sources[self.site.source].gives_pages or self.archive.pages):
            self.counting().check_has_pages()
        if self.site.seeds or self.site.spider or self.site.source != "crawler" or not self.archive.entries:
            self.crawl(accept_losses)
        if accept_losses:
            self.accept_losses()
        self.report(self.counting().count(executor), pseudonyms)
        return self.publish()

    def publish(self) -> Results:
        self.out.publish()
        self.out.remember(REFRESHED, "")
        return self.results(self.out.path / "counts")

    def check_template(self) -> None:
        if self.site.template and not Path(self.site.template).is_file():
            raise SettingError("template", f"there is no file at {self.site.template}.")
