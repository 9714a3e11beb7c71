"""Counts the words of the comments in groups, to find those that set each group apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from ..counting.count_pass import keys_in
from ..counting.sieve import Sieve
from ..extraction.comment import Comment
from ..extraction.findings import find
from ..registry.choice import choose_extractors
from ..results.keyness import Keyword, keywords
from ..results.results import Results
from ..settings.key_rules import KeyRules
from .pipeline import Pipeline

WORDS = "comment-words"
_MOST_PEOPLE = 10


def keywords_of(pipeline: Pipeline, results: Results, by: str | None, most: int) -> dict[str, list[Keyword]]:
    """Give them for the comments that the site is narrowed to, as one group or `by` "author" or "year"."""
    sieve = Sieve(pipeline.site)
    taken = (comment.author for comment in results.all_comments() if sieve.takes(comment.time, comment.author))
    busiest = [name for name, _ in Counter(taken).most_common(_MOST_PEOPLE)] if by == "author" else []

    def group_of(comment: Comment) -> str:
        if not sieve.takes(comment.time, comment.author) or (busiest and comment.author not in busiest):
            return ""
        return comment.author if busiest else comment.time[:4] if by else "all"

    groups = _keywords_by_group(pipeline, results.all_comments(), group_of, most)
    return {group: groups[group] for group in busiest or sorted(groups)}


def _keywords_by_group(
    pipeline: Pipeline, comments: Iterable[Comment], group_of: Callable[[Comment], str], most: int
) -> dict[str, list[Keyword]]:
    """A comment whose group is empty counts only among the rest."""
    site = pipeline.surveyed(replace(pipeline.site, extract=[WORDS]))
    extractor = choose_extractors(site, pipeline.context.catalog)[0][0]
    rules, everything, groups = KeyRules(site, extractor), Counter[str](), defaultdict[str, Counter[str]](Counter)
    for comment in comments:
        words = [word for passage in find(extractor, comment).passages for word in keys_in(extractor, rules, passage)]
        everything.update(words)
        if group := group_of(comment):
            groups[group].update(words)
    return {group: keywords(words, everything, most) for group, words in groups.items()}
