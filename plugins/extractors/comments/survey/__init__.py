"""Learns a site's profile from a sample of its pages.

A page alone is too little to judge by: a thread of one post looks like nothing, and a widget looks like a thread.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec.structs import replace

from crawl_and_count import Page, SettingError
from crawl_and_count.extraction import ExtractorFailure, Guard, lasting_words
from crawl_and_count.messages import suggest
from crawl_and_count.web import date_order

from ..divided import PART, with_parts
from ..found import Found, elements
from ..general import best_run
from ..general.outline import Outline
from ..mail import read_mail
from ..nesting import within_nesting_limit
from ..platforms import platforms, read_opener, read_templates, templates_for
from ..profile import Profile
from ..second_views import is_search_result, only_copies
from ..template import Template, check_selectors
from .learning import learn_template
from .sampled import Sampled, agreement
from .selectors import placed, selector_for_all
from .stated import figure_selectors
from .titles import title_selector

T = TypeVar("T")

_FEWER_SIGNS = 3  # of a forum, where other pages can bear them out
_LARGEST_PAGE = 2**21
_MOST_TEMPLATES = 12
_PAGES_FOR_FURNITURE = 3
_PAGES_FOR_MAIL = 4
_MOST_CONTAINERS = 2

Readings = dict[Sampled, list[Found]]


def survey(pages: Sequence[Page], urls: Sequence[str], given: Profile) -> Profile:
    """Give a profile that keeps all that is given."""
    _check(given)
    profile = replace(given, templates=[*given.templates], not_comments=[*given.not_comments])
    readable = (_guarded(within_nesting_limit, page) for page in pages if len(page.body) < _LARGEST_PAGE)
    everything = [Sampled(page) for page in readable if page]
    by_url = only_copies(urls)
    orphans = given.only_copies | (by_url or set())
    views = [each for each in everything if each.is_second_view and each.page.url not in orphans]
    sample = [each for each in everything if each not in views] or everything
    for each in sample:
        each.found = _read(each, list(templates_for(profile)), profile)
    if profile.general:
        _challenge_rules(sample, profile)
        _learn_mail(_unread(sample), profile)
        _learn(_unread(sample), profile)
        _learn_divided(_unread(sample), profile)
    for each in sample:
        if profile.platforms and (opener := read_opener(each.page, profile)):
            each.found = [opener, *(found for found in each.found if found.parts[0] != opener.parts[0])]
    found = [found for each in sample for found in each.found]
    rules = Counter(each.found[-1].comment.rule for each in sample if each.found)
    profile.rules = list(
        dict.fromkeys([*given.rules, *(rule for rule, _ in rules.most_common() if rule in platforms())])
    )
    profile.figures = list(dict.fromkeys([*given.figures, *figure_selectors(sample)]))
    profile.title = given.title or title_selector(sample)
    profile.date_order = given.date_order or date_order(
        [each.when for each in found], sample[0].page.language if sample else ""
    )
    if any(each.found and not each.is_second_view for each in sample):
        profile.skip_second_views, profile.only_copies = True, orphans
        if by_url is None and profile.general:
            _keep_unmatched_views(views, found, profile, is_whole_site=len(pages) == len(urls))
    return profile


def _keep_unmatched_views(views: list[Sampled], originals: list[Found], profile: Profile, is_whole_site: bool) -> None:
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
        each.found = _read(each, list(templates_for(profile)), profile)
    _learn(_unread(views), trial)
    known = marks(originals)
    unmatched = [each for each in views if each.found and known.isdisjoint(marks(each.found))]
    if unmatched and (is_whole_site or len(unmatched) > 0.8 * len(views)):
        profile.templates += trial.templates
        profile.only_copies |= {each.page.url for each in unmatched}
        profile.skip_second_views = is_whole_site


def _check(given: Profile) -> None:
    try:
        check_selectors(*given.divided, *given.not_comments, *given.figures, given.title)
    except ValueError as error:
        raise SettingError("options.comment-authors", f"{error}.") from None
    for name in (name for name in given.rules if name not in platforms()):
        raise SettingError("options.comment-authors", f"there is no rule named '{name}'. {suggest(name, platforms())}")


def _unread(sample: list[Sampled]) -> list[Sampled]:
    return [each for each in sample if not each.found]


def _learn_mail(pages: list[Sampled], profile: Profile) -> None:
    """An article may quote an e-mail, but no site does so on page after page."""
    readings = {each: found for each in pages if (found := _guarded(read_mail, each.page))}
    if readings and len(readings) >= min(len(pages) / 2, _PAGES_FOR_MAIL):
        profile.mail = True
        for each, found in readings.items():
            each.found = found


def _learn_divided(pages: list[Sampled], profile: Profile) -> None:
    rules = (rule.parent for each in pages for rule in each.page.dom.select("hr")[:20] if rule.parent)
    for container, _ in Counter(map(placed, elements(rules))).most_common(_MOST_CONTAINERS):
        twins = {each: Sampled(twin) for each in _unread(pages) if (twin := with_parts(each.page, container))}
        trial = replace(profile, templates=[], not_comments=[*profile.not_comments])
        _learn(list(twins.values()), trial)
        if templates := [template for template in trial.templates if PART in template.item]:
            profile.templates += templates
            profile.divided = [*profile.divided, container]
            for each, divided in twins.items():
                each.found = divided.found


def _guarded(function: Callable[[Page], T], page: Page) -> T | None:
    with suppress(ExtractorFailure):  # the count reports it
        return Guard().run(function, page, len(page.body))
    return None


def _read(sampled: Sampled, templates: list[Template], profile: Profile) -> list[Found]:
    found, is_sure = _guarded(lambda page: read_templates(page, templates, profile), sampled.page) or ([], False)
    return found if is_sure else []


def _challenge_rules(sample: list[Sampled], profile: Profile) -> None:
    """Where a platform's rule falls short of the site's own figures, a template that meets them comes first."""
    by_rule = defaultdict[str, list[Sampled]](list)
    for each in (each for each in sample if each.found and not _is_read_by(profile.templates, each)):
        by_rule[each.found[0].comment.rule].append(each)
    for pages in by_rule.values():
        agreeing = agreement((each, each.found) for each in pages)
        if agreeing * 2 < sum(bool(each.own_figures) for each in pages):
            for template, readings, _ in _candidates(pages, profile):
                finds_more = sum(map(len, readings.values())) > sum(len(each.found) for each in pages)
                if template and finds_more and agreement(readings.items()) > max(2 * agreeing, len(pages) / 2):
                    _adopt(template, readings, profile)
                    break


def _is_read_by(templates: list[Template], sampled: Sampled) -> bool:
    return any(sampled.found[0].parts[0].matches(template.item) for template in templates)


def _learn(pages: list[Sampled], profile: Profile) -> None:
    known = len(profile.templates)
    for template, readings, item in _candidates(pages, profile):
        new = {each: found for each, found in readings.items() if not each.found}
        if _is_furniture(readings):
            profile.not_comments.append(template.item if template else item)
        elif template and new and len(profile.templates) - known < _MOST_TEMPLATES:
            _adopt(template, new, profile)
        else:
            for each, found in new.items():
                each.found = found


def _adopt(template: Template, readings: Readings, profile: Profile) -> None:
    profile.templates.append(template)
    for each, found in readings.items():
        each.found = found


def _states_replies(readings: Readings) -> bool:
    """Whether the site's figures leave out one post of each thread, which then opens it."""
    stating = [(each, found) for each, found in readings.items() if each.own_figures]
    one_short = sum(any(own.count == len(found) - 1 for own in each.own_figures.values()) for each, found in stating)
    return one_short > max(1, len(stating) / 2)


def _candidates(pages: list[Sampled], profile: Profile) -> list[tuple[Template | None, Readings, str]]:
    """Each kind of block that the detector finds, with its template if one reads it alike, the likeliest first."""
    candidates: list[tuple[Template | None, Readings, str]] = []
    for item, detected, is_sure in _detected_kinds(pages, profile):
        template = learn_template(item, list(detected.values()))
        readings = {each: found for each in pages if template and (found := _read(each, [template], profile))}
        if not _reads_alike(readings, detected):
            template, readings = None, detected
        elif template and not template.forum and _states_replies(readings):
            template = replace(template, forum=True)
            readings = {each: _read(each, [template], profile) for each in readings}
        if is_sure or (template and _is_a_forum(readings)):
            candidates.append((template, readings, item))
    return sorted(candidates, key=lambda candidate: _merit(candidate[1]), reverse=True)


def _merit(readings: Readings) -> tuple[bool, int, int]:
    """What is never found twice on a page may be the element around all posts."""
    sizes = list(map(len, readings.values()))
    return max(sizes, default=0) > 1, agreement(readings.items()), sum(sizes)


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

    return _guarded(detect, sampled.page) or ([], False)


def _reads_alike(readings: Readings, detected: Readings) -> bool:
    same = total = 0
    for each, found in detected.items():
        wanted, read = (Counter(one.comment.author for one in some) for some in (found, readings.get(each, [])))
        same, total = same + (wanted & read).total(), total + (wanted | read).total()
    return same >= 0.8 * total


def _said(found: Found) -> tuple[str, str]:
    return found.comment.author, lasting_words(found.comment.text)[:100]


def _is_furniture(readings: Readings) -> bool:
    """The same few blocks stand on the pages of many threads."""
    titles = defaultdict[tuple[str, ...], set[str]](set)
    for each, found in readings.items():
        for one in (one for one in found if len(one.comment.text) > 20):
            titles[(*_said(one), one.comment.time)].add(each.page.title)
    everywhere = max(_PAGES_FOR_FURNITURE, 0.3 * len({each.page.title for each in readings}))
    repeated = sum(len(seen) for seen in titles.values() if len(seen) >= everywhere)
    return repeated > 0.8 * sum(map(len, readings.values()))


def _is_a_forum(readings: Readings) -> bool:
    """No page was enough alone, but together they show people who return, and posts in the order of time."""
    posts = {_said(one): one for found in readings.values() for one in found}
    authors = Counter(author for author, _ in posts)
    threads = [[one.comment.time for one in found] for found in readings.values() if len(found) > 1]
    in_order = sum(times == sorted(times) for times in threads)
    is_dated = sum(bool(one.when) for one in posts.values()) >= 0.9 * len(posts)
    return len(readings) > 1 and 1 < len(authors) < len(posts) and is_dated and in_order >= 0.8 * len(threads) > 0
