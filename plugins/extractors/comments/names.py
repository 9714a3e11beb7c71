"""An author's name, without what themes print around it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from crawl_and_count.web import any_word, tells_time, text_of, without_times

if TYPE_CHECKING:
    from turbohtml import Element

LONGEST_BYLINE = 300
_LONGEST_NAME = 100  # anything longer is spam, and is kept as it was typed
_BESIDE_THE_NAME = (
    "time, .says, .screen-reader-text, .sr-only, .visually-hidden, [aria-hidden=true], script, style, svg, "
    "[class*=avatar], [class*=date], [class*=-time], [class*=badge], [class*=label], [class*=meta], "
    "[class*=edit], [class*=reply], [class*=post-author], [class*=permalink], a[href*='#comment']"
)
VERBS = any_word("says")
_NAME_ALONE = "a, .fn, .username, .p-name, [itemprop=name], .name > b, .postauthor"
_MORE_THAN_A_NAME = re.compile(rf"\s{VERBS}\s?(?::|\.\.\.|…)|\({any_word('guest')}\)| ♦")  # a moderator
# Or a signature's dash.
_PLACE_IN_THREAD = re.compile(r"^(?:#$|#\d*[.:]? (?:[-–—|·•] )?|(?:\d{1,3} (?!.*\d\d))?[-–—] )")
_BEFORE = re.compile(
    rf"^\[?(?:(?:{any_word('posted', 'opened')} ){{1,2}}(?:{any_word('by')}|from)\b ?:?|{any_word('from')} ?[:：]"
    rf"|(?:by|{any_word('by_alone')}|By(?= .*\d))(?= )"
    r"|(?:On|Am|Le|El) .{6,40}\d:\d\d[^,]{0,10},(?= ))\s?"
)
_DATE_THEN_BY = re.compile(rf"((?:{any_word('posted', 'on')} |(?=\d)).{{0,50}}\d.{{0,10}}?) {any_word('by')} ")
_AGE_THEN_BY = re.compile(rf"^.*\d \w+ {any_word('ago')} {any_word('by')} ")
_AFTER = re.compile(
    rf"""(?x) (?: \s{VERBS} \s?(?::|\.\.\.|…|,$)
                | \s(?:says|said|wrote|commented|replied)(?:$|\s(?:on|at)\b) | \s(?:posted|asked|answered)\s(?:on|at)\b
                | \s(?:(?:from|aus)\s.{{1,40}}\s)?{VERBS}\s{any_word("on")}\b
                | \s?\({any_word("guest")}\)
              ) .* | \s?[:|·•»,]$ | \s♦+$ | \s(?:on|am|vom)$"""
)
# A date may follow each of these.
_JOINT = re.compile(
    rf"^(?:on|at)\s|\s(?:{any_word('on')}|[-–—|·•»@:])\s|,\s|\s(?=\d\d?\.?[ ./]\w+[ ./]\d{{4}}\b|\d{{4}}-\d\d-)|\s\("
)
_NO_MORE = re.compile(rf"(?:[\W\d]|\b(?:{any_word('on')}|(?i:[ap]\.?m|utc|gmt|uhr))\b)*+")  # than a date
_STARTS_WITH_DATE = re.compile(
    r"(?:[^\W\d]+\.?,?\s){0,2}(?:\d\d?\w{0,2}[,./:\s-].*\d\d|\d{4}[-/ 年]|\d\d? \w+ \w+\W*$)"
)


def name_in(element: Element) -> str:
    if len(element) > 1 and (beside := element.select(_BESIDE_THE_NAME)):
        return bare_name(text_of(element, set(beside)))
    text = element.text
    # An element meant for the name alone is taken at its word: someone may be called "by chance".
    return text.strip() if element.matches(_NAME_ALONE) and not _has_more(text) else bare_name(text)


@lru_cache(maxsize=50_000)
def _has_more(text: str) -> bool:
    return bool(_MORE_THAN_A_NAME.search(text))


@lru_cache(maxsize=50_000)
def bare_name(text: str) -> str:
    text = " ".join(text.split())
    name = _AGE_THEN_BY.sub("", _PLACE_IN_THREAD.sub("", text[:LONGEST_BYLINE]))
    name = _AFTER.sub("", _BEFORE.sub("", name))
    if (dated := _DATE_THEN_BY.match(name)) and tells_time(dated[1]):
        name = name[dated.end() :]
    for joint in _JOINT.finditer(name):
        rest = name[joint.end() :]
        if _STARTS_WITH_DATE.match(rest) and tells_time(rest):
            name = _AFTER.sub("", name[: joint.start()])
            break
    if _STARTS_WITH_DATE.match(name) and ":" in name and _NO_MORE.fullmatch(without_times(name)):
        return ""  # the byline of someone who gave no name
    return text if len(name) > _LONGEST_NAME else name.strip()


class NameFrame(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The words that a theme prints around a name."""

    before: str
    after: str = ""  # from which the rest is no name, as with the "on" before a date
    remark: str = ""  # on a guest, such as "(not verified)"

    def strip(self, byline: str) -> str:
        name = byline.removeprefix(f"{self.before} ")
        name = (self.after and f"{name} ".rpartition(f" {self.after} ")[0]) or name
        return name.removesuffix(f" {self.remark}")


def marked_name(name: str, item: Element) -> Element | None:
    """Give the link, or other element meant for a name, that holds this one and nothing else."""
    return next((each for each in item.select(_NAME_ALONE) if each.text.strip() == name), None)


def unframed(name: str, item: Element, frames: list[NameFrame]) -> str:
    frame = next((each for each in frames if name.startswith(f"{each.before} ")), None)
    return frame.strip(name) if frame and not marked_name(name, item) else name
