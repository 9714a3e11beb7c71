"""What each extractor's section of the report shows."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from crawl_and_count import Results, Row, Section
from crawl_and_count.messages import counted
from crawl_and_count.results import is_many_people

from .charts import HeatMap, Timeline
from .selection import Selection, select_rows, shortened, size_in_page

_BYTES_FOR_MARKUP = 90_000  # of each section
_VALUED_ROWS = 100
AUTHORS = "comment-authors"


@dataclass
class SectionView:
    counts: Section
    selection: Selection
    timeline: Timeline | None
    heat_map: HeatMap | None
    names_people: bool
    valued_rows: list[Row]

    def is_many(self, key: str) -> bool:
        return self.names_people and is_many_people(key)

    @cached_property
    def contenders(self) -> list[tuple[str, float]]:
        """The largest keys that may be called the leader."""
        return [(key, count) for key, count in self.selection.words if not self.is_many(key)]

    @property
    def data(self) -> dict[str, Any]:
        counts, selection = self.counts, self.selection
        keys = {*(row.key for row in selection.rows), *selection.keys, *dict(selection.words)}
        return selection.as_data(counts.timeline) | {
            "total": counts.total,
            "rowCount": counts.rows,
            "unit": [counted(1, counts.unit).removeprefix("1 "), counts.unit],
            "headings": counts.headings,
            "keysRepeat": counts.keys_repeat,
            "many": sorted(filter(self.is_many, keys)),
            "months": {shortened(group): months for group, months in counts.group_timelines.items() if self.heat_map},
        }

    def size_of(self, count: float) -> int:
        """From 0 to 20. The area of a letter follows the count."""
        return min(round(20 * math.sqrt(count / (self.contenders or self.selection.words)[0][1])), 20)


def sections_of(results: Results, budget: int) -> list[SectionView]:
    """The smallest choose first, and leave what they do not need to the larger."""
    views, waiting = {}, sorted(results.summary.extractors, key=lambda section: (section.name != AUTHORS, section.rows))
    budget -= _BYTES_FOR_MARKUP * len(waiting)
    for place, section in enumerate(waiting):
        share = budget // min(len(waiting) - place, 2 if section.name == AUTHORS else len(waiting))
        selection = select_rows(section, results.rows(section.name), min(max(share, 20_000), 2_500_000))
        names_people = section.keys == "names" and results.summary.crawled
        valued = (row for row in results.rows(section.name) if row.valued) if section.has_values else ()
        view = SectionView(
            section,
            selection,
            Timeline.of(section.timeline),
            HeatMap.of(section.group_timelines),
            names_people,
            list(islice(valued, _VALUED_ROWS)),
        )
        views[section.name], budget = view, budget - size_in_page(view.data, list(selection.groups))
    return [views[section.name] for section in results.summary.extractors]
