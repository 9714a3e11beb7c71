"""Counts the words of the comments in groups, to find those that set each group apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from html import escape
from itertools import chain, islice

from msgspec.structs import replace

from ..counting.count_pass import keys_in
from ..extraction.comment import Comment
from ..extraction.extractor import COMMENT_FINDER
from ..extraction.findings import find
from ..registry.catalog import Catalog
from ..registry.choice import choose_extractors, surveyed_on
from ..results.keyness import Keyword, keywords
from ..results.results import Results
from ..settings.key_rules import KeyRules
from ..settings.sieve import Sieve
from ..settings.site import Site
from ..web.page import Page

WORDS = "comment-words"
_MOST_PEOPLE = 10
_PEOPLE_IN_A_REPORT = 300
_SAMPLED_COMMENTS = 100


def keywords_of(site: Site, catalog: Catalog, results: Results, by: str | None, most: int) -> dict[str, list[Keyword]]:
    """Give them for the comments that the site is narrowed to, as one group or `by` "author" or "year"."""
    sieve = Sieve(site)
    taken = (comment.author for comment in results.all_comments() if sieve.takes(comment.time, comment.author))
    busiest = [name for name, _ in Counter(taken).most_common(_MOST_PEOPLE)] if by == "author" else []

    def group_of(comment: Comment) -> str:
        if not sieve.takes(comment.time, comment.author) or (busiest and comment.author not in busiest):
            return ""
        return comment.author if busiest else comment.time[:4] if by else "all"

    groups = _keywords_by_group(site, catalog, results.all_comments(), group_of, most)
    return {group: groups.get(group, []) for group in busiest or sorted(groups)}


def keywords_of_people(site: Site, catalog: Catalog, results: Results) -> dict[str, list[str]]:
    """Give them for the busiest people, if words and comments have been counted."""
    names = {section.name for section in results.summary.extractors}
    if COMMENT_FINDER not in names or names.isdisjoint(("words", WORDS)):
        return {}
    busiest = {row.key for row in islice(results.rows(COMMENT_FINDER), _PEOPLE_IN_A_REPORT)}
    groups = _keywords_by_group(
        site, catalog, results.comments(), lambda each: each.author * (each.author in busiest), 12
    )
    return {name: [each.word for each in found] for name, found in groups.items()}


def _keywords_by_group(
    site: Site, catalog: Catalog, comments: Iterable[Comment], group_of: Callable[[Comment], str], most: int
) -> dict[str, list[Keyword]]:
    """A comment whose group is empty counts only among the rest."""
    comments = iter(comments)
    first = list(islice(comments, _SAMPLED_COMMENTS))
    sample = Page("file:///", "".join(f"<p>{escape(each.text[:500])}" for each in first).encode(), "utf-8")
    site = surveyed_on(replace(site, extract=[WORDS]), catalog, [sample])  # for their language
    extractor = choose_extractors(site, catalog)[0][0]
    rules, groups = KeyRules(site, extractor), defaultdict[str, Counter[str]](Counter)
    for comment in chain(first, comments):
        for passage in find(extractor, comment).passages:
            groups[group_of(comment)].update(keys_in(extractor, rules, passage))
    everything = groups.pop("", Counter())
    for words in groups.values():
        everything.update(words)
    return {group: keywords(words, everything, most) for group, words in groups.items()}
