"""The eight aggregators of Hadoop's `aggregate` reducer, each the running state of one key."""

import math
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

from . import java


class Aggregator:
    __slots__ = ()

    def add(self, value: bytes, times: int) -> None:
        """Take a mapper's value. Raises ValueError where Hadoop would fail."""
        raise NotImplementedError

    def partials(self) -> Iterable[bytes]:
        """Values that stand for all those taken so far."""
        return (self.result(),)

    def result(self) -> bytes:
        raise NotImplementedError

    def reduce(self, partials: Iterable[bytes]) -> bytes:
        """The result of sorted partial values."""
        for value in partials:
            self.add(value, 1)
        return self.result()


def _as_long(total: int) -> bytes:
    if total not in java.LONG_RANGE:
        raise ValueError(f"its sum, {total}, is past 64 bits, where Hadoop would silently wrap around")
    return b"%d" % total


class LongValueSum(Aggregator):
    __slots__ = ("total",)

    def __init__(self) -> None:
        self.total = 0

    def add(self, value: bytes, times: int) -> None:
        self.total += java.parse_long(value) * times

    def partials(self) -> Iterable[bytes]:
        return (b"%d" % self.total,)

    def result(self) -> bytes:
        return _as_long(self.total)

    def reduce(self, partials: Iterable[bytes]) -> bytes:
        return _as_long(sum(map(int, partials)))


class LongValueMax(Aggregator):
    __slots__ = ("best",)
    pick = staticmethod(max)

    def __init__(self) -> None:
        self.best: int | None = None

    def add(self, value: bytes, times: int) -> None:
        number = java.parse_long(value)
        self.best = number if self.best is None else self.pick(self.best, number)

    def result(self) -> bytes:
        return str(self.best).encode()


class LongValueMin(LongValueMax):
    __slots__ = ()
    pick = staticmethod(min)


class StringValueMax(Aggregator):
    __slots__ = ("best",)
    pick = staticmethod(max)

    def __init__(self) -> None:
        self.best: bytes | None = None

    def add(self, value: bytes, times: int) -> None:
        if self.best is None:
            self.best = value
        elif value.isascii():
            self.best = self.pick(self.best, value)
        else:  # Java compares UTF-16 units
            old, new = (java.decode(raw).encode("utf-16-be") for raw in (self.best, value))
            self.best = value if self.pick(old, new) == new else self.best

    def result(self) -> bytes:
        return java.valid_utf8(self.best or b"")


class StringValueMin(StringValueMax):
    __slots__ = ()
    pick = staticmethod(min)


class DoubleValueSum(Aggregator):
    __slots__ = ("total",)

    def __init__(self) -> None:
        self.total = 0.0

    def add(self, value: bytes, times: int) -> None:
        number = java.parse_double(value)
        for _ in range(times):  # a product would round differently
            self.total += number

    def result(self) -> bytes:
        return java.format_double(self.total).encode()


class UniqValueCount(Aggregator):
    __slots__ = ("values",)

    def __init__(self) -> None:
        self.values: set[bytes] = set()

    def add(self, value: bytes, times: int) -> None:
        self.values.add(java.valid_utf8(value))

    def partials(self) -> Iterable[bytes]:
        return self.values

    def result(self) -> bytes:
        return b"%d" % len(self.values)

    def reduce(self, partials: Iterable[bytes]) -> bytes:
        return b"%d" % sum(1 for _ in groupby(partials))


class ValueHistogram(Aggregator):
    __slots__ = ("counts",)

    def __init__(self) -> None:
        self.counts = Counter[bytes]()

    def add(self, value: bytes, times: int) -> None:
        item, tab, weight = value.rpartition(b"\t")
        self.counts[java.valid_utf8(item if tab else value)] += times * (java.parse_long(weight) if tab else 1)

    def partials(self) -> Iterable[bytes]:
        # In hex, so that sorting puts the partials of one item side by side.
        return (b"%b %d" % (item.hex().encode(), count) for item, count in self.counts.items())

    def result(self) -> bytes:
        return self._report(sorted(self.counts.values()))

    def reduce(self, partials: Iterable[bytes]) -> bytes:
        items = groupby((partial.split(b" ") for partial in partials), key=lambda pair: pair[0])
        return self._report(sorted(sum(int(count) for _, count in same) for _, same in items))

    @staticmethod
    def _report(counts: list[int]) -> bytes:
        mean = float(_as_long(sum(counts))) / len(counts)
        squares = 0.0
        for count in counts:  # sum() rounds differently from Python 3.12 on
            squares += (count - mean) * (count - mean)
        whole = map(_as_long, (len(counts), counts[0], counts[len(counts) // 2], counts[-1]))
        spread = (java.format_double(number).encode() for number in (mean, math.sqrt(squares / len(counts))))
        return b"\t".join([*whole, *spread])


AGGREGATORS: dict[str, type[Aggregator]] = {
    kind.__name__: kind
    for kind in (
        LongValueSum,
        LongValueMax,
        LongValueMin,
        DoubleValueSum,
        StringValueMax,
        StringValueMin,
        UniqValueCount,
        ValueHistogram,
    )
}
