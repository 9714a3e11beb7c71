"""Learns where unknown markup has its comments' ids, and whether each names one comment on the whole site."""

from collections.abc import Sequence
from statistics import mode

from msgspec.structs import replace

from ..found import Found
from ..general.blocks import ID, ID_ATTRIBUTES
from ..template import Template
from .selectors import names_for

_FEWEST_THREADS = 3


def with_ids(template: Template, pages: Sequence[Sequence[Found]]) -> Template:
    threads = [found for found in pages if len(found) > 1] or pages  # a lone comment's number may be its article's
    if _are_times_of_day([each for found in threads for each in found]):
        return replace(template, ids="unsure")
    keys = mode(_keys_for_id(each) for found in threads for each in found[-2:])
    return replace(template, ids="site" if _have_own_numbers(threads) else "unsure", **dict(keys))


def _are_times_of_day(found: list[Found]) -> bool:
    """Some templates name an anchor by its comment's hour and minute, which others may share."""
    return sum(each.number[-2:] == each.comment.time[14:16] != "" for each in found) > max(2, 0.8 * len(found))


def _have_own_numbers(threads: Sequence[Sequence[Found]]) -> bool:
    """Numbers that are mere places on a page come again in each thread, with other people's words."""
    numbered = {(each.number, each.comment.text) for found in threads for each in found if each.number}
    firsts = {found[0].comment.text: found[0].number for found in threads if found[0].number}
    if len(set(firsts.values())) < max(_FEWEST_THREADS, 0.8 * len(firsts)):
        return False
    unnumbered = {each.comment.text for found in threads if not found[0].number for each in found}
    has_bare_copies = not unnumbered.isdisjoint(firsts)  # which only their words could match
    return not has_bare_copies and len({number for number, _ in numbered}) > 0.95 * len(numbered)


def _keys_for_id(found: Found) -> tuple[tuple[str, str], ...]:
    """Give the keys of a template that would find this comment's id."""
    holder, head = found.places.id if found.places else None, found.parts[0]
    if holder is None or not found.number:
        return ()
    attribute = next(name for name in ID_ATTRIBUTES if ID.fullmatch(holder.attr(name) or ""))
    prefix = (holder.attr(attribute) or "").removesuffix(found.number)
    selector = f"{names_for(holder)[-1]}[{attribute}{f'^={prefix}' if prefix else ''}]"
    key = "id" if head in holder.ancestors else "wrapper" if holder in head.ancestors else "heading"
    return (("id_from", attribute),) if holder == head else (("id_from", attribute), (key, selector))
