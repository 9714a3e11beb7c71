"""A comment's text: its author's own words, with paragraph breaks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence, Set
from copy import copy
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING

from crawl_and_count import Page
from crawl_and_count.web import tells_time

from .found import area_of
from .names import LONGEST_BYLINE, VERBS

if TYPE_CHECKING:
    from turbohtml import Element

QUOTATIONS = (
    "blockquote, aside.quote, .quote, .quoteheader, .quotefooter, .quotetitle, .quotecontent, .quote-msg, .quotebox, "
    ".quotetop, .quotemain, .citation, .bbcode_quote, .bbCodeQuote, .Quote, .UserQuote, woltlab-quote, "
    ".bbCodeBlock--quote, div:is([class*=quoteblock i], [class*=quote-block i]), "
    "table:has(td.quote), div:has(> .smallfont + table td.alt2)"
)
_CONTROLS = "script, style, noscript, template, button, select, textarea, svg, [hidden]"
_SIGNATURES = (
    "[class^=signature i], .signature, .sig, .user-signature, .user_signature, .post-signature, .tapatalkSignatur, "
    ".bbp-signature"
)
_NOTICES = (
    ".postbody ~ .gensmall, .in_reply_to, .post-update-info, .comment-body > :is(a.author, .age, a.edit), "
    ".bbp-reply-revision-log, .bbp-topic-revision-log, .comment-awaiting-moderation, .ipsEdited, .comment-likes"
)
_NOT_OWN = (
    f"{QUOTATIONS}, {_SIGNATURES}, {_NOTICES}, {_CONTROLS}, .screen-reader-text, .sr-only, .codebox > dt, "
    ".codebox > p, .codeheader, .bbCodeBlock-title, .bbcode_description, .comment-reply-link, .comment-edit-link, "
    ".forum-topic-navigation, .expanding-formatter-ellipsis, .expanding-formatter-trigger, .js-selectToQuoteEnd, "
    "font[size='1']:has(> u > a, > font), .wpdiscuz-readmore, [data-role=quoteSelection], .lightbox-wrapper .meta, "
    "aside.onebox, div.reply:has(> a:only-child):not(:has(p))"
)
_LAYOUT = "td:has(br, p, div, pre, table)"
_NEEDS_WORK = f"{_NOT_OWN}, {_LAYOUT}"
_OF_TABLES = ("table", "thead", "tbody", "tfoot", "tr", "th", "td")
# Where no element holds the words alone, these stand around them.
_AROUND = (
    "header, footer, form, time, .says, .avatar, .comment-author, .comment_author, .comment-meta, .commentmetadata, "
    ".comment_meta, .comment-metadata, .comment-header, .comment-footer, [class*=commentnum i], "
    ".vote-buttons, .post-controls, .post-controls + .comment-title, "
    ".comment-number, .commentid, .comment-actions, .submitted, .links, .children, .replies, .comment-respond, "
    ":is(.reply, .comment_reply):not(:has(p))"
)
_LEADING_SCRAPS = re.compile(
    rf"(?i)(?:(?:#\d*|[-–—:|·•»,. ]+|by|on|at|(?:{VERBS}|posted)(?: on)?(?: ?:|\.\.\.|…)?)\s*(?:\n|\Z))+"
)
_TRAILING_SCRAP = re.compile(r"(?i)reply|quote|edit|permalink|log in to reply|comments are closed\.?|[-–—|·•»* ]*")
_MOST_WORDS_OF_A_DATE = 6
_tag = attrgetter("tag")
_SIGNATURE = re.compile(
    r"(?s)\n(?:_{15,20}(?=\n|\Z)|-- \n).*|\nLast edited by .{1,120}\Z|\n+\[Non-text portions of [\w ]+\]"  # Yahoo's
)
_QUOTED_MAIL = re.compile(rf"(?m)^(?:(?:On .*\n)?.* {VERBS} ?:\s*\n(?= *>))|^ *>.*\n?")
_MAIL_TAIL = re.compile(
    r"(?s)\n(?:-- ?|-+ ?(?:next part|Original Message) ?-+|_{30,}"
    r"|-{14} [^-\n]+ -+(?=\n.{0,300}\n(?i:url) ?:))\n.*"  # an attachment, in any language
)
_HAS_GAPS = re.compile(r"\n(?:\n\n|(?<= \n))").search
_MAY_BE_SIGNED = re.compile(r"\n(?:_____|Last edited by|\[Non-text)").search
_GAPS = re.compile(r"\n\n\n+")


def words_in(body: Element, page: Page) -> str:
    """For an element that holds the words, and no byline."""
    if body.tag == "blockquote" or body.select_one(page.shortened(_NEEDS_WORK)):
        body = without_tables(copy(body).remove(page.shortened(_NOT_OWN)))
        body.tag = "div" if body.tag == "blockquote" else body.tag  # or else each line would be indented
    return _unsigned(_tidy(body.to_text()))


def words_among(page: Page, comments: Sequence[Sequence[Element]], unwanted: Set[Element], dates: str) -> list[str]:
    """For whole comments, each given as its parts. `unwanted` holds bylines and replies, and `dates` selects more."""
    parts = list(chain.from_iterable(comments))
    if not parts:
        return [""] * len(comments)
    # One copy serves them all, since each tree has to compile its selectors anew.
    area = area_of(parts[0], parts[-1])
    twin, tags = copy(area), set(map(_tag, chain(parts, unwanted)))
    originals, copies = (each.iter_elements(tags, include_self=True) for each in (area, twin))
    twin_of = dict(zip(originals, copies, strict=True))
    for each in unwanted & twin_of.keys():
        twin_of[each].extract()
    texts = _texts_of([twin_of[part] for part in parts], twin, page, page.shortened(dates))
    if any(len(each) != 1 for each in comments):
        left = iter(texts)
        texts = ["\n\n".join(islice(left, len(each))) for each in comments]
    return [_without_scraps(_unsigned(_tidy(text))) for text in texts]


def _texts_of(parts: list[Element], spare: Element, page: Page, dates: str) -> list[str]:
    """The parts are copies, and `spare` is an element of their tree that nothing else needs."""
    _remove_from_each(parts, page.shortened(_AROUND), spare)
    for each in parts:
        for date in each.select(dates):
            if not _is_said(date):
                date.extract()
        # Some themes put every comment's words in a blockquote.
        if (quote := each.select_one("blockquote")) and quote.text.strip() == each.text.strip():
            quote.tag = "blockquote" if quote.select_one("cite") else "div"
    _remove_from_each(parts, page.shortened(_NOT_OWN), spare)
    return [each.to_text() for each in (map(without_tables, parts) if spare.select_one("td") else parts)]


def _remove_from_each(parts: list[Element], selector: str, spare: Element) -> None:
    """Side by side in one element, they take one call, and what was around them has no say."""
    if spare != parts[0]:  # as it is where the whole page is one comment
        spare.clear()
        spare.extend(parts)
    spare.remove(selector)


def without_tables(element: Element) -> Element:
    """Forums lay out posts with them, and a cell is rendered on one line, whatever it holds."""
    is_layout = element.tag in ("tr", "tbody") or element.select_one(_LAYOUT)
    for each in list(element.iter_elements(_OF_TABLES, include_self=True)) if is_layout else ():
        each.tag = "div"
    return element


def _is_said(element: Element) -> bool:
    """A link to another comment has the markup of the link around a date, and a plain cell that of the date's cell."""
    text = element.text[:LONGEST_BYLINE]
    is_among_words = element.closest("p") not in (None, element) or len(text.split()) > _MOST_WORDS_OF_A_DATE
    return is_among_words and any(map(str.isalpha, text)) and not tells_time(text)


def _unsigned(text: str) -> str:
    return _SIGNATURE.sub("", text).rstrip() if "\n" in text and _MAY_BE_SIGNED(text) else text


def _without_scraps(text: str) -> str:
    """Drop the bare texts that stood between the parts of the byline, and the buttons after the words."""
    if leading := _LEADING_SCRAPS.match(text):
        text = text[leading.end() :].lstrip()
    end = len(text)
    while (start := text.rfind("\n", 0, end)) > 0 and _TRAILING_SCRAP.fullmatch(text, start + 1, end):
        end = start
    return text[:end].rstrip()


def without_quoted_mail(text: str) -> str:
    return _tidy(_QUOTED_MAIL.sub("", _MAIL_TAIL.sub("", f"\n{text}\n")))


def lines_of(texts: Iterable[str]) -> str:
    """For words that no element holds."""
    return _tidy("\n".join(texts))


def _tidy(text: str) -> str:
    if not text.isascii():
        text = text.replace("\xa0", " ").replace("\ufeff", "")
    if "\n" in text and _HAS_GAPS(text):
        text = _GAPS.sub("\n\n", "\n".join([line.rstrip(" \t") for line in text.split("\n")]))
    return text.strip()
