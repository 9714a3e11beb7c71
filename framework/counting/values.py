"""The values of hits, as whole billionths, so that every executor adds them up to the same figure."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from msgspec import Struct

from ..extraction.findings import LARGEST_VALUE
from ..results.summary import Row
from .lines import Kind, line

_UNIT = 10**9
_OFFSET = LARGEST_VALUE * _UNIT  # makes every value positive, so that values sort as text
_COUNT = "n"


def billionths(value: object) -> int | None:
    return round(Fraction(value) * _UNIT) if isinstance(value, Decimal) else None


class Values(Struct, array_like=True, gc=False):
    count: int = 0
    total: int = 0
    least: int = _OFFSET
    most: int = -_OFFSET

    def merge(self, other: "Values") -> None:
        self.count, self.total = self.count + other.count, self.total + other.total
        self.least, self.most = min(self.least, other.least), max(self.most, other.most)

    def lines(self, extractor: str, group: str, key: str) -> Iterator[str]:
        """The total goes in parts of nine digits, since Hadoop's sums wrap around at nineteen."""
        yield line(extractor, Kind.VALUE_SUM, group, key, _COUNT, value=self.count)
        rest, sign, place = abs(self.total), -1 if self.total < 0 else 1, 0
        while rest:
            rest, part = divmod(rest, _UNIT)
            yield line(extractor, Kind.VALUE_SUM, group, key, str(place), value=sign * part)
            place += 1
        yield line(extractor, Kind.VALUE_MIN, group, key, value=f"{self.least + _OFFSET:025}")
        yield line(extractor, Kind.VALUE_MAX, group, key, value=f"{self.most + _OFFSET:025}")

    @classmethod
    def read(cls, kind: str, more_fields: list[str], value: bytes) -> "Values":
        if kind == Kind.VALUE_SUM:
            (place,) = more_fields
            return cls(count=int(value)) if place == _COUNT else cls(total=int(value) * _UNIT ** int(place))
        return cls(least=int(value) - _OFFSET) if kind == Kind.VALUE_MIN else cls(most=int(value) - _OFFSET)

    @classmethod
    def of(cls, row: Row) -> "Values":
        total, least, most = (billionths(Decimal(str(figure))) or 0 for figure in (row.sum, row.min, row.max))
        return cls(row.valued, total, least, most)

    def fill(self, row: Row) -> None:
        row.valued, row.sum, row.min, row.max = self.count, *map(_plain, (self.total, self.least, self.most))
        row.mean = _plain(Fraction(self.total, self.count)) if self.count else None


def _plain(billionths: int | Fraction) -> int | float:
    exact = Fraction(billionths, _UNIT)
    return int(exact) if exact.denominator == 1 else float(exact)
