"""Finds a page's comments: by the site's own templates, by a known platform's rule, or else by the general detector."""

from collections.abc import Sequence
from typing import Any

import msgspec

from crawl_and_count import Comment, Note, Page
from crawl_and_count.extraction import Batch, Figure, Surprise, complete_comments
from crawl_and_count.web import date_order

from .batches import comments_in
from .divided import may_be_divided, may_hide_a_thread, with_parts
from .embeds import embedded_service, remedy_for
from .figures import figures_on
from .found import Found, is_pingback
from .mail import read_mail
from .names import unframed
from .nesting import within_nesting_limit
from .platforms import own_templates, read_opener, read_page, read_templates
from .profile import Profile
from .replies import link_replies
from .second_views import is_second_view
from .template import for_divided_pages
from .theme_lines import drop_theme_lines
from .titles import set_titles


def find_comments(page: Page, **options: Any) -> list[Comment | Note | Figure | Surprise]:
    if isinstance(page, Batch):
        return [*comments_in(page)]
    profile = Profile(**options)
    given, (found, share) = page, read_page(page, profile)
    # Past the parser's limit an element loses what it holds, so there some item would have no author.
    if share < 1 and (page := within_nesting_limit(page)) is not given:
        found, share = read_page(page, profile)
    found, notes = _with_other_ways(page, profile, found, is_sure=share > 0)
    given.comment_parts = {part: each.comment for each in found for part in each.parts}
    if profile.skip_second_views and is_second_view(page) and page.url not in profile.only_copies:
        # Where the posts have their ids, they are known for copies anyway.
        found = [each for each in found if each.comment.id and each.comment.rule in profile.rules]
        if not found:
            return []
    service = None if found else embedded_service(page)
    if service:
        notes = [
            Note(
                f"Comments are loaded by a script ({service}), so they are not in the pages and cannot be counted. "
                f"{remedy_for(service)}."
            )
        ]
    comments = [each.comment for each in found]
    for each in found if profile.name_frames else ():
        each.comment.author = unframed(each.comment.author, each.parts[0], profile.name_frames)
    if comments:
        set_titles(page, comments, profile)
        complete_comments(comments, page)
        link_replies(page, found)
    for comment in comments if profile.theme_lines else ():  # last, so that no id depends on them
        drop_theme_lines(comment, profile.theme_lines)
    surprises = [Surprise(len(found) or 1)] if _is_surprising(page, found, profile) else []
    return [*comments, *notes, *figures_on(page, profile.figures, found, service), *surprises]


def _is_surprising(page: Page, found: list[Found], profile: Profile) -> bool:
    """Whether it may have a thread that no template reads, or settles an order of dates that the sample did not."""
    if not found:
        return profile.general and may_hide_a_thread(page, profile)
    if len(found) > 1 and found[-1].places is not None:
        return True
    first = found[0].when
    is_in_numbers = first.count("/") > 1 or (first.count("-") > 1 and not first.lstrip()[:4].isdigit())
    return not profile.date_order and is_in_numbers and bool(date_order([each.when for each in found], page.language))


def survey_comments(pages: Sequence[Page], urls: Sequence[str], **options: Any) -> dict[str, Any]:
    from .survey import survey

    templated = [page for page in pages if not isinstance(page, Batch)]
    profile, match_by_text = survey(templated, urls, Profile(**options))
    return {**msgspec.to_builtins(profile), "match_by_text": match_by_text}


def _with_other_ways(page: Page, profile: Profile, found: list[Found], is_sure: bool) -> tuple[list[Found], list[Note]]:
    notes: list[Note] = []
    if profile.divided and may_be_divided(page, found) and (twin := with_parts(page, ", ".join(profile.divided))):
        parts, share = read_templates(twin, for_divided_pages(own_templates(profile)), profile)
        found, is_sure = (parts, share > 0) if len(parts) > len(found) else (found, is_sure)
    if not found and profile.mail and (found := read_mail(page, profile.date_order)):
        return found, []
    opener = read_opener(page, profile)
    usual, post = profile.usual, opener.parts[0] if opener else None
    if profile.general and not is_sure and (found or not (usual and usual.covers(page, post))):
        from .general import detect_comments  # compiles many patterns, and many sites need none of them

        detected, notes = detect_comments(page, profile)
        found = found if len(found) >= len(detected) else detected
    if opener:
        found = _with_opener(opener, found)
    return [each for each in found if not is_pingback(each)], notes


def _with_opener(opener: Found, found: list[Found]) -> list[Found]:
    """Another rule may have taken the opening post for one of its own."""

    def said(found: Found) -> tuple[str, str, str]:
        return found.comment.author, found.comment.time, found.comment.text

    others = [each for each in found if each.parts[0] != opener.parts[0] and said(each) != said(opener)]
    for each in others:
        each.comment.opens = False
    return [opener, *others]
