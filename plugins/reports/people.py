"""What the report says of each person, from the records. None of it is a comment's text."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappush, heappushpop
from itertools import chain, zip_longest
from typing import Any

from crawl_and_count import Comment, Row

from .selection import link_or_nothing, shortened, size_in_page

_MOST_PEOPLE = 5000
_MOST_LINKS = 45_000
_FEWEST_LINKS_EACH = 3
_LISTED = 5

Thread = tuple[str, str]  # its title and URL


@dataclass(slots=True)
class _Person:
    links_per_year: int
    thread_count: int = 0
    threads: list[tuple[int, Thread]] = field(default_factory=list)  # heaps of the largest, and of each year's latest
    comments: dict[str, list[tuple[str, str, Thread]]] = field(default_factory=dict)

    def lists(self) -> tuple[list[tuple[int, Thread]], list[tuple[str, str, Thread]]]:
        """The busiest threads, and comments from each year in turn."""
        years = [sorted(self.comments[year], reverse=True) for year in sorted(self.comments, reverse=True)]
        # Most links are their thread's URL and an anchor.
        comments = [
            (day, url.removeprefix(thread[1]) if url.startswith(f"{thread[1]}#") else url, thread)
            for day, url, thread in filter(None, chain.from_iterable(zip_longest(*years)))
        ]
        return sorted(self.threads, reverse=True), comments


def thread_of(comments: Sequence[Comment]) -> Thread:
    first = comments[0]
    return shortened(first.title or first.thread, 120), link_or_nothing(first.thread)


class People:
    def __init__(self, rows: Sequence[Row]) -> None:
        """The rows have years in the place of months."""
        most = self._most_links = _largest_share([int(row.count) for row in rows[:_MOST_PEOPLE]], _MOST_LINKS)
        self._people = {
            row.key: _Person(most if row.count <= most else max(most // max(len(row.months), 1), 1))
            for row in rows[:_MOST_PEOPLE]
        }

    def add_thread(self, thread: Thread, comments: Sequence[Comment]) -> None:
        for name, count in Counter([comment.author for comment in comments]).items():
            if person := self._people.get(name):
                person.thread_count += 1
                (heappush if len(person.threads) < _LISTED else heappushpop)(person.threads, (count, thread))
        for comment in comments:
            if (person := self._people.get(comment.author)) and (url := link_or_nothing(comment.url)):
                latest = person.comments.setdefault(comment.time[:4], [])
                (heappush if len(latest) < person.links_per_year else heappushpop)(
                    latest, (comment.time[:10], url, thread)
                )

    def as_data(
        self, pairs: Counter[tuple[str, str]], keywords: Mapping[str, list[str]], budget: int
    ) -> dict[str, Any]:
        """With fewer links for each, and then fewer people, until it fits in so many bytes."""
        answers, answered_by = defaultdict[str, list[Any]](list), defaultdict[str, list[Any]](list)
        for (writer, answered), count in pairs.most_common():
            answers[writer].append((shortened(answered), count))
            answered_by[answered].append((shortened(writer), count))
        pairings = {
            name: [figure for lists in (answers, answered_by) for figure in (len(lists[name]), lists[name][:_LISTED])]
            for name in self._people
        }
        links, shown = self._most_links, [(name, *person.lists()) for name, person in self._people.items()]
        while True:
            places = defaultdict[Thread, int]()
            places.default_factory = places.__len__
            people = [
                [
                    shortened(name),
                    self._people[name].thread_count,
                    [(places[thread], count) for count, thread in threads],
                    [(day, places[thread], link) for day, link, thread in sorted(comments[:links], reverse=True)],
                    keywords.get(name, []),
                    *pairings[name],
                ]
                for name, threads, comments in shown
            ]
            if (size := size_in_page(people, list(places))) <= budget:
                return {"people": people, "threads": list(places)}
            if links > _FEWEST_LINKS_EACH:
                counts = sorted((min(len(comments), links) for _, _, comments in shown), reverse=True)
                excess = (size - budget) / size_in_page([person[3] for person in people])  # as a share of the links
                kept = max(1 - excess, 0.5)  # threads go with their links, which may save far more
                links = min(_largest_share(counts, int(sum(counts) * kept)), links - 1)
            else:
                shown = shown[: int(len(shown) * min(budget / size, 0.9))]


def _largest_share(counts: list[int], total: int) -> int:
    """The most that each may have, if all together may have `total`. The counts are in falling order."""
    for place, count in enumerate(reversed(counts)):
        if count * (len(counts) - place) > total:
            return max(total // (len(counts) - place), _FEWEST_LINKS_EACH)
        total -= count
    return max(counts, default=0) + 1
