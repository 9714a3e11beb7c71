"""The stage that turns the stored pages into a draft of the counts and the records."""

import logging
from collections.abc import Collection, Iterable
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from ..counting.count_job import CountJob, CountRequest
from ..counting.recount import DamagedRecords, needs_only_records, recount
from ..counting.sampling import SAMPLED_PAGES
from ..counting.shortcut import Shortcut
from ..counting.tally import Tallies
from ..extraction.extractor import COMMENT_FINDER, Extractor
from ..messages.errors import Failure
from ..messages.wording import counted
from ..registry.choice import choose_extractors, is_known, surveyed
from ..registry.executors import Context, JobControl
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
from ..streaming.workers import core_count
from ..web.page import Page
from .earlier_counts import EarlierCounts
from .output import OutputFolder

log = logging.getLogger(__name__)


class CountStage:
    def __init__(
        self, site: Site, reference: str, context: Context, out: OutputFolder, archive: Archive, earlier: EarlierCounts
    ) -> None:
        self._site, self._reference, self._context = site, reference, context
        self._out, self._archive, self._earlier = out, archive, earlier
        # Pages that were stored before a secret was given may hold it.
        self._secrets = Secrets(site.secrets, site.headers, site.auth)

    def _extractors(self, names: list[str] | None = None, site: Site | None = None) -> list[Extractor]:
        site = site or self._site
        return choose_extractors(replace(site, extract=names) if names else site, self._context.catalog)[0]

    def count(self, executor: str) -> Results:
        """Count the chosen extractors, and again those of earlier runs that are out of date."""
        names = [extractor.name for extractor in self._extractors()]
        request = self._request([*names, *(self._outdated(names) if self._archive.entries else ())])
        if executor == "local" and (results := self._recounted(request)):
            return results
        return self._run(self.job(request.extractors), executor)

    def refresh(self) -> Results | None:
        """Bring the earlier counts up to date. This gives None if that would mean reading a remote store."""
        request = self._request([])
        if self._archive.store.remote and not all(
            self._earlier.is_current(name, request) for name in self._earlier.sections
        ):
            return None
        if outdated := self._outdated([]):
            return self._run(self.job(outdated), "local")
        return self.tally(request, ())  # the coverage may be newer

    def job(self, names: list[str] | None = None, to_survey: Collection[str] = ()) -> CountJob:
        """Give the job for these extractors, or for the chosen ones."""
        archive, catalog = self._archive, self._context.catalog
        if not (entries := list(archive.entries.values())):
            raise Failure(
                f"{archive.store.location} holds no pages. Run `crawl-and-count crawl SITE` or "
                "`crawl-and-count import SITE PATH` first, with the same --out and --store."
            )
        self.check_has_pages(names)
        platforms = {entry.batch for entry in entries}
        has_widget = any(platform.is_widget and platform.name in platforms for platform, _ in catalog.platforms)
        site = replace(self._site, extract=names or self._site.extract)
        site = self.surveyed(site.matching_by_text(has_widget and len(platforms) > 1), to_survey)
        extractors, finder = choose_extractors(site, catalog)
        request = self._request([extractor.name for extractor in extractors])
        return CountJob(site, extractors, finder, archive.store, entries, request, archive.cache)

    def check_has_pages(self, names: list[str] | None = None) -> None:
        archive, of_pages = self._archive, _of_pages(self._extractors(names))
        if of_pages and not archive.pages:
            raise Failure(
                f"{of_pages} reads pages, and {archive.store.location} has none: an API or an export gives only "
                "comments. Crawl into it with --source crawler, or count what reads comments, such as comment-words."
            )
        if of_pages and (pages := len(archive.pages)) < len(archive.entries):
            self._context.console.say(
                f"{of_pages} reads the {counted(pages, 'stored pages')}, and not the comments from an API or an export."
            )

    def surveyed(self, site: Site, also: Collection[str] = ()) -> Site:
        """Give the site with what is learnt from its stored pages."""
        archive = self._archive
        entries = archive.pages or list(archive.entries.values())

        def read(places: list[int]) -> Iterable[Page]:
            return read_pages(archive.store, [entries[place] for place in places], archive.cache)

        self._context.console.progress("Surveying the site")
        learnt = surveyed(site, self._context.catalog, read, [entry.url for entry in entries], also)
        log.info("The survey has learnt: %.3000s", learnt.options)
        return learnt

    def _request(self, names: list[str]) -> CountRequest:
        archive, catalog = self._archive, self._context.catalog
        shown = [name for name in (*names, *self._earlier.sections) if is_known(name, self._site, catalog)]
        return CountRequest(
            self._reference,
            str(self._out.path.resolve()),
            archive.store.location,
            names,
            len(archive.entries),
            archive.whole_coverage(reads_pages=bool(_of_pages(self._extractors(shown)))),
            self._pages_version,
            self._version_of_settings(self.narrowing),
            self.narrowing,
            self._secrets.stand_ins,
        )

    @cached_property
    def _pages_version(self) -> str:
        return self._archive.version

    @cached_property
    def narrowing(self) -> Narrowing:
        """With each name as it is counted."""
        names = KeyRules(self._site)
        return replace(self._site.narrowing, author=[names.tidy(name) or name for name in self._site.author])

    def _version_of_settings(self, narrowing: Narrowing) -> str:
        """Give a digest of all but the pages that the counts depend on."""
        code = [Path(file).read_bytes() for file in self._context.catalog.own_files()]
        settings = replace(self._site.for_counting(), **asdict(narrowing))
        return Entry.digest_of(msgspec.json.encode([_release(), settings, code]))

    def _outdated(self, counted_anyway: list[str]) -> list[str]:
        request, say = self._request(counted_anyway), self._context.console.say
        others = [name for name in self._earlier.sections if name not in counted_anyway]
        outdated = [name for name in others if not self._earlier.is_current(name, request)]
        known = [name for name in outdated if is_known(name, self._site, self._context.catalog)]
        if known:
            say(f"Counting {', '.join(known)} again, since the pages or settings have changed.")
        for name in (name for name in outdated if name not in known):
            say(f"The counts of {name} are out of date and its extractor is gone, so they go too.")
        return known

    def _run(self, job: CountJob, executor: str) -> Results:
        runner = self._context.executor(executor)

        def run(job: CountJob) -> Results:
            log.info("Counting %s in %d files, on %s", ", ".join(job.request.extractors), len(job.entries), executor)
            shortcut = self._new_shortcut()
            job.shortcut = None if self._secrets else shortcut
            lines = runner.count(job, self._context)  # which gives the job the request of one that it reattaches to
            return self.tally(job.request, lines, shortcut, job.site)

        results = run(job)
        if isinstance(runner, JobControl):  # its jobs are paid for, so none is started twice unasked
            self._tell_of_rare_pages(results, job)
        elif again := self._with_rare_pages(results, job):
            self._context.console.progress("Counting again, with what rare pages have shown")
            return run(again)
        return results

    def collected(self, request: CountRequest, lines: Iterable[bytes]) -> Results:
        """Draft the results of a job that an earlier command started."""
        results = self.tally(request, lines)
        if _surprises_in(results) and self._archive.entries:
            self._tell_of_rare_pages(results, self.job(request.extractors))
        return results

    def _with_rare_pages(self, results: Results, job: CountJob) -> CountJob | None:
        """Give the job as a survey that sees the surprising pages too would have it, if that is any different."""
        if not (surprises := _surprises_in(results)) or len(job.entries) <= SAMPLED_PAGES:
            return None
        again = self.job(job.request.extractors, surprises)
        return again if again.site != job.site else None

    def _tell_of_rare_pages(self, results: Results, job: CountJob) -> None:
        if self._with_rare_pages(results, job):
            self._context.console.say(
                f"Rare pages, such as {min(_surprises_in(results))}, have markup, dates or copies that the survey "
                "had not seen. So the count may lack short threads or dates, or have copies. "
                "A count with --executor local takes a second look."
            )

    def _new_shortcut(self) -> Shortcut:
        return Shortcut(self._out.scratch(), core_count())

    def _recounted(self, request: CountRequest) -> Results | None:
        """Count from the last run's records, if only the narrowing has changed since, and no page is needed."""
        earlier, extractors = self._earlier, self._extractors(request.extractors)
        if earlier.narrowing == request.narrowing or not needs_only_records(extractors):
            return None
        as_it_was = replace(request, settings_version=self._version_of_settings(earlier.narrowing))
        if not earlier.is_current(COMMENT_FINDER, as_it_was):
            return None
        if (spellings := earlier.spellings()) is None:
            return None
        site = self._surveyed_for(request, [each for each in extractors if each.name != COMMENT_FINDER])
        log.info("Only the narrowing has changed, so the records are counted again")
        counts, records = self._out.draft("counts"), self._out.draft("records")
        finder = earlier.carry_over_records(records)
        extractors = self._extractors(site=site)
        try:
            sections = recount(site, extractors, finder, spellings, self._new_shortcut(), counts, records)
        except DamagedRecords:
            return None
        earlier.keep_spellings(request, spellings)
        changes = earlier.changes_in(records / COMMENTS, request, KeyRules(self._site))
        return self._finish(request, sections, counts, records, changes)

    def _surveyed_for(self, request: CountRequest, extractors: list[Extractor]) -> Site:
        """Give the site as the request had it, surveyed only if one of these extractors needs that."""
        site = replace(self._site, extract=request.extractors, **asdict(request.narrowing))
        return self.surveyed(site) if any(each.survey for each in extractors) else site

    def tally(
        self, request: CountRequest, lines: Iterable[bytes], shortcut: Shortcut | None = None, site: Site | None = None
    ) -> Results:
        """Draft the counts and records from a job's output, beside the earlier counts that are still current."""
        counts, records = self._out.draft("counts"), self._out.draft("records")
        sections, changes = list[Section](), self._earlier.changes
        if request.extractors:
            if site is None:
                of_threads = [each for each in self._extractors(request.extractors) if each.reads == "threads"]
                site = self._surveyed_for(request, of_threads)
            tallies = Tallies(site, self._extractors(request.extractors, site), shortcut or self._new_shortcut())
            tallies.take_both_passes(map(self._secrets.hide, lines) if self._secrets else lines)
            sections = tallies.write(request.pages, counts, records)
            if finder := tallies.by_name.get(COMMENT_FINDER):
                self._earlier.keep_spellings(request, finder.table.spellings)
                changes = self._earlier.changes_in(records / COMMENTS, request, KeyRules(self._site))
        return self._finish(request, sections, counts, records, changes)

    def _finish(
        self, request: CountRequest, fresh: list[Section], counts: Path, records: Path, changes: Changes | None
    ) -> Results:
        earlier, sections = self._earlier, {section.name: section for section in fresh}
        for section in fresh:
            section.pages_version, section.settings_version = request.pages_version, request.settings_version
        carried = [name for name in earlier.sections if name not in sections and earlier.is_current(name, request)]
        sections |= {name: earlier.carry_over(name, counts, records) for name in carried}
        chosen = {extractor.name for extractor in self._extractors()}
        order = sections if sections.keys() <= chosen else dict.fromkeys([*earlier.sections, *sections])
        self._summary(request, [sections[name] for name in order if name in sections], changes).save(counts)
        return Results(counts, Path(self._site.template) if self._site.template else None)

    def _summary(self, request: CountRequest, sections: list[Section], changes: Changes | None) -> Summary:
        site, pages = self._site, self._archive.pages
        coverage = msgspec.json.decode(self._secrets.hide(msgspec.json.encode(request.coverage)), type=Coverage)
        aliases = [name for one, others in site.aliases.items() for name in (one, *others)]
        batches = len(self._archive.entries) - len(pages)
        summary = Summary(
            **asdict(coverage),
            site=site.name,
            title=site.title or site.name,
            url=without_tokens(site.seeds[0]) if site.seeds else "",
            counted=Coverage.now(),
            stored=request.pages - batches,
            batches=batches,
            imported=sum(entry.imported for entry in pages),
            narrowing=request.narrowing,
            merge_case=site.merge_case,
            stand_ins=self._secrets.stand_ins,
            changes=changes,
            other_names=sorted(
                {*self._earlier.other_names, *aliases, *site.ignore, *(changes.gone_people if changes else ())}
            ),
            audit=next((section.audit for section in sections if section.audit), Audit()),
            extractors=sections,
        )
        summary.reasons = [*summary.reasons, *(reason for section in sections for reason in section.failures)]
        for outcome in Outcome:
            setattr(summary, outcome.value, summary.total(outcome))
        return summary


@cache
def _release() -> str:
    return version("crawl-and-count")


def _surprises_in(results: Results) -> set[str]:
    return {url for section in results.summary.extractors for url in section.surprises}


def _of_pages(extractors: list[Extractor]) -> str:
    """Name those that can do nothing without pages."""
    return ", ".join(each.name for each in extractors if each.reads == "pages" and not each.takes_batches)
