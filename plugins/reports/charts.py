"""The figures behind the timeline and the heat map."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

_HEAT_LEVELS = 6
Counts = Mapping[str, float]


@dataclass
class Periods:
    """Every month, year or run of years from the first date to the last, the empty ones too."""

    unit: str
    labels: list[str]
    years_each: int = 1

    @classmethod
    def covering(cls, timeline: Counts, most_months: int, most_years: int) -> "Periods":
        first, last = min(timeline), max(timeline)
        years = range(int(first[:4]), int(last[:4]) + 1)
        if all(len(month) == 7 for month in timeline):
            months = [f"{year:04}-{month:02}" for year in years for month in range(1, 13)]
            if len(months := [month for month in months if first <= month <= last]) <= most_months:
                return cls("month", months)
        each = 10 ** math.ceil(math.log10(max(len(years) / most_years, 1)))
        starts = range(years[0] // each * each, years[-1] + 1, each)
        return cls("year" if each == 1 else f"{each} years", [f"{year:04}" for year in starts], each)

    def spread(self, timeline: Counts) -> list[float]:
        sums = defaultdict[str, float](int)
        for month, count in timeline.items():
            sums[month if self.unit == "month" else f"{int(month[:4]) // self.years_each * self.years_each:04}"] += (
                count
            )
        return [sums[label] for label in self.labels]


@dataclass
class Timeline:
    unit: str
    bars: list[tuple[str, float]]
    peak: tuple[str, float]
    ticks: list[tuple[int, str]]  # a bar's place, and its label
    dated: float

    @classmethod
    def of(cls, timeline: Counts) -> "Timeline | None":
        if not timeline or max(timeline.values()) <= 0:
            return None
        periods = Periods.covering(timeline, most_months=150, most_years=150)
        bars = list(zip(periods.labels, periods.spread(timeline), strict=True))
        ticks = list(enumerate(periods.labels))
        if periods.unit == "month" and len(bars) > 24:
            ticks = [(place, label[:4]) for place, label in ticks if label.endswith("-01")]
        ticks = ticks[:: math.ceil(len(ticks) / (4 if len(ticks[0][1]) > 4 else 7))]
        return cls(periods.unit, bars, max(bars, key=lambda bar: bar[1]), ticks, sum(timeline.values()))


@dataclass
class HeatMap:
    unit: str
    columns: list[str]
    rows: dict[str, list[tuple[float, int]]]  # by group: each cell's count and shade

    @classmethod
    def of(cls, timelines: Mapping[str, Counts]) -> "HeatMap | None":
        if not timelines or "://" in next(iter(timelines)):  # URLs make no readable rows
            return None
        every_month = {month: 1 for timeline in timelines.values() for month in timeline}
        periods = Periods.covering(every_month, most_months=24, most_years=130)
        counts = {group: periods.spread(timeline) for group, timeline in timelines.items()}
        return cls.shaded(periods.unit, periods.labels, counts)

    @classmethod
    def shaded(cls, unit: str, columns: list[str], counts: Mapping[str, list[float]]) -> "HeatMap":
        top = max(map(max, counts.values()))

        def shade(count: float) -> int:
            return math.ceil(_HEAT_LEVELS * math.sqrt(count / top)) if count > 0 else 0

        return cls(unit, columns, {group: [(n, shade(n)) for n in row] for group, row in counts.items()})
