"""The one definition of a count: what a hit adds to its row. Both mappers use it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, repeat
from operator import itemgetter

from msgspec import Struct

from ..extraction.extractor import Extractor, Hit, Note, Passage
from ..settings.key_rules import KeyRules
from ..settings.sieve import Sieve
from ..settings.site import Site
from .lines import Kind, line, month_lines
from .parts import RowPart
from .records import HitRecord, link_to
from .shortcut import Shortcut
from .values import Values, billionths

_MOST_HELD = 400_000  # in units of about 100 bytes
_MOST_WAITING_KEYS = 200_000


class _KeyPart(Struct, gc=False):
    count: int
    link: str


class HitCounter:
    """Sums one extractor's hits for as long as memory allows, so that they make few lines."""

    def __init__(self, site: Site, extractor: Extractor, shortcut: Shortcut | None = None) -> None:
        self.name = extractor.name
        self.rules = KeyRules(site, extractor)
        self._sieve = Sieve(site)
        self._files = shortcut and shortcut.part_files(self.name, self.rules)
        self._keys_are_tidy = extractor.trusted and extractor.keys == "exact"
        self._start()

    def _start(self) -> None:
        self._rows: dict[tuple[str, str], RowPart] = {}
        self._passages = defaultdict[str, list[tuple[str, list[str]]]](list)
        self._keys = defaultdict[str, dict[str, _KeyPart]](dict)  # by group
        self._sums = Counter[tuple[str, ...]]()
        self._by_rule = Counter[str]()
        self._remarks: list[str] = []
        self._held = self._waiting_keys = 0

    @property
    def is_full(self) -> bool:
        return self._held >= _MOST_HELD

    def add(
        self, key: str, group: str, date: str, weight: int, link: str, rule: str, author: str, value: int | None = None
    ) -> None:
        """Count a hit whose key and group are tidy, unless the count is narrowed to others."""
        if self._sieve.is_needed and not self._takes(weight, date, author, *((key, group) * self.rules.are_names)):
            return
        if (row := self._rows.get((key, group))) is None:
            row = self._rows[key, group] = RowPart("", "", key, group, 0, link, date, date, {})
            self._held += 5
        elif link < row.link:
            row.link = link
        row.count += weight  # what follows is RowPart's `add` and `widen`, inlined since it runs for every comment
        if date:
            if date > row.last:
                row.first, row.last = row.first or date, date
            elif date < row.first:
                row.first = date
            months, month = row.months, date[:7]
            assert months is not None
            if month in months:
                months[month] += weight
            else:
                months[month] = weight
                self._held += 1
        if rule:
            self._by_rule[rule] += weight
        if value is not None:
            row.add_values(Values(weight, value * weight, value, value))

    def add_hit(self, hit: Hit, link: str, date: str = "", author: str = "") -> None:
        """The link, date and author serve where the hit has none of its own."""
        if record := self.record_of(hit, link, date, author):
            self.add_record(record)

    def record_of(self, hit: Hit, link: str, date: str = "", author: str = "") -> HitRecord | None:
        """Give the hit with a tidy key and group, or None if it is to be left out."""
        key, group = self.rules.tidy(hit.key), self.rules.tidy_group(hit.group) if hit.group else ""
        if key is None or group is None:
            return None
        link = hit.url or (link_to(link.partition("#")[0], hit.anchor) if hit.anchor else link)
        value = billionths(hit.value)
        return HitRecord(key, group, hit.date or date, hit.weight, link, hit.rule, hit.author or author, value)

    def add_record(self, hit: HitRecord) -> None:
        self.add(hit.key, hit.group, hit.date, hit.weight, hit.link, hit.rule, hit.author, hit.value)

    def _takes(self, weight: int, date: str, author: str, *names: str) -> bool:
        if (is_taken := self._sieve.takes(date, author, *names)) is None:
            self.add_to(Kind.UNDATED, amount=weight)
        return bool(is_taken)

    def add_keys(self, keys: list[str], passage: Passage, link: str) -> None:
        """Count the keys of a passage. They are many, so they wait to be counted together."""
        group = passage.group and self.rules.tidy_group(passage.group)
        if group is None or (self._sieve.is_needed and not self._takes(len(keys), passage.date, passage.author)):
            return
        self._passages[group].append((link, keys))
        self._waiting_keys += len(keys)
        if self._waiting_keys > _MOST_WAITING_KEYS:
            self._count_passages()

    def _count_passages(self) -> None:
        for group, passages in self._passages.items():
            counts, links = Counter[str](), list[str]()
            for link, keys in sorted(passages, key=itemgetter(0)):
                counts.update(keys)
                links += repeat(link, len(counts) - len(links))  # its new keys stand last, and no lesser link has them
            parts = self._keys[group]
            known = len(parts)
            for key, count, link in zip(counts, counts.values(), links, strict=True):
                if (part := parts.get(key)) is None:
                    parts[key] = _KeyPart(count, link)
                else:
                    part.count += count
                    if link < part.link:
                        part.link = link
            self._held += 2 * (len(parts) - known)
        self._passages.clear()
        self._waiting_keys = 0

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
        """Give all that is held as lines, but for the rows where those take the shortcut."""
        if self._files:
            self._files.write(self._parts())
        text = "".join(chain(() if self._files else self._row_lines(), self._other_lines()))
        self._start()
        return text.encode(errors="backslashreplace")

    def _parts(self) -> Iterator[RowPart]:
        self._count_passages()
        yield from self._rows.values()
        for group, parts in self._keys.items():
            for key, part in parts.items():
                if tidy := key if self._keys_are_tidy else self.rules.tidy(key):
                    yield RowPart("", "", tidy, group, part.count, part.link)

    def _row_lines(self) -> Iterator[str]:
        name = self.name
        for row in self._parts():
            group, key, months = row.group, row.key, row.months or {}
            undated = row.count - sum(months.values())
            yield from month_lines(name, group, key, months | {"": undated} if undated or not months else months)
            yield line(name, Kind.LINK, group, key, value=row.link)
            if row.last:
                yield line(name, Kind.FIRST, group, key, value=row.first)
                yield line(name, Kind.LAST, group, key, value=row.last)
            if row.values:
                yield from row.values.lines(name, group, key)

    def _other_lines(self) -> Iterator[str]:
        for rule, count in self._by_rule.items():
            yield line(self.name, Kind.RULE, rule, value=count)
        for fields, amount in self._sums.items():
            yield line(self.name, *fields, value=amount)
        yield from self._remarks
