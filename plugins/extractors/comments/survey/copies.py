"""Learns how a site shows a comment more than once."""

from collections import defaultdict
from itertools import combinations, starmap

from msgspec.structs import replace

from crawl_and_count import Comment
from crawl_and_count.extraction import lasting_words

from ..found import Found
from ..platforms import templates_for
from ..profile import Profile
from ..second_views import is_search_result
from .choosing import learn
from .sampled import Sampled, read_by, unread

_MOST_COMPARED = 10


def are_renumbered(found: list[Found]) -> bool:
    """Whether comments stand again on other pages with other ids, as when a blog was imported twice."""
    copies = defaultdict[tuple[str, str], list[Comment]](list)
    for comment in (each.comment for each in found if each.comment.id):
        copies[comment.author, comment.text[:200]].append(comment)
    pairs = (pair for same in copies.values() for pair in combinations(same[:_MOST_COMPARED], 2))
    return sum(starmap(_is_renumbered, pairs)) > 1


def _is_renumbered(one: Comment, other: Comment) -> bool:
    if one.id == other.id:
        return False
    if one.thread == other.thread:  # Disqus and WordPress each keep the other's comments
        return one.rule != other.rule
    return len(one.time) > 10 and (one.time[:16], one.title) == (other.time[:16], other.title)


def keep_unmatched_views(views: list[Sampled], originals: list[Found], profile: Profile, is_whole_site: bool) -> None:
    """Where URLs do not tell which thread a view is of, its posts do. In a mere sample, only their authors can."""

    def marks(some: list[Found]) -> set[tuple[str, str]]:
        traits = (
            (each.comment, trait)
            for each in some
            for trait in (lasting_words(each.comment.text)[:20], each.comment.time[:16])
        )
        return {(comment.author, trait * is_whole_site) for comment, trait in traits if trait or not is_whole_site}

    trial = replace(profile, templates=[], not_comments=[*profile.not_comments])
    views = [each for each in views if not is_search_result(each.page)]
    for each in views:
        each.found = read_by(each, templates_for(profile), profile)
    learn(unread(views), trial)
    known = marks(originals)
    unmatched = [each for each in views if each.found and known.isdisjoint(marks(each.found))]
    if unmatched and (is_whole_site or len(unmatched) > 0.8 * len(views)):
        profile.templates += trial.templates
        profile.only_copies |= {each.page.url for each in unmatched}
        profile.skip_second_views = is_whole_site
