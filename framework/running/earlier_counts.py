"""The counts that earlier runs left in the output folder. They stay, and are never passed off as current."""

import os
import shutil
from pathlib import Path

from ..counting.count_job import CountRequest
from ..extraction.extractor import COMMENT_FINDER
from ..messages.errors import Failure
from ..results.results import COMMENTS, Results
from ..results.summary import Changes, Section
from .changes import changes_between


class EarlierCounts:
    def __init__(self, folder: Path) -> None:
        self.changes: Changes | None = None
        self.other_names: list[str] = []
        try:
            self._results = Results(folder)
            summary = self._results.summary
            self.changes, self.other_names = summary.changes, summary.other_names
            sections = summary.extractors if summary.crawled else []
        except Failure:
            sections = []
        # A user drops an extractor's counts by deleting its file.
        self.sections = {each.name: each for each in sections if (folder / f"{each.name}.jsonl").exists()}

    def is_current(self, name: str, request: CountRequest) -> bool:
        section = self.sections[name]
        if (section.pages_version, section.settings_version) != (request.pages_version, request.settings_version):
            return False
        try:
            self._results.check(section)
        except Failure:
            return False
        return True

    def changes_in(self, records: Path) -> Changes | None:
        """Compare new comments with those here, if there are any that can be trusted."""
        if not (section := self.sections.get(COMMENT_FINDER)) or not self._results.records.exists():
            return None
        try:
            self._results.check(section)
            return changes_between(self._results.records, records, self._results.summary.counted)
        except Failure:
            return None

    def carry_over(self, name: str, counts: Path, records: Path) -> Section:
        """Put an extractor's files among the new ones."""
        _link(self._results.folder / f"{name}.jsonl", counts / f"{name}.jsonl")
        if name == COMMENT_FINDER:
            _link(self._results.records, records / COMMENTS)
        return self.sections[name]


def _link(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:  # some file systems have no hard links
        shutil.copyfile(source, target)
