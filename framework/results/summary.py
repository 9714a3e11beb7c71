"""The shapes of the files in `OUT/counts/`."""

from pathlib import Path

import msgspec
from msgspec import Struct, field

from ..extraction.extractor import GENERAL
from ..extraction.fields import Fields
from ..messages.wording import counted
from ..settings.narrowing import Narrowing
from ..storage.coverage import Coverage, Reason

SUMMARY = "summary.json"
VALUE_COLUMNS = ("sum", "mean", "min", "max")
_LARGE_SHARE = 0.05

Timeline = dict[str, int | float]  # by YYYY-MM, or by YYYY where only the year is known


class Row(Fields, omit_defaults=True, gc=False):
    """A row is the count of one key in one group."""

    key: str
    count: int | float
    group: str = ""
    url: str = ""
    first: str = ""
    last: str = ""
    spellings: list[str] = field(default_factory=list)  # commonest first, where there are several
    months: Timeline = field(default_factory=dict)
    valued: int = 0  # how many of its hits have a value. The rest are of those values
    sum: int | float | None = None
    mean: int | float | None = None
    min: int | float | None = None
    max: int | float | None = None

    @property
    def figures(self) -> tuple[int | float | None, ...]:
        """These are in the order of `VALUE_COLUMNS`."""
        return self.sum, self.mean, self.min, self.max


class Leader(Struct, omit_defaults=True):
    """A leader is a key with its count over all groups."""

    key: str
    count: int | float
    group: str = ""  # where it has only one


class PageNote(Struct):
    text: str
    pages: int = 0
    example: str = ""


class Disagreement(Struct):
    url: str
    stated: int
    found: int


class Audit(Struct):
    """The audit compares our counts with the figures that the site itself states."""

    threads: int = 0  # that state a figure
    agreeing: int = 0
    stated: int = 0  # comments, in all
    missing: int = 0
    cause: str = ""  # the likely one, of most that are missing
    examples: list[Disagreement] = field(default_factory=list)  # the largest first

    @property
    def verdict(self) -> str:
        verb = "agrees" if self.threads == 1 else "agree"
        return f"{self.agreeing:,} of {counted(self.threads, 'threads')} {verb} with the site's own figures."

    @property
    def shortfall(self) -> str:
        """A sentence on what is missing, if that is enough to change a ranking."""
        if self.missing <= max(1, _LARGE_SHARE * self.stated):
            return ""
        share = f"{self.missing:,} of the {self.stated:,} comments"
        return f"{share} that the site states are missing. Likely cause: {self.cause}."


class Changes(Struct):
    """The changes compare the comments with those of the run before."""

    since: str  # when that was
    new_comments: int = 0
    gone_comments: int = 0
    new_people: int = 0
    gone_people: list[str] = field(default_factory=list)
    newcomers: list[Leader] = field(default_factory=list)  # these lists hold the largest few
    threads: list[Leader] = field(default_factory=list)  # by title, with the URL as the group
    losers: list[Leader] = field(default_factory=list)  # whose comments are gone
    was_unfinished: bool = False  # true if that run had not reached every page, so that what is added may be old

    @property
    def sentences(self) -> list[str]:
        def listed(leaders: list[Leader]) -> str:
            return ", ".join(f"{leader.key[:80]} ({leader.count:,})" for leader in leaders[:3])

        last = f"the last run, on {self.since[:10]}"
        if not (self.new_comments or self.gone_comments):
            return [f"The stored comments are the same as at {last}: none is new, and none is gone."]
        if self.was_unfinished:
            sentences = [f"This adds {counted(self.new_comments, 'comments')} to {last}, which was unfinished."]
        else:
            people = f"{self.new_people:,} new {'person' if self.new_people == 1 else 'people'}"
            sentences = [f"Since {last}: {counted(self.new_comments, 'new comments')}, and {people}."]
            sentences += [f"New here: {listed(self.newcomers)}."] * bool(self.newcomers)
            sentences += [f"Busiest since then: {listed(self.threads)}."] * bool(self.threads)
        gone = f"Gone: {counted(self.gone_comments, 'comments')}, most by {listed(self.losers)}."
        return sentences + [gone] * bool(self.gone_comments)


class Section(Struct, kw_only=True):
    """A section is what is known of one extractor's counts as a whole."""

    name: str
    description: str = ""
    unit: str = "hits"
    keys: str = "names"  # these three are the extractor's
    headings: tuple[str, str] = ("Tag", "Group")
    keys_repeat: bool = False
    has_values: bool = False
    total: int | float = 0
    rows: int = 0
    duplicates: int = 0
    undated: int = 0  # left out of a count that is narrowed by date
    surprises: list[str] = field(default_factory=list)  # the URLs of pages that the survey should have seen
    records: int = 0  # the comments that it wrote to `records/`
    audit: Audit | None = None
    rules: dict[str, int] = field(default_factory=dict)
    notes: list[PageNote] = field(default_factory=list)
    failures: list[Reason] = field(default_factory=list)
    pages_version: str = ""  # these two digests tell whether the counts are still current
    settings_version: str = ""
    leaders: list[Leader] = field(default_factory=list)  # the largest first
    groups: dict[str, int | float] = field(default_factory=dict)  # the largest, with their totals
    timeline: Timeline = field(default_factory=dict)
    group_timelines: dict[str, Timeline] = field(default_factory=dict)  # of the largest groups

    @property
    def doubt(self) -> str:
        """A sentence on comments that were found in unknown markup, unless the site's figures bear them out."""
        audit, guessed = self.audit, self.rules.get(GENERAL, 0)
        if audit is None or audit.shortfall or guessed <= _LARGE_SHARE * self.total:
            return ""
        mostly_agree = audit.agreeing * 2 > audit.threads
        if mostly_agree and audit.stated * 2 >= self.total:
            return ""
        lack = f"cover only {counted(audit.stated, 'comments')}" if mostly_agree else "do not confirm the count"
        return (
            f"No rule knows the markup of {counted(guessed, 'comments')}, and the site's own figures {lack}. "
            "Compare a thread with what `crawl-and-count try SITE URL` finds on it."
        )

    @property
    def advice(self) -> str:
        """What to try when nothing was found."""
        return (
            f"{self.name} found nothing on these pages. Check the coverage for pages that were missed. "
            "`crawl-and-count try SITE URL` shows what it finds on a page that should match, and "
            "a site file, which `crawl-and-count new NAME URL` starts, can give selectors that fit the site."
        )


class Summary(Coverage, kw_only=True):
    """The summary is the coverage of the pages that were counted, and a section for each extractor."""

    site: str
    title: str = ""
    url: str = ""
    counted: str = ""
    crawled: bool = True  # false for the output of `stream`, which has no pages
    pseudonymous: bool = False  # true only in what a report with --pseudonyms is given
    stored: int = 0
    imported: int = 0  # of the stored pages
    batches: int = 0  # of comments from an API or an export
    failed: int = 0
    forbidden: int = 0
    dead: int = 0
    skipped: int = 0
    narrowing: Narrowing = field(default_factory=Narrowing)
    merge_case: bool = True  # as the site has it, since the narrowing's names are compared by it
    stand_ins: list[str] = field(default_factory=list)  # of the secrets that were hidden in the counts
    changes: Changes | None = None  # None on a first run
    other_names: list[str] = field(default_factory=list)  # aliases, ignored names and people who are gone
    audit: Audit = field(default_factory=Audit)
    extractors: list[Section] = field(default_factory=list)

    @property
    def narrowed(self) -> str:
        """A sentence on how the counts were narrowed, if they were."""
        sections = [section for section in self.extractors if section.undated] or self.extractors[:1]
        undated = " and ".join(dict.fromkeys(counted(section.undated, section.unit) for section in sections))
        return self.narrowing.sentence(undated) if self.narrowing else ""

    def save(self, folder: Path) -> None:
        (folder / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")
