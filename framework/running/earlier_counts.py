"""The counts that earlier runs left in the output folder. They stay, and are never passed off as current."""

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from ..counting.count_job import CountRequest
from ..extraction.extractor import COMMENT_FINDER
from ..messages.errors import Failure
from ..results.results import COMMENTS, Results
from ..results.summary import Changes, Section
from ..settings.key_rules import KeyRules
from ..settings.narrowing import Narrowing
from .changes import changes_between
from .output import OutputFolder

REFRESHED = "pages.refreshed"  # holds something if a source has run since the last results
_SPELLINGS = "spellings.json"


class EarlierCounts:
    def __init__(self, out: OutputFolder) -> None:
        self._out, folder = out, out.path / "counts"
        self._problems: dict[str, Failure | None] = {}
        self.narrowing = Narrowing()
        self.changes: Changes | None = None
        self.other_names: list[str] = []
        try:
            self._results = Results(folder)
            summary = self._results.summary
            self.changes, self.other_names, self.narrowing = summary.changes, summary.other_names, summary.narrowing
            sections = summary.extractors if summary.crawled else []
        except Failure:
            sections = []
        # A user drops an extractor's counts by deleting its file.
        self.sections = {each.name: each for each in sections if (folder / f"{each.name}.jsonl").exists()}

    def _problem_of(self, name: str) -> Failure | None:
        if name not in self._problems:
            self._problems[name] = None
            try:
                self._results.check(self._results.section(name))
            except Failure as failure:
                self._problems[name] = failure
        return self._problems[name]

    def check_all(self) -> None:
        names = self.sections or [each.name for each in self._results.summary.extractors]
        for problem in filter(None, map(self._problem_of, names)):
            raise problem

    def is_current(self, name: str, request: CountRequest) -> bool:
        if (section := self.sections.get(name)) is None or _versions_of(section) != _versions_of(request):
            return False
        # A new secret outdates the counts. One that is no longer given does not, or a report would bring it back.
        return set(request.stand_ins) <= set(self._results.summary.stand_ins) and not self._problem_of(name)

    def spellings(self) -> dict[str, list[str]] | None:
        """Give the names that had several spellings, which the records no longer show, or None if they are lost."""
        with suppress(msgspec.DecodeError):
            versions, spellings = msgspec.json.decode(
                self._out.recall(_SPELLINGS) or "", type=tuple[str, dict[str, list[str]]]
            )
            return spellings if versions == _versions_of(self.sections[COMMENT_FINDER]) else None
        return None

    def keep_spellings(self, request: CountRequest, spellings: dict[str, list[str]]) -> None:
        self._out.remember(_SPELLINGS, msgspec.json.encode((_versions_of(request), spellings)).decode())

    def changes_in(self, records: Path, request: CountRequest, names: KeyRules) -> Changes | None:
        """Say how the site's comments have changed since those here, if there are any that can be trusted."""
        if (
            COMMENT_FINDER not in self.sections
            or not self._results.records.exists()
            or self._problem_of(COMMENT_FINDER)
        ):
            return None
        summary = self._results.summary
        if self.sections[COMMENT_FINDER].pages_version == request.pages_version:
            if self._out.recall(REFRESHED):
                return Changes(summary.counted)
            # The last account stands, unless other settings have changed the comments that it speaks of.
            return self.changes if self.changes and filecmp.cmp(self._results.records, records, shallow=False) else None
        try:
            changes = changes_between(self._results.records, records, summary.counted, names)
        except Failure:
            return None
        changes.was_unfinished = not summary.complete
        return changes

    def carry_over(self, name: str, counts: Path, records: Path) -> Section:
        """Put an extractor's files among the new ones."""
        _link(self._results.folder / f"{name}.jsonl", counts / f"{name}.jsonl")
        return self.carry_over_records(records) if name == COMMENT_FINDER else self.sections[name]

    def carry_over_records(self, records: Path) -> Section:
        _link(self._results.records, records / COMMENTS)
        return self.sections[COMMENT_FINDER]


def _versions_of(counted: Section | CountRequest) -> str:
    return f"{counted.pages_version} {counted.settings_version}"


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # some file systems have no hard links
        shutil.copyfile(source, target)
