"""The rules in platforms.toml, and the choice among them and a site's own templates."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from crawl_and_count import Page
from crawl_and_count.extraction import GENERAL
from crawl_and_count.web import tells_time

from ..found import PREVIEW, Found
from ..names import LONGEST_BYLINE
from ..profile import Profile
from ..template import Template, is_plain
from .items import find_items
from .reading import read_items

_PING_ITEMS = "li.pingback, li.trackback"


@cache
def platforms() -> dict[str, Template]:
    tables = msgspec.toml.decode((Path(__file__).parents[1] / "platforms.toml").read_bytes())
    return {name: msgspec.convert({"name": name, **table}, Template) for name, table in tables.items()}


@cache
def _openers() -> list[Template]:
    return [template for template in platforms().values() if template.opener]


def own_templates(profile: Profile) -> list[Template]:
    return [template for template in profile.templates if not template.opener]


def templates_for(profile: Profile) -> list[Template]:
    return [*own_templates(profile), *(_in_order(*profile.rules) if profile.platforms else ())]


@lru_cache(maxsize=100)
def _in_order(*first: str) -> list[Template]:
    """Those that the site is known to use come first, so that most of its pages need no other."""
    known = platforms()
    return [known[name] for name in dict.fromkeys([*first, *known]) if name in known and not known[name].opener]


def read_templates(page: Page, templates: Iterable[Template], profile: Profile) -> tuple[list[Found], float]:
    """Give the comments, and the share of their template's items that they are. Under two thirds, that is 0."""
    best: list[Found] = []
    for template in templates:
        if not (matches := page.select(template.item)):
            continue
        unwanted = profile.not_comments
        if template.name == GENERAL and page.select(_PING_ITEMS):  # a platform's rule knows its own
            unwanted = [*unwanted, _PING_ITEMS]
        if selector := ", ".join(unwanted):
            matches = [match for match in matches if not match.closest(selector)]
        items = find_items(matches, template)
        if any(len(item.element) for item in items):  # other platforms put WordPress's ids on empty anchors
            found = read_items(page, template, items, profile.date_order)
            if template.name == GENERAL and not _fit_their_template(found, template):
                continue
            if len(found) * 3 >= len(items) * 2:
                return _without_lookalikes(found, template), len(found) / len(items)
            best = max(best, found, key=len)
    return best, 0


def read_page(page: Page, profile: Profile) -> tuple[list[Found], float]:
    """Do as `read_templates` does, with all that the profile has."""
    if profile.templates_together:
        readings = [read_templates(page, [template], profile) for template in own_templates(profile)]
        by_head = {each.parts[0]: each for found, share in readings if share for each in found}
        if by_head:
            in_order = page.select(", ".join(template.item for template in own_templates(profile)))
            return [by_head[head] for head in in_order if head in by_head], min(share for _, share in readings if share)
    return read_templates(page, templates_for(profile), profile)


def _fit_their_template(found: list[Found], template: Template) -> bool:
    """Selectors that were learnt from plain markup may find the layout of other pages, which has no dates."""
    is_doubtful = ":scope" in template.date or (template.date and is_plain(template.item))
    return not is_doubtful or any(tells_time(each.when[:LONGEST_BYLINE]) for each in found)


def _without_lookalikes(found: list[Found], template: Template) -> list[Found]:
    """A form's empty preview has the markup of a comment. So has a forum's advert, but no number and no date."""
    found = [each for each in found if each.comment.text or not each.parts[0].closest(PREVIEW)]
    if template.name == GENERAL and template.date and not any(map(_has_words_or_date, found)):
        return []  # a list of members may have the same rows
    posts = [each for each in found if each.number or each.when] if template.forum else []
    return posts or found


def _has_words_or_date(found: Found) -> bool:
    return bool(found.comment.text) or tells_time(found.when[:LONGEST_BYLINE])


def read_opener(page: Page, profile: Profile) -> Found | None:
    """A forum's opening post, where that has the markup of an article."""
    for template in (*profile.templates, *(_openers() if profile.platforms else ())):
        if template.opener and len(matches := page.select(template.item)) == 1:
            for found in read_items(page, template, find_items(matches, template), profile.date_order):
                found.comment.opens, found.comment.rule = True, template.opener
                return found
    return None
