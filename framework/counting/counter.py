"""The one definition of a count: what a hit adds to its row. Both mappers use it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter

from msgspec import Struct, field

from ..extraction.extractor import Extractor, Hit, Note, Passage
from ..settings.key_rules import KeyRules
from ..settings.site import Site
from .lines import Kind, line, month_lines
from .records import link_to
from .sieve import Sieve
from .values import Values, billionths

_MOST_HELD = 100_000


class _Row(Struct, gc=False):
    link: str
    first: str = ""
    last: str = ""
    months: dict[str, int] = field(default_factory=dict)  # the undated are under ""


class HitCounter:
    """Sums one extractor's hits for as long as memory allows, so that they make few lines."""

    def __init__(self, site: Site, extractor: Extractor) -> None:
        self.name = extractor.name
        self.rules = KeyRules(site, extractor)
        self._sieve = Sieve(site)
        self._start()

    def _start(self) -> None:
        self._rows: dict[tuple[str, str], _Row] = {}
        self._passages = defaultdict[str, list[tuple[str, list[str]]]](list)
        self._values = defaultdict[tuple[str, str], Values](Values)
        self._sums = Counter[tuple[str, ...]]()
        self._by_rule: dict[str, int] = {}
        self._remarks: list[str] = []
        self._held = 0

    @property
    def is_full(self) -> bool:
        return self._held >= _MOST_HELD

    def add(
        self, key: str, group: str, date: str, weight: int, link: str, rule: str, author: str, value: int | None = None
    ) -> None:
        """Count a hit whose key and group are tidy, unless the count is narrowed to others."""
        names = (key, group) if self.rules.are_names else ()
        if not self._sieve.is_needed or self._takes(weight, date, author, *names):
            self._add(key, group, date, weight, link, rule)
            if value is not None:
                self._values[key, group].add(value, weight)

    def add_hit(self, hit: Hit, link: str, date: str = "", author: str = "") -> None:
        """The link, date and author serve where the hit has none of its own."""
        key, group = self.rules.tidy(hit.key), self.rules.tidy_group(hit.group)
        if key is not None and group is not None:
            link = link_to(link.partition("#")[0], hit.anchor) if hit.anchor else link
            self.add(
                key,
                group,
                hit.date or date,
                hit.weight,
                hit.url or link,
                hit.rule,
                hit.author or author,
                billionths(hit.value),
            )

    def _takes(self, weight: int, date: str, author: str, *names: str) -> bool:
        if (is_taken := self._sieve.takes(date, author, *names)) is None:
            self.add_to(Kind.UNDATED, amount=weight)
        return bool(is_taken)

    def _add(self, key: str, group: str, date: str, weight: int, link: str, rule: str) -> None:
        if (row := self._rows.get((key, group))) is None:
            row = self._rows[key, group] = _Row(link, date, date)
            self._held += 3
        elif link < row.link:  # the least link is the example, so that every executor picks the same one
            row.link = link
        if date > row.last:
            row.first, row.last = row.first or date, date
        elif date and date < row.first:
            row.first = date
        if (month := date[:7]) in row.months:
            row.months[month] += weight
        else:
            row.months[month] = weight
            self._held += 1
        if rule:
            self._by_rule[rule] = self._by_rule.get(rule, 0) + weight

    def add_keys(self, keys: list[str], passage: Passage, link: str) -> None:
        """Count the keys of a passage. They are many, so they wait to be counted together."""
        group = self.rules.tidy_group(passage.group)
        if group is None or (self._sieve.is_needed and not self._takes(len(keys), passage.date, passage.author)):
            return
        self._passages[group].append((link, keys))
        self._held += len(keys) // 2 + 1

    def add_to(self, kind: str, *fields: str, amount: int = 1) -> None:
        self._sums[kind, *fields] += amount

    def add_notes(self, url: str, notes: list[Note]) -> None:
        if faults := [note.text for note in notes if note.is_fault]:
            self.add_failure(url, min(faults))
        for note in {note.text for note in notes if not note.is_fault}:
            self.add_to(Kind.NOTE, note)
            self._remark(line(self.name, Kind.NOTE_URL, note, value=url))

    def add_failure(self, url: str, message: str) -> None:
        self._remark(line(self.name, Kind.FAILED, url, value=message))

    def _remark(self, text: str) -> None:
        self._remarks.append(text)
        self._held += 5

    def drain(self) -> bytes:
        self._count_passages()
        text = "".join(self._lines())
        self._start()
        return text.encode(errors="backslashreplace")

    def _count_passages(self) -> None:
        for group, passages in self._passages.items():
            counts, links = Counter[str](), dict[str, str]()
            for link, keys in sorted(passages, key=itemgetter(0), reverse=True):
                counts.update(keys)
                links.update(dict.fromkeys(keys, link))
            for key, count in counts.items():
                if tidy := self.rules.tidy(key):
                    self._add(tidy, group, "", count, links[key], "")

    def _lines(self) -> Iterator[str]:
        name = self.name
        for (key, group), row in self._rows.items():
            yield from month_lines(name, group, key, row.months)
            yield line(name, Kind.LINK, group, key, value=row.link)
            if row.last:
                yield line(name, Kind.FIRST, group, key, value=row.first)
                yield line(name, Kind.LAST, group, key, value=row.last)
        for (key, group), values in self._values.items():
            yield from values.lines(name, group, key)
        for rule, count in self._by_rule.items():
            yield line(name, Kind.RULE, rule, value=count)
        for fields, amount in self._sums.items():
            yield line(name, *fields, value=amount)
        yield from self._remarks
