"""Several sites' counts, side by side."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from .people import is_many_people
from .results import Results
from .summary import Leader, Section, Summary


class ComparedSite(Struct):
    """A compared site has its summary, and the section of the extractor that is compared."""

    title: str
    summary: Summary
    section: Section

    @property
    def leaders(self) -> list[tuple[int | None, Leader]]:
        """Each with its rank. Equal counts share one, and a name that many people share has none."""
        ranked = [
            each for each in self.section.leaders if not (self.section.keys == "names" and is_many_people(each.key))
        ]
        return [
            (1 + sum(other.count > each.count for other in ranked) if each in ranked else None, each)
            for each in self.section.leaders
        ]


class Comparison(Struct):
    """A comparison has the sites, and each key that several share, with its count on each, the most shared first."""

    sites: list[ComparedSite]
    shared: list[tuple[str, list[int | float]]]


def compare(all_results: Sequence[Results], extractor: str) -> Comparison:
    sites, spellings = [], dict[str, str]()
    counts = defaultdict[str, list[int | float]](lambda: [0] * len(all_results))
    titles = [results.summary.title or results.summary.site for results in all_results]
    for place, (results, title) in enumerate(zip(all_results, titles, strict=True)):
        label = f"{title} ({place + 1})" if titles.count(title) > 1 else title
        sites.append(ComparedSite(label, results.summary, results.section(extractor)))
        for row in results.rows(extractor):
            folded = unicodedata.normalize("NFC", row.key.casefold())
            counts[spellings.setdefault(folded, row.key)][place] += row.count
    shared = [(name, each) for name, each in counts.items() if sum(map(bool, each)) > 1 and not is_many_people(name)]
    # A name with one comment on the second site says less than one that is at home on both.
    shared.sort(key=lambda pair: (-sum(map(bool, pair[1])), -sorted(pair[1])[-2], -sum(pair[1]), pair[0]))
    return Comparison(sites, shared)
