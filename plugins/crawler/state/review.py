"""Judges a round when its queue is empty: which stored pages have gone, and which refusals leave comments uncounted."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from urllib.parse import parse_qsl, urlsplit

from crawl_and_count import Archive, Entry, without_paging
from crawl_and_count.web import is_later_page

from .frontier import Frontier
from .statuses import FORBIDDEN_BY_ROBOTS, HIDDEN_THREAD_PAGE, REFUSED_LIKE_MANY, State

_FEWEST_TOGETHER = 3
_SHARE_TOGETHER = 0.1
_SURELY_TOGETHER = 100
_SHARE_REFUSED = 0.25
_SAMPLED_PAGES = 5
_FOR_MEMBERS = re.compile(
    r"(?i)[^/]/(?:[^?]*[/?=&])?(?:u|users?|member\w*|profile\w*|account|ucp|log-?in|admin|wp-admin|search|posting"
    r"|newreply|reply|report|private|xmlrpc)\b|[?&;](?:action|mode|do)="
)


class Review:
    def __init__(self, archive: Archive, frontier: Frontier) -> None:
        self._archive, self._frontier = archive, frontier
        self._redirects = dict([*frontier.details(State.MOVED), *frontier.details(State.REDIRECTED)])
        self._revisited = 0
        self._staying: list[Entry] = []
        self.dead: list[Entry] = []
        self._moved: list[tuple[Entry, str, bool]] = []  # with where to, and whether for good
        self._shut: list[tuple[Entry, str]] = []
        for entry in [entry for entry in archive.entries.values() if entry.is_crawled]:
            if (state := frontier.state_of(entry.url)) not in (None, State.QUEUED):
                self._revisited += 1
                if state is State.STORED:
                    self._staying.append(entry)
                else:
                    self._sort(entry)

    def _sort(self, entry: Entry) -> None:
        url, is_for_good, passed = entry.url, True, set()
        while url in self._redirects and url not in passed:
            passed.add(url)
            is_for_good &= self._frontier.state_of(url) is State.MOVED
            url = self._redirects[url]
        state, detail, _ = self._frontier.look_up(url) or (None, "", None)
        if state is State.DEAD:
            self.dead.append(entry)
        elif state is State.STORED:
            self._moved.append((entry, url, is_for_good))
        elif state is State.FORBIDDEN and detail != FORBIDDEN_BY_ROBOTS:
            self._shut.append((entry, f"now answers {detail}"))
        elif state is State.SKIPPED and detail.startswith(("redirects", "not HTML")):
            self._shut.append((entry, "now leads to no page of the site"))

    @property
    def has_departures(self) -> bool:
        return bool(self.dead or self._moved)

    def settle_departures(self) -> None:
        """Remove the pages that are gone, and hold those whose going looks like a fault of the site."""
        archive = self._archive
        are_many = _are_many(len(self.dead), self._revisited) or self._are_many_discussions_dead()
        for entry in self.dead:
            if are_many or entry.held:
                archive.hold(entry, "turned to 404 together with many others")
            else:
                archive.remove(entry)
        for entry, cause in self._shut:
            archive.hold(entry, cause)
        for entry, target, is_for_good in self._moved:
            if successor := archive.stored(archive.guid_for(target)):
                archive.supersede(entry, successor, remove=is_for_good)

    def _are_many_discussions_dead(self) -> bool:
        """Lists and tag pages can outnumber the posts ten to one."""
        if (dead := sum(map(self._archive.has_comments, self.dead))) < 2:
            return False
        sample = sorted(self._staying, key=lambda entry: entry.guid)[:_SURELY_TOGETHER]
        share = sum(map(self._archive.has_comments, sample)) / max(len(sample), 1)
        return _are_many(dead, dead + share * len(self._staying))

    def mark_missing_comments(self) -> None:
        """Most refusals are of pages that nobody wants counted. Those of a thread's pages are a gap."""
        refused = list(self._frontier.details(State.FORBIDDEN))
        if not refused:
            return
        threads = {without_paging(entry.url): entry for entry in self._archive.pages}
        has_comments = cache(lambda guid: self._archive.has_comments(self._archive.entries[guid]))
        for url, reason in refused:
            first = threads.get(without_paging(url)) if reason == FORBIDDEN_BY_ROBOTS else None
            if first and has_comments(first.guid) and (is_later_page(url) or self._is_next_page(url, first)):
                self._frontier.settle(url, State.FORBIDDEN, HIDDEN_THREAD_PAGE)
        by_site = [
            url
            for url, reason in refused
            if reason not in (FORBIDDEN_BY_ROBOTS, HIDDEN_THREAD_PAGE)
            and not self._archive.stored(self._archive.guid_for(url))
        ]
        blocked = [url for url in by_site if not _FOR_MEMBERS.search(url)]
        if not _is_large_share(len(blocked), len(self._archive.pages)):
            blocked = []
        for urls, stored in self._refused_among_their_like(by_site):
            if any(has_comments(entry.guid) for entry in stored[:_SAMPLED_PAGES]):
                blocked += urls
        for url in set(blocked):
            self._frontier.settle(url, State.FAILED, REFUSED_LIKE_MANY)

    def _is_next_page(self, url: str, first: Entry) -> bool:
        """Some sites number their pages from 0."""
        page = self._archive.read(first)
        links = page.dom.select("a[href], link[rel~=next][href]") if page else []
        onward = (link.attr("href") or "" for link in links if link.matches("[rel~=next]") or link.text.strip() == "2")
        return page is not None and url in map(page.resolve, onward)

    def _refused_among_their_like(self, refused: list[str]) -> Iterator[tuple[list[str], list[Entry]]]:
        urls, stored = defaultdict[str, list[str]](list), defaultdict[str, list[Entry]](list)
        for url in refused:
            urls[_shape(url)].append(url)
        for entry in self._archive.pages if urls else ():
            stored[_shape(entry.url)].append(entry)
        for shape, alike in urls.items():
            if _is_large_share(len(alike), len(stored[shape])):
                yield alike, stored[shape]


def _are_many(dead: int, among: float) -> bool:
    share = dead / max(among, 1)
    return (
        dead >= _SURELY_TOGETHER or (dead >= _FEWEST_TOGETHER and share > _SHARE_TOGETHER) or (dead > 1 and share > 0.5)
    )


def _is_large_share(refused: int, stored: int) -> bool:
    return refused >= max(_FEWEST_TOGETHER, _SHARE_REFUSED * (refused + stored))


def _shape(url: str) -> str:
    """What the URLs of one kind of page have in common."""
    parts = urlsplit(url)
    folder, _, name = parts.path.rstrip("/").rpartition("/")
    script = name if parts.query else "0" * name.isdigit()
    return f"{parts.netloc}{re.sub(r'[0-9]+', '0', folder)}/{script}?{sorted(dict(parse_qsl(parts.query)))}"
