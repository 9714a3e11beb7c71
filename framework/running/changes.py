"""Compares two runs' comments. Both files are in the order of their threads, so only what differs is held."""

import filecmp
from collections import Counter
from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path

import msgspec

from ..results.results import read_comments
from ..results.summary import Changes, Leader
from ..settings.key_rules import KeyRules

_LISTED = 10

Trace = tuple[str, str, str, str]  # a comment's author, time, title and thread


def changes_between(old: Path, new: Path, since: str, names: KeyRules) -> Changes:
    """The old names are read by today's rules, so that an alias or an ignored name is no news."""
    if filecmp.cmp(old, new, shallow=False):
        return Changes(since)
    people: tuple[set[str], set[str]] = (set(), set())
    only: tuple[dict[str, Trace], dict[str, Trace]] = ({}, {})
    sides = (_threads(path, side, people[side], names) for side, path in enumerate((old, new)))
    for _, side, traces in merge(*sides, key=itemgetter(0, 1)):
        for comment_id, trace in traces.items():
            if only[1 - side].pop(comment_id, None) is None:
                only[side][comment_id] = trace
    # A comment to which its site gives no id gets another when it is edited.
    gone, added = (Counter(each.values()) for each in only)
    edited = Counter({trace: count for trace, count in (gone & added).items() if trace[1]})
    gone, added = gone - edited, added - edited
    newcomers = Counter(author for author, *_ in added.elements() if names.fold(author) not in people[0])
    threads = Counter((title or url, url) for *_, title, url in added.elements())
    return Changes(
        since,
        new_comments=added.total(),
        gone_comments=gone.total(),
        new_people=len(newcomers),
        gone_people=sorted({author for author, *_ in gone if names.fold(author) not in people[1]}),
        newcomers=[Leader(*pair) for pair in newcomers.most_common(_LISTED)],
        threads=[Leader(title, count, url) for (title, url), count in threads.most_common(_LISTED)],
        losers=[Leader(*pair) for pair in Counter(author for author, *_ in gone.elements()).most_common(_LISTED)],
    )


def _threads(path: Path, side: int, people: set[str], names: KeyRules) -> Iterator[tuple[bytes, int, dict[str, Trace]]]:
    for url, comments in groupby(read_comments(path), attrgetter("thread")):
        traces = {each.id: (name, each.time, each.title, url) for each in comments if (name := names.tidy(each.author))}
        people.update(names.fold(author) for author, *_ in traces.values())
        yield msgspec.json.encode(url), side, traces
