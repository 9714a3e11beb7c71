"""A copy of the results with no name and no link in it. Every report is made from that, so none can leak one."""

import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import msgspec
from msgspec.structs import replace

from ..counting.table import Table
from ..counting.values import Values
from ..extraction.extractor import COMMENT_FINDER
from ..results.results import COMMENTS, Results
from ..results.summary import Changes, Leader, Row, Section, Summary
from ..storage.coverage import Reason
from .pseudonyms import Pseudonyms

_ADDRESS = re.compile(r"(?i)\S*(?:://|www\.|@|#[\w-]*\d)\S*")
_LETTERS = re.compile(r"[^\W\d_]+")
_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_PLAIN_LETTERS = str.maketrans("øłđðıħ", "olddih")
_CAPITAL_WITHIN = re.compile(r"(?<=[a-z])(?=[A-Z])")
_GAP = "…"


def lacks_names(results: Results) -> bool:
    """Whether its words and links may name commenters of whom it has no record."""
    return results.summary.crawled and not results.records.exists()


@contextmanager
def pseudonymous(results: Results, labels: Pseudonyms, scratch: Path, names: Iterable[str] = ()) -> Iterator[Results]:
    """Hide the names that the results hold, and these."""
    summary = results.summary
    disguise = _Disguise(labels, [*names, *_names_in(results), *summary.other_names, *summary.narrowing.author])
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        counts, records = Path(folder, "counts"), Path(folder, "records")
        counts.mkdir()
        if results.records.exists():
            records.mkdir()
            with (records / COMMENTS).open("wb") as file:
                file.writelines(msgspec.json.encode(labels.comment(each)) + b"\n" for each in results.all_comments())
        sections = [disguise.section(each, results.rows(each.name), counts) for each in summary.extractors]
        disguise.summary(summary, sections).save(counts)
        hidden = Results(counts, results.template)
        for name, words in results.keywords.items():
            hidden.keywords[labels.person(name)] = [word for word in words if disguise.text(word) == word]
        yield hidden


def _names_in(results: Results) -> set[str]:
    names = {comment.author for comment in results.all_comments()} if results.records.exists() else set()
    for section in (section for section in results.summary.extractors if section.keys == "names"):
        names.update(name for row in results.rows(section.name) for name in (row.key, row.group, *row.spellings))
    return names


def _folded(text: str) -> str:
    """People write a name without its accents too."""
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
    return "".join(each for each in letters if not unicodedata.combining(each))


class _Disguise:
    def __init__(self, labels: Pseudonyms, names: Iterable[str]) -> None:
        self._labels = labels
        self._parts: set[str] = set()
        self._unspaced: set[str] = set()
        for name in names:
            words = _WORD.findall(folded := _folded(name))
            self._parts.update(words, _LETTERS.findall(folded), ["".join(words)], map("".join, pairwise(words)))
            # Where nothing parts the words, any two characters in a row may be part of a name.
            for run in _UNSPACED.findall(name):
                self._unspaced.update(run[place : place + 2] for place in range(max(len(run) - 1, 1)))
        self._parts = {part for part in self._parts if len(part) > 1}

    def _is_name(self, word: str) -> bool:
        folded = _folded(word)
        forms = (folded, folded.removesuffix("s"), *_LETTERS.findall(_folded(_CAPITAL_WITHIN.sub(" ", word))))
        pieces = (word[place : place + size] for size in (1, 2) for place in range(len(word)))
        return not self._parts.isdisjoint(forms) or (not word.isascii() and not self._unspaced.isdisjoint(pieces))

    def text(self, text: str) -> str:
        return _WORD.sub(lambda word: _GAP if self._is_name(word[0]) else word[0], _ADDRESS.sub(_GAP, text))

    def section(self, old: Section, rows: Iterable[Row], folder: Path) -> Section:
        new = replace(old, total=0, rows=0, timeline={}, surprises=[])
        new.audit = old.audit and replace(old.audit, examples=[])
        is_finder = old.name == COMMENT_FINDER  # whose notes and rules are about platforms
        disguised = partial(_ADDRESS.sub, _GAP) if is_finder else self.text
        new.notes = [replace(note, text=disguised(note.text), example="") for note in old.notes]
        new.rules = old.rules if is_finder else {}
        new.failures = self._reasons(old.failures)
        table = Table(new, folder)
        for row in rows:
            key, group = self._key_and_group(old, row)
            for month, count in (*row.months.items(), ("", row.count - sum(row.months.values()))) if key else ():
                table.add(group, key, month, count)
                table.row(group, key).widen(first=row.first, last=row.last)
            if key and row.valued:
                table.row(group, key).add_values(Values.of(row))
        table.write(folder)
        return new

    def _key_and_group(self, section: Section, row: Row) -> tuple[str, str]:
        """The key is empty for a row to leave out."""
        is_link = row.group.startswith(("http://", "https://", "file:"))
        if section.keys == "names" and not is_link:
            return self._labels.person(row.key), self._labels.person(row.group)
        if section.keys_repeat:  # a title leads a search engine straight to its thread
            return self._labels.thread(row.group), ""
        group = "" if is_link else row.group if len(row.group) <= 3 else self.text(row.group)  # such as a language
        if section.keys == "names":
            return self._labels.person(row.key), group
        return row.key if self.text(row.key) == row.key else "", group

    def _reasons(self, reasons: list[Reason]) -> list[Reason]:
        """An extractor's error may quote a page."""
        return [
            replace(each, reason=_ADDRESS.sub(_GAP, each.reason.partition(" failed: ")[0]), examples=[])
            for each in reasons
        ]

    def _changes(self, changes: Changes) -> Changes:
        def people(leaders: list[Leader]) -> list[Leader]:
            return [Leader(self._labels.person(each.key), each.count) for each in leaders]

        threads = [Leader(self._labels.thread(each.group), each.count) for each in changes.threads]
        return replace(
            changes, newcomers=people(changes.newcomers), losers=people(changes.losers), threads=threads, gone_people=[]
        )

    def summary(self, old: Summary, sections: list[Section]) -> Summary:
        return replace(
            old,
            site=self.text(old.site),
            title=self.text(old.title),
            url="",
            ended=_ADDRESS.sub(_GAP, old.ended),
            reasons=self._reasons(old.reasons),
            narrowing=replace(old.narrowing, author=list(map(self._labels.person, old.narrowing.author))),
            changes=old.changes and self._changes(old.changes),
            audit=replace(old.audit, examples=[]),
            extractors=sections,
            other_names=[],
            pseudonymous=True,
        )
