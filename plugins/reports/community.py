"""The figures of the community as a whole, from the records."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heappush, heappushpop
from itertools import chain, groupby
from operator import attrgetter

from crawl_and_count import Comment, Results, Row
from crawl_and_count.results import is_many_people

from .charts import HeatMap
from .people import People, Thread, thread_of
from .sections import AUTHORS

_THREADS = 10
_PEOPLE_IN_THE_PICTURE = 10
_FEWEST_REPLIES = 3
_SMALLEST_SHARE = 0.02  # of the comments, that must show which one they answer
_MOST_YEARS = 40
ALL_TIME = ""


@dataclass
class Year:
    year: str
    newcomers: int
    regulars: int  # who had written in an earlier year too
    gone_quiet: int  # who wrote in the year before, and not in this one


@dataclass
class Share:
    percent: int
    people: int
    comments: float


class Community:
    def __init__(self, results: Results, rows: Sequence[Row]) -> None:
        self.total = sum(row.count for row in rows)
        self.many_people = [row for row in rows if is_many_people(row.key)]
        self._individuals = [row for row in rows if not is_many_people(row.key)]
        self.people, self.pairs, self.thread_count = People(rows), Counter[tuple[str, str]](), 0
        self._threads = defaultdict[str, list[tuple[int, int, Thread]]](list)
        takes = results.is_taken
        for _, same in groupby(results.all_comments(), attrgetter("thread")):
            thread = list(same)
            authors = {comment.id: comment.author for comment in thread}
            if taken := list(filter(takes, thread)):
                self._add_thread(taken)
                self.pairs.update((each.author, authors[each.parent]) for each in taken if each.parent in authors)

    def _add_thread(self, comments: list[Comment]) -> None:
        self.thread_count += 1
        thread = thread_of(comments)
        self.people.add_thread(thread, comments)
        periods = {ALL_TIME: [comment.author for comment in comments]}
        for comment in comments:
            if comment.time:
                periods.setdefault(comment.time[:4], []).append(comment.author)
        for period, authors in periods.items():
            heap = self._threads[period]
            (heappush if len(heap) < _THREADS else heappushpop)(heap, (len(authors), len(set(authors)), thread))

    @cached_property
    def threads(self) -> dict[str, list[tuple[int, int, Thread]]]:
        """The busiest of all time and of each year, with their comments and names. Empty where none is a discussion."""
        if self.thread_count < 2 or max(self._threads[ALL_TIME])[0] < 2:
            return {}
        periods = [ALL_TIME, *sorted(self._threads.keys() - {ALL_TIME})[-_MOST_YEARS:]]
        return {period: sorted(self._threads[period], reverse=True) for period in periods}

    @cached_property
    def years(self) -> list[Year]:
        """Empty unless most comments are dated, in two years or more."""
        careers = [{int(year) for year in row.months} for row in self._individuals if row.months]
        newcomers, active = Counter(map(min, careers)), Counter(chain.from_iterable(careers))
        quiet = Counter([year + 1 for years in careers for year in years if year + 1 not in years])
        dated = sum(sum(row.months.values()) for row in self._individuals)
        if len(active) < 2 or dated * 2 < sum(row.count for row in self._individuals):
            return []
        span = [year for year in range(min(active), max(active) + 1) if active[year] or quiet[year]][-_MOST_YEARS:]
        return [Year(f"{year:04}", newcomers[year], active[year] - newcomers[year], quiet[year]) for year in span]

    @cached_property
    def shares(self) -> list[Share]:
        """What the busiest 1% and 10% write, where that is at least one person."""
        sizes = {percent: len(self._individuals) * percent / 100 for percent in (1, 10)}
        tops = {percent: self._individuals[: math.ceil(size)] for percent, size in sizes.items() if size >= 1}
        return [Share(percent, len(rows), sum(row.count for row in rows)) for percent, rows in tops.items()]

    @cached_property
    def conversation(self) -> HeatMap | None:
        """Who answers whom, among those who are in the most replies."""
        pairs = {
            pair: count
            for pair, count in self.pairs.items()
            if pair[0] != pair[1] and not any(map(is_many_people, pair))
        }
        involved = Counter[str]()
        for pair, count in pairs.items():
            involved.update(dict.fromkeys(pair, count))
        names = [name for name, _ in involved.most_common(_PEOPLE_IN_THE_PICTURE)]
        counts = {writer: [float(pairs.get((writer, answered), 0)) for answered in names] for writer in names}
        is_telling = (
            sum(map(sum, counts.values())) >= _FEWEST_REPLIES and self.pairs.total() >= _SMALLEST_SHARE * self.total
        )
        return HeatMap.shaded("person", names, counts) if is_telling else None


def community_of(results: Results) -> Community | None:
    sections = (section for section in results.summary.extractors if section.name == AUTHORS and section.records)
    if not any(section.rows for section in sections):
        return None
    return Community(results, [Row(row.key, row.count, months=_by_year(row)) for row in results.rows(AUTHORS)])


def _by_year(row: Row) -> dict[str, float]:
    years: dict[str, float] = {}
    for month, count in row.months.items():
        years[month[:4]] = years.get(month[:4], 0) + count
    return years
