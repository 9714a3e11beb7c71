"""Gathers the mapper's hits, and turns them into as few records as memory allows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from ..extraction import Hit
from ..streaming.lines import VALUE_END
from .names import KeyRules
from .records import Kind, escape

_HITS_PER_BATCH = 50_000
_MOST_ROWS = 50_000
_NO_FIRST = "~"  # sorts after every date
_VALUE_END = VALUE_END.decode()


class _Row(Struct, gc=False):
    """The hits with one spelling of a key."""

    group: str
    folded: str  # the group and the key, escaped
    spelt: str | None  # the same as written, unless that is the likeliest spelling
    url: str
    anchor: str | None
    first: str = _NO_FIRST
    last: str = ""
    identities: list[str] = field(default_factory=list)  # an empty one stands for a hit that has none


class RecordBuffer:
    """For one extractor."""

    def __init__(self, extractor: str, rules: KeyRules, packed: bool) -> None:
        self._name = extractor
        self._rules = rules
        self._packed = packed
        self._rows = defaultdict[tuple[str, int], dict[str, _Row]](dict)  # by group and weight, then key
        self._row_count = 0
        self._start_batch()

    def _start_batch(self) -> None:
        self._size = self._pages = 0
        self._origins = defaultdict[tuple[str, str, str, int], list[str]](list)
        self._notes = Counter[str]()
        self._remarks: list[str] = []

    @property
    def is_full(self) -> bool:
        return self._size >= _HITS_PER_BATCH

    def add_page(self, url: str, hits: list[Hit], notes: Iterable[str]) -> None:
        """The hits must have passed the `Guard`."""
        self._pages += 1
        self._size += len(hits) + 1
        group = weight = date = rule = None
        # The hottest loop of a count. Neighbours are mostly alike, so a look-up is kept until a field changes.
        for hit in hits:
            if hit.weight is not weight or hit.group is not group:
                group, weight, rule = hit.group, hit.weight, None
                rows = self._rows[group, weight]
            if (row := rows.get(hit.key)) is None and (row := self._new_row(hit, url, rows)) is None:
                continue
            identity = hit.identity or ""
            row.identities.append(identity)
            # The least URL is the example, so that every executor picks the same one.
            if url < row.url:
                row.url, row.anchor = url, hit.anchor
            if hit.rule is not rule or hit.date is not date:
                date, rule = hit.date, hit.rule
                origin = self._origins[row.group, date[:7] if date else "", rule, weight] if date or rule else None
            if origin is not None:
                origin.append(identity and identity + row.folded)
            if date:
                if date < row.first:
                    row.first = date
                if date > row.last:
                    row.last = date
        for note in set(notes):
            self._notes[note] += 1
            self._size += 1
            self._remarks.append(f"StringValueMin:{self._name}|{Kind.NOTE_URL}|{escape(note)}\t{escape(url)}\n")

    def _new_row(self, hit: Hit, url: str, rows: dict[str, _Row]) -> _Row | None:
        rules = self._rules
        key, group = rules.tidy(hit.key), rules.tidy(hit.group) if hit.group.strip() else ""
        if key is None or group is None:
            return None
        folded_group, folded_key = group and rules.fold(group), rules.fold(key)
        is_likeliest = key == rules.unfold(folded_key) and (not group or group == rules.unfold(folded_group))
        spelt = None if is_likeliest else f"|{escape(group)}|{escape(key)}"
        folded = f"|{group and escape(folded_group)}|{escape(folded_key)}"
        row = rows[hit.key] = _Row(group and escape(group), folded, spelt, url, hit.anchor)
        self._row_count += 1
        return row

    def add_failure(self, url: str, message: str) -> None:
        self._pages += 1
        self._size += 1
        self._remarks.append(f"StringValueMin:{self._name}|{Kind.FAILED}|{escape(url)}\t{escape(message)}\n")

    def drain(self, is_last: bool = False) -> bytes:
        """A key's example and dates change with most pages, so they stay here for as long as there is room."""
        records = [*self._hit_records(), *self._page_records()]
        if is_last or self._row_count + len(self._rows) >= _MOST_ROWS:
            records += self._row_records()
            self._rows.clear()
            self._row_count = 0
        self._start_batch()
        return "".join(records).encode(errors="backslashreplace")

    def _hit_records(self) -> Iterator[str]:
        count, spelling, matches = f"{self._name}|{Kind.COUNT}", f"{self._name}|{Kind.SPELLING}", 0
        for (_, weight), rows in self._rows.items():
            for row in rows.values():
                if identities := row.identities:
                    matches += weight * len(identities)
                    yield self._counting(count + row.folded, weight, identities)
                    if row.spelt:
                        yield self._counting(spelling + row.spelt, weight, identities)
                    identities.clear()
        for (group, month, rule, weight), identities in self._origins.items():
            yield self._counting(f"{self._name}|{Kind.ORIGIN}|{group}|{month}|{escape(rule)}", weight, identities)
        yield f"LongValueSum:{self._name}|{Kind.MATCHES}\t{matches}\n"

    def _page_records(self) -> Iterator[str]:
        for note, pages in self._notes.items():
            yield f"LongValueSum:{self._name}|{Kind.NOTE}|{escape(note)}\t{pages}\n"
        yield from self._remarks
        yield f"LongValueSum:{self._name}|{Kind.PAGES}\t{self._pages}\n"

    def _row_records(self) -> Iterator[str]:
        url, first, last = (f"{self._name}|{kind}" for kind in (Kind.URL, Kind.FIRST, Kind.LAST))
        for rows in self._rows.values():
            for row in rows.values():
                # A space sorts before every character of a URL, so the order of URLs is kept.
                example = f"{row.url} {row.anchor}" if row.anchor else row.url
                yield f"StringValueMin:{url}{row.folded}\t{escape(example)}\n"
                if row.last:
                    yield f"StringValueMin:{first}{row.folded}\t{row.first}\n"
                    yield f"StringValueMax:{last}{row.folded}\t{row.last}\n"

    def _counting(self, key: str, weight: int, identities: list[str]) -> str:
        distinct, text = set(identities), ""
        if "" in distinct:
            distinct.remove("")
            text = f"LongValueSum:{key}|1\t{identities.count('') * weight}\n"
        if not distinct:
            return text
        # The weight stands in the key, since UniqValueCount can only count.
        start = f"UniqValueCount:{key}|{weight}\t"
        values = _VALUE_END.join(distinct)
        if "\n" in values or "%" in values or values.count(_VALUE_END) >= len(distinct):
            values = _VALUE_END.join(map(_one_line, distinct))
        if not self._packed:
            values = values.replace(_VALUE_END, f"\n{start}")
        return f"{text}{start}{values}\n"


def _one_line(identity: str) -> str:
    """The least escaping that will do, since identities are many and are never read back."""
    return identity.replace("%", "%25").replace("\n", "%0A").replace("\r", "%0D")
