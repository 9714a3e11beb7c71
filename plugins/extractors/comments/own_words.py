"""A comment's text: its author's own words, with paragraph breaks."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from copy import copy
from functools import cache
from typing import TYPE_CHECKING, cast

from crawl_and_count import Page

from .names import VERBS

if TYPE_CHECKING:
    from turbohtml import Element, Node, XPath

QUOTATIONS = (
    "blockquote, aside.quote, .quote, .quoteheader, .quotefooter, .quotetitle, .quotecontent, .quote-msg, .quotebox, "
    ".quotetop, .quotemain, .citation, .bbcode_quote, .bbCodeQuote, .Quote, .UserQuote, woltlab-quote, "
    "table:has(td.quote), div:has(> .smallfont + table td.alt2)"
)
_CONTROLS = "script, style, noscript, template, button, select, textarea, svg, [hidden]"
_NOT_OWN = (
    f"{QUOTATIONS}, .signature, .sig, .user-signature, .user_signature, .post-signature, .tapatalkSignatur, "
    f".bbp-signature, {_CONTROLS}, .screen-reader-text, "
    ".sr-only, .codebox > dt, .codebox > p, .codeheader, .bbCodeBlock-title, .bbcode_description, .comment-likes, "
    ".comment-reply-link, .comment-edit-link, .forum-topic-navigation, .expanding-formatter-ellipsis, "
    ".expanding-formatter-trigger, .bbp-reply-revision-log, .bbp-topic-revision-log, .comment-awaiting-moderation, "
    ".js-selectToQuoteEnd, font[size='1']:has(> u > a, > font), .wpdiscuz-readmore,"
    " [data-role=quoteSelection], .lightbox-wrapper .meta, aside.onebox, .ipsEdited, "
    "div.reply:has(> a:only-child):not(:has(p))"
)
# Where no element holds the words alone, these stand around them.
_AROUND = (
    "header, footer, form, time, .says, .avatar, .comment-author, .comment_author, .comment-meta, .commentmetadata, "
    ".comment-metadata, .comment-header, .comment-footer, .commentnumber, .comment-actions, .submitted, .links, "
    ".children, .replies, .comment-respond, :is(.reply, .comment_reply):not(:has(p))"
)
_LEADING_SCRAPS = re.compile(
    rf"(?i)(?:(?:#\d+|[-–—:|·•»,. ]+|by|on|at|(?:{VERBS})(?: on)?(?: ?:|\.\.\.|…)?)\s*(?:\n|\Z))*"
)
_TRAILING_SCRAP = re.compile(r"(?i)reply|quote|edit|permalink|log in to reply|[-–—|·•»* ]*")
_MORE_THAN_PARAGRAPHS = (
    "blockquote, pre, ul, ol, dl, table, h1, h2, h3, h4, h5, h6, form, p[class], p > :is([class], cite, time, script)"
)
_QUOTE_OR_REPLIES = "blockquote, :is(ol, ul).children"
_SIGNATURE = re.compile(r"\n(?:_{15,20}|-- )\n.*|\nLast edited by .{1,120}\Z", re.DOTALL)
_QUOTED_MAIL = re.compile(rf"(?m)^(?:(?:On .*\n)?.* {VERBS} ?:\s*\n(?= *>))|^ *>.*\n")
_MAIL_TAIL = re.compile(r"(?s)\n(?:-- ?|-+ ?(?:next part|Original Message) ?-+|_{30,})\n.*")
_HAS_GAPS = re.compile(r"\n(?:\n\n|(?<= \n))").search
_MAY_BE_SIGNED = re.compile(r"\n(?:_____|Last edited by)").search
_GAPS = re.compile(r"[ \t]*\n(?:[ \t]*\n)+")


def words_in(body: Element, page: Page) -> str:
    """For an element that holds the words, and no byline."""
    if body.tag == "blockquote" or body.select_one(page.shortened(_NOT_OWN)):
        body = copy(body).remove(page.shortened(_NOT_OWN))
        body.tag = "div" if body.tag == "blockquote" else body.tag  # or else each line would be indented
    text = _tidy(body.to_text())
    return _SIGNATURE.sub("", text).rstrip() if _MAY_BE_SIGNED(text) else text


def words_among(
    page: Page, parts: Sequence[Element], unwanted: Container[Node | None], replies: Container[Node], also: str
) -> str:
    """For a whole comment. `unwanted` holds its byline, and `also` selects more of that."""
    texts = []
    for part in (part for part in parts if part not in unwanted):
        twin = copy(part)
        for original, copied in list(zip(part.iter_elements(), twin.iter_elements(), strict=True)):
            if original in unwanted or original in replies:
                copied.extract()
        twin.remove(page.shortened(f"{_AROUND}, {also}"))
        # Some themes put every comment's words in a blockquote.
        if (
            (quote := twin.select_one("blockquote"))
            and quote.text.strip() == twin.text.strip()
            and not quote.select_one("cite")
        ):
            twin, quote.tag = quote, "div"
        texts.append(twin.remove(page.shortened(_NOT_OWN)).to_text())
    return _without_scraps(_unsigned(_tidy("\n\n".join(texts))))


def _unsigned(text: str) -> str:
    return _SIGNATURE.sub("", text) if "\n" in text else text


def _without_scraps(text: str) -> str:
    """Drop the bare texts that stood between the parts of the byline, and the buttons after the words."""
    lines = _LEADING_SCRAPS.sub("", text, count=1).split("\n")
    while len(lines) > 1 and _TRAILING_SCRAP.fullmatch(lines[-1]):
        lines.pop()
    return "\n".join(lines).strip()


def plain_paragraphs(item: Element, is_answered: bool) -> str:
    """A quick way to the words of a comment with only paragraphs, quotations and replies. Empty for any other."""
    paragraphs = item.select("p")
    if others := item.select(_MORE_THAN_PARAGRAPHS):
        foreign = {each for each in others if each.matches(_QUOTE_OR_REPLIES)}
        inside = {inner for each in foreign for inner in each.iter_elements()}
        if not all(each in inside or each in foreign for each in others):
            return ""
        is_answered &= all(each.tag == "blockquote" for each in foreign)
        paragraphs = [each for each in paragraphs if each not in inside]
    if is_answered:  # by replies that are in no list
        return ""
    texts = [paragraph.to_text() for paragraph in paragraphs]
    return _tidy(texts[0] if len(texts) == 1 else "\n\n".join(texts))


def with_loose_text(page: Page) -> set[Node]:
    """Give the elements in which words stand beside paragraphs, as after a block that was typed within one."""
    return set(cast("list[Node]", _loose_text()(page.dom)))


@cache
def _loose_text() -> XPath:
    from turbohtml import XPath

    return XPath("//p/parent::*[text()[normalize-space()]]")


def without_quoted_mail(text: str) -> str:
    return _tidy(_QUOTED_MAIL.sub("", _MAIL_TAIL.sub("", f"\n{text}\n")))


def lines_of(texts: Iterable[str]) -> str:
    """For words that no element holds."""
    return _tidy("\n".join(texts))


def _tidy(text: str) -> str:
    if not text.isascii():
        text = text.replace("\xa0", " ").replace("\ufeff", "")
    if _HAS_GAPS(text):
        text = _GAPS.sub("\n\n", text).replace(" \n", "\n")
    return text.strip()
