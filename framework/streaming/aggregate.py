"""Hadoop's `aggregate` reducer and its combiner, in bounded memory."""

import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

from ..messages.errors import Failure
from . import java
from .aggregators import AGGREGATORS, Aggregator
from .lines import KEY_END, RecordFormat, consumed_blocks, record_blocks, split_lines
from .sorting import external_sort

_BY_PREFIX = {name.lower().encode(): kind for name, kind in AGGREGATORS.items()}
_BY_KEY_THEN_VALUE = ("-t", KEY_END.decode(), "-k1,1")
_LEAST = b"StringValueMin"
_PLAIN = RecordFormat()
_LINE_OVERHEAD = 90
_STATE_OVERHEAD = 200


class BadRecord(Failure):
    """A mapper printed a line that `aggregate` cannot take."""

    def __init__(self, line: bytes, problem: str) -> None:
        super().__init__(line, problem)

    def __str__(self) -> str:
        line, problem = self.args
        return f"aggregate cannot take the line {java.decode(line)!r:.300}: {problem}."


class Combiner:
    """Checks and combines a mapper's lines. When memory runs short, it hands records to `spill`."""

    def __init__(
        self, spill: Callable[[list[bytes]], None], layout: RecordFormat = _PLAIN, memory: int = 2**26
    ) -> None:
        self._spill = spill
        self._layout = layout
        self._memory = memory
        self._lines = Counter[bytes]()
        self._lines_size = 0
        self._states: dict[bytes, Aggregator] = {}
        self._states_size = 0

    def add(self, block: bytes) -> None:
        # Equal lines are counted in C, so that Python looks at each of them once.
        lines, known = split_lines(block), len(self._lines)
        self._lines.update(lines)
        added = len(self._lines) - known
        self._lines_size += added * _LINE_OVERHEAD + len(block) * added // max(len(lines), 1)
        if self._lines_size > self._memory // 2 or added == len(lines):
            self._absorb()
        if self._states_size > self._memory:
            self.flush()

    def _absorb(self) -> None:
        states, known = self._states, len(self._states)
        plain, split = self._layout == _PLAIN, self._layout.split
        for line, times in self._lines.items():
            key, _, value = line.partition(b"\t") if plain else split(line)
            try:
                state = states.get(key)
                if state is None:
                    state = states[key] = _aggregator_for(key)
                state.add(value, times)
            except ValueError as error:
                raise BadRecord(line, str(error)) from None
        self._states_size += self._lines_size + (len(states) - known) * _STATE_OVERHEAD
        self._lines.clear()
        self._lines_size = 0

    def flush(self) -> None:
        """Hand over all that is held, as records of key, KEY_END and partial value."""
        self._absorb()
        records = (key + KEY_END + value for key, state in self._states.items() for value in state.partials())
        while batch := list(islice(records, 50_000)):
            self._spill(batch)
        self._states, self._states_size = {}, 0

    def results(self) -> Iterator[bytes]:
        """The final records, for when nothing has been spilled."""
        self._absorb()
        return (_final(key, self._states[key].result) for key in sorted(self._states))


def _aggregator_for(key: bytes) -> Aggregator:
    colon = key.find(b":")
    if colon < 0 or not (kind := _BY_PREFIX.get(key[:colon].lower())):
        raise ValueError(
            f"it must start with a colon after one of {', '.join(AGGREGATORS)}. Print anything else on standard error"
        )
    return kind()


def _final(key: bytes, result: Callable[[], bytes]) -> bytes:
    try:
        return java.valid_utf8(key.partition(b":")[2]) + KEY_END + result()
    except ValueError as error:
        raise Failure(f"aggregate cannot total {java.decode(key)!r:.300}: {error}. Use DoubleValueSum.") from None


def reduce_sorted(blocks: Iterable[bytes], scratch: Path) -> Iterator[bytes]:
    """Sort blocks of a combiner's records, and give a record of key, KEY_END and result for each key."""
    ordered = external_sort(blocks, scratch, _BY_KEY_THEN_VALUE)
    records = (line.partition(KEY_END) for block in ordered for line in split_lines(block))
    value_of = itemgetter(2)
    for key, same in groupby(records, key=itemgetter(0)):
        yield _final(key, partial(_aggregator_for(key).reduce, map(value_of, same)))


def aggregate(
    blocks: Iterable[bytes], scratch: Path, layout: RecordFormat = _PLAIN, memory: int = 80 * 2**20
) -> Iterator[bytes]:
    """The lines that one `aggregate` reducer writes for these blocks of a mapper's lines."""
    with tempfile.TemporaryFile(dir=scratch) as spilled:
        combiner = Combiner(lambda records: spilled.writelines([b"\n".join(records), b"\n"]), layout, memory)
        for block in blocks:
            combiner.add(block)
        if spilled.tell():
            combiner.flush()
            spilled.seek(0)
            records = reduce_sorted(record_blocks(spilled), scratch)
        else:
            records = combiner.results()
        for record in records:
            yield record.replace(KEY_END, b"\t")


def aggregate_files(files: list[Path], scratch: Path, memory: int) -> Iterable[bytes]:
    """Do as `aggregate` does, for files of valid lines, and delete them. It is far quicker on StringValueMin."""
    if sum(file.stat().st_size for file in files) > memory:
        return aggregate(consumed_blocks(files), scratch, memory=memory)
    lines = sorted(chain.from_iterable(map(split_lines, consumed_blocks(files))))
    start, end = bisect_left(lines, _LEAST + b":"), bisect_left(lines, _LEAST + b";")
    least, last_key, skipped = list[bytes](), b"", len(_LEAST) + 1
    for line in lines[start:end]:
        if (key := line[: line.find(b"\t")]) != last_key:
            least.append(line[skipped:])
            last_key = key
        elif b"\xee" in least[-1] or b"\xef" in least[-1]:  # only from U+E000 on does Java's order differ
            (least[-1],) = aggregate([b"%b:%b\n%b\n" % (_LEAST, least[-1], line)], scratch)
    return chain(aggregate([b"\n".join([*lines[:start], *lines[end:], b""])], scratch, memory=memory), least)
