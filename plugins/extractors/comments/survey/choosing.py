"""Chooses the templates for the pages that no rule reads."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from crawl_and_count import Page
from crawl_and_count.extraction import GENERAL

from ..found import Found
from ..general import best_run
from ..general.outline import Outline
from ..mail import is_correspondence, read_mail
from ..profile import Profile
from ..template import Template, is_plain
from .evidence import (
    adds_opening_posts,
    are_a_teams_articles,
    are_articles,
    are_lists,
    authors_of,
    bears_out,
    is_a_forum,
    is_furniture,
    loses_words,
    merit,
    mixes_in,
    reads_alike,
    states_replies,
)
from .learning import learn_template
from .sampled import Readings, Sampled, agreement, guarded, read_by, unread
from .selectors import selector_for_all

_FEWER_SIGNS = 3  # of a forum, where other pages can bear them out
_MOST_TEMPLATES = 12
_PAGES_FOR_MAIL = 4
_PAGES_FOR_A_CHALLENGE = 40


class _Candidate(NamedTuple):
    template: Template | None
    readings: Readings
    item: str
    is_borne_out: bool


def learn(sample: list[Sampled], profile: Profile) -> None:
    """Add templates for the unread pages. Once threads are known, a new kind of block must show that it is no list."""
    known = len(profile.templates)
    for template, readings, item, is_borne_out in _candidates(unread(sample), profile):
        new = {each: found for each, found in readings.items() if not each.found}
        item = template.item if template else item
        if is_furniture(readings):
            profile.not_comments.append(item)
        elif are_articles(new):
            continue
        elif _knows_threads(sample, len(new)) and (are_lists(new) or are_a_teams_articles(new) or not is_borne_out):
            # Bare tags may hold threads on other pages.
            if not is_plain(item) and not any(_touches(item, found) for each in sample for found in each.found):
                profile.not_comments.append(item)
        elif template and _does_harm(template, sample, profile):
            continue
        elif template and new and len(profile.templates) - known < _MOST_TEMPLATES:
            if adds_opening_posts(readings):
                _adopt(template, readings, profile, place=known)
            else:
                _adopt(template, new, profile)
        else:
            for each, found in new.items():
                each.found = found


def _knows_threads(sample: list[Sampled], against: int) -> bool:
    """A few pages that only the detector has read are no match for a kind of block that stands on many."""
    read = [each.found for each in sample if each.found]
    return any(found[-1].places is None for found in read) or len(read) * 10 > against


def _does_harm(template: Template, sample: list[Sampled], profile: Profile) -> bool:
    """It would come before the platforms' rules, so it would take their pages, even where it misses authors there."""
    by_rules = (each for each in sample if each.found and each.found[0].comment.rule != GENERAL)
    readings = ((read_by(each, [template], profile), each.found) for each in by_rules)
    return any(own and not authors_of(own) >= authors_of(found) for own, found in readings)


def _touches(selector: str, found: Found) -> bool:
    return bool(found.parts[0].closest(selector) or found.parts[0].select_one(selector))


def learn_mail(pages: list[Sampled], profile: Profile) -> None:
    """An article may quote an e-mail, but no site does so on page after page."""
    readings = {each: found for each in pages if (found := guarded(read_mail, each.page))}
    are_many = len(readings) >= min(len(pages) / 2, _PAGES_FOR_MAIL)
    if are_many and any(is_correspondence(each.page) for each in readings):
        profile.mail = True
        for each, found in readings.items():
            each.found = found


def challenge_rules(sample: list[Sampled], profile: Profile) -> None:
    """Where a platform's rule falls short of the site's own figures, a template that meets them comes first."""
    by_rule = defaultdict[str, list[Sampled]](list)
    for each in (each for each in sample if each.found and not _is_read_by(profile.templates, each)):
        by_rule[each.found[0].comment.rule].append(each)
    for pages in (each[:_PAGES_FOR_A_CHALLENGE] for each in by_rule.values()):
        agreeing = agreement((each, each.found) for each in pages)
        if agreeing * 2 < sum(bool(each.own_figures) for each in pages):
            for template, readings, _, _ in _candidates(pages, profile):
                # A little more may be no more than each article's byline.
                finds_more = sum(map(len, readings.values())) > 1.1 * sum(len(each.found) for each in pages)
                if template and finds_more and agreement(readings.items()) > max(2 * agreeing, len(pages) / 2):
                    _adopt(template, readings, profile)
                    break


def _is_read_by(templates: list[Template], sampled: Sampled) -> bool:
    return any(sampled.found[0].parts[0].matches(template.item) for template in templates)


def _adopt(template: Template, readings: Readings, profile: Profile, place: int | None = None) -> None:
    profile.templates.insert(len(profile.templates) if place is None else place, template)
    for each, found in readings.items():
        each.found = found


def _candidates(pages: list[Sampled], profile: Profile) -> list[_Candidate]:
    """Each kind of block that the detector finds, with its template if one reads it alike, the likeliest first."""
    candidates: list[_Candidate] = []
    kinds = list(_detected_kinds(pages, profile))
    threads = {each for _, detected, _ in kinds for each in detected}
    for item, detected, is_sure in kinds:
        template = learn_template(item, list(detected.values()))
        readings = {each: found for each in pages if template and (found := read_by(each, [template], profile))}
        if not reads_alike(readings, detected) or loses_words(readings, detected):
            template, readings = None, detected
        elif template and not template.forum and states_replies(readings):
            template = replace(template, forum=True)
            readings = {each: read_by(each, [template], profile) for each in readings}
        if is_sure or (template and is_a_forum(readings)):
            candidates.append(_Candidate(template, readings, item, bears_out(threads, readings)))
    pure = (each for each in candidates if not any(mixes_in(each.readings, other.readings) for other in candidates))
    return sorted(pure, key=lambda each: (each.is_borne_out, merit(each.readings)), reverse=True)


def _detected_kinds(pages: list[Sampled], profile: Profile) -> Iterator[tuple[str, Readings, bool]]:
    """With whether any page alone made it clear that they are comments."""
    kinds, sure = defaultdict[str, Readings](dict), set()
    for each in pages:
        found, is_sure = _detect(each, profile)
        if found:
            heads = [one.parts[0] for one in found]
            known = (item for item in kinds if all(head.matches(item) for head in heads))
            kinds[item := next(known, None) or selector_for_all(heads)][each] = found
            sure |= {item} if is_sure else set()
    largest = sorted(kinds, key=lambda item: -sum(map(len, kinds[item].values())))[: 2 * _MOST_TEMPLATES]
    return ((item, kinds[item], item in sure) for item in largest)


def _detect(sampled: Sampled, profile: Profile) -> tuple[list[Found], bool]:
    def detect(page: Page) -> tuple[list[Found], bool]:
        outline = Outline(page, profile.not_comments)
        stated = {each.count for each in sampled.own_figures.values() if each.count > 1}
        found = best_run(outline, profile, stated)
        return (found, True) if found else (best_run(outline, profile, stated, _FEWER_SIGNS), False)

    return guarded(detect, sampled.page) or ([], False)
