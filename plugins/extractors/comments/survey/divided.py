"""Learns in which elements only a rule stands between two comments."""

from collections import Counter

from msgspec.structs import replace

from ..divided import may_be_divided, with_parts
from ..found import elements
from ..profile import Profile
from ..template import for_divided_pages
from .choosing import learn
from .sampled import Sampled
from .selectors import placed

_MOST_CONTAINERS = 2
_MOST_RULES = 40


def learn_divided(sample: list[Sampled], profile: Profile) -> None:
    pages = [each for each in sample if may_be_divided(each.page, each.found)]
    for container in _divided_containers(pages):
        twins = {each: Sampled(twin) for each in pages if (twin := with_parts(each.page, container))}
        trial = replace(profile, templates=[], not_comments=[*profile.not_comments])
        learn([*twins.values(), *(each for each in sample if each.found and each not in twins)], trial)
        finds_more = sum(len(divided.found) - len(each.found) for each, divided in twins.items()) > 0
        if finds_more and (templates := for_divided_pages(trial.templates)):
            profile.templates += templates
            profile.divided = [*profile.divided, container]
            for each, divided in twins.items():
                each.found = divided.found or each.found
            pages = [each for each in pages if not (each in twins and twins[each].found)]


def _divided_containers(pages: list[Sampled]) -> list[str]:
    """One page with many rules says more than many pages with a few, which any theme has."""
    weights = Counter[str]()
    for each in pages:
        parents = elements(rule.parent for rule in each.page.dom.select("hr")[:_MOST_RULES] if rule.parent)
        weights.update({container: rules**2 for container, rules in Counter(map(placed, parents)).items()})
    return [container for container, _ in weights.most_common(_MOST_CONTAINERS)]
