"""Learns a site's profile from a sample of its pages.

A page alone is too little to judge by: a thread of one post looks like nothing, and a widget looks like a thread.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from crawl_and_count import Page, SettingError
from crawl_and_count.messages import suggest
from crawl_and_count.web import date_order

from ..nesting import within_nesting_limit
from ..platforms import platforms, read_opener, templates_for
from ..profile import Profile
from ..second_views import only_copies
from ..template import check_selectors
from ..theme_lines import form_of
from .bylines import name_frames
from .choosing import challenge_rules, learn, learn_mail
from .copies import are_renumbered, keep_unmatched_views
from .divided import learn_divided
from .openers import learn_lone_posts, learn_opener
from .sampled import Sampled, guarded, read_by, unread, usual_look
from .stated import figure_selectors
from .theme_lines import theme_lines
from .titles import title_frame, title_selector
from .together import stand_together

_LARGEST_PAGE = 2**21


def survey(pages: Sequence[Page], urls: Sequence[str], given: Profile) -> tuple[Profile, bool]:
    """Give a profile that keeps all that is given, and whether copies must be known by their text."""
    _check(given)
    profile = replace(given, templates=[*given.templates], not_comments=[*given.not_comments])
    readable = (guarded(within_nesting_limit, page) for page in pages if len(page.body) < _LARGEST_PAGE)
    everything = [Sampled(page) for page in readable if page]
    by_url = only_copies(urls)
    orphans = given.only_copies | (by_url or set())
    views = [each for each in everything if each.is_second_view and each.page.url not in orphans]
    sample = [each for each in everything if each not in views] or everything
    for each in sample:
        each.found = read_by(each, templates_for(profile), profile)
    if profile.general:
        challenge_rules(sample, profile)
        learn_mail(unread(sample), profile)
        learn(sample, profile)
        learn_divided(sample, profile)
        learn_opener(sample, profile)
        learn_lone_posts(sample, profile)
        profile.templates_together |= not given.templates and stand_together(sample, profile)
    for each in sample:
        if opener := read_opener(each.page, profile):
            each.found = [opener, *(found for found in each.found if found.parts[0] != opener.parts[0])]
    found = [found for each in sample for found in each.found]
    rules = Counter(each.found[-1].comment.rule for each in sample if each.found)
    profile.rules = list(
        dict.fromkeys([*given.rules, *(rule for rule, _ in rules.most_common() if rule in platforms())])
    )
    profile.figures = list(dict.fromkeys([*given.figures, *figure_selectors(sample)]))
    profile.name_frames = list(dict.fromkeys([*given.name_frames, *name_frames(found)]))
    profile.theme_lines = frozenset([*map(form_of, given.theme_lines), *theme_lines(found)])
    profile.title = given.title or title_selector(sample)
    if not any(given.title_frame) and any(frame := title_frame(sample, profile.title)):
        profile.title_frame = frame
    profile.date_order = given.date_order or date_order(
        [each.when for each in found], sample[0].page.language if sample else ""
    )
    profile.usual = given.usual or usual_look(sample, len(urls))
    if any(each.found and not each.is_second_view for each in sample):
        profile.skip_second_views, profile.only_copies = True, orphans
        if views and by_url is None and profile.general:
            keep_unmatched_views(views, found, profile, is_whole_site=len(pages) == len(urls))
    return profile, are_renumbered(found)


def _check(given: Profile) -> None:
    try:
        check_selectors(*given.divided, *given.not_comments, *given.figures, given.title)
    except ValueError as error:
        raise SettingError("options.comment-authors", f"{error}.") from None
    for name in (name for name in given.rules if name not in platforms()):
        raise SettingError("options.comment-authors", f"there is no rule named '{name}'. {suggest(name, platforms())}")
