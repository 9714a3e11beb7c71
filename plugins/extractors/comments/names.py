"""An author's name, without what themes print around it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from crawl_and_count.web import text_of

if TYPE_CHECKING:
    from turbohtml import Element

_LONGEST_BYLINE = 300
_LONGEST_NAME = 100  # anything longer is spam, and is kept as it was typed
_BESIDE_THE_NAME = (
    "time, .says, .screen-reader-text, .sr-only, .visually-hidden, [aria-hidden=true], script, style, svg, "
    "[class*=avatar], [class*=date], [class*=-time], [class*=badge], [class*=label], [class*=meta], "
    "[class*=edit], [class*=reply], [class*=post-author], [class*=permalink], a[href*='#comment']"
)
VERBS = (
    "says|said|wrote|writes|commented|replied|responded|sagt|sagte|schreibt|schrieb|meint|hat gesagt|dijo|dice"
    "|escribió|a dit|a écrit|dit|ha detto|ha scritto|disse|diz|zegt|zei|schreef|skriver|pisze|napisał|говорит|пишет"
)
_NAME_ALONE = "a, .fn, .username, .p-name, [itemprop=name]"
_SPEAKS = re.compile(rf"(?i)\s(?:{VERBS})\s?(?::|\.\.\.|…)|\((?:not|nicht|non?) \w+\)")
_PLACE_IN_THREAD = re.compile(r"^(?:#\d+[.:]?|[-–—]) ")  # or a signature's dash
_BEFORE = re.compile(
    r"^\[?(?:(?i:Submitted|Posted|Written|Comment|Reply|Beitrag|Gespeichert|Verfasst|Bewertung|Geschrieben|Kommentar|Soumis|Posté|Enviado|Inviato)"
    r" (?:[bB]y|from|von|par|por|da)\b ?:?|(?:by|[pP]ar|From:|By:|Author:|Name:|By(?= .*\d))(?= ))\s?"
)
_AFTER = re.compile(
    rf"""(?x) (?: \s(?i:{VERBS.replace(" ", "[ ]")}) \s?(?::|\.\.\.|…)
                | \s(?:says|said|wrote|commented|replied)(?:$|\s(?:on|at)\b)
                | \s(?:(?:from|aus)\s.{{1,40}}\s)?(?:wrote\son|schrieb\sam)\b
                | ,\s[^\W\d]{{3,9}}\.?\s\d\d?(?:st|nd|rd|th)?,?\s\d{{4}}\b
                | \s?\((?:not[ ]verified|nicht[ ]überprüft|non[ ]vérifié|no[ ]verificado|guest|visitor)\)
                | \s(?:on|am|le|el|at|[-–—|·•»@])\s (?:\w+\.?,?\s){{0,2}} (?:\d\d?\w{{0,2}}[,./\s-].*\d\d|\d{{4}}-)
                | \s\d\d?\.?[ ./]\w+[ ./]\d{{4}}\b
              ) .* | \s?[:|·•»,]$ | \s(?:on|am|vom)$"""
)


def name_in(element: Element) -> str:
    if len(element) > 1 and (beside := element.select(_BESIDE_THE_NAME)):
        return bare_name(text_of(element, set(beside)))
    text = element.text
    if (name := bare_name(text)) == text:
        return name
    # An element meant for the name alone is taken at its word: someone may be called "by chance".
    return text.strip() if element.matches(_NAME_ALONE) and not _SPEAKS.search(text) else name


@lru_cache(maxsize=20_000)
def bare_name(text: str) -> str:
    text = " ".join(text.split())
    name = _AFTER.sub("", _BEFORE.sub("", _PLACE_IN_THREAD.sub("", text[:_LONGEST_BYLINE]))).strip()
    return text if len(name) > _LONGEST_NAME else name
