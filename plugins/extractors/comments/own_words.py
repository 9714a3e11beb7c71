"""A comment's text: its author's own words, with paragraph breaks."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from crawl_and_count import Page

from .found import area_of
from .names import VERBS

if TYPE_CHECKING:
    from turbohtml import Element, Node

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
_BLOCKS = ("blockquote", "pre", "ul", "ol", "dl", "table", "h1", "h2", "h3", "h4", "h5", "h6", "form")
_MORE_THAN_WORDS = "p[class], p > :is([class], cite, time, script)"
_REPLY_LIST = ":is(ol, ul).children"
_parent = attrgetter("parent")
_SIGNATURE = re.compile(r"\n(?:_{15,20}|-- )\n.*|\nLast edited by .{1,120}\Z", re.DOTALL)
_QUOTED_MAIL = re.compile(rf"(?m)^(?:(?:On .*\n)?.* {VERBS} ?:\s*\n(?= *>))|^ *>.*\n")
_MAIL_TAIL = re.compile(r"(?s)\n(?:-- ?|-+ ?(?:next part|Original Message) ?-+|_{30,})\n.*")
_HAS_GAPS = re.compile(r"\n(?:\n\n|(?<= \n))").search
_MAY_BE_SIGNED = re.compile(r"\n(?:_____|Last edited by)").search
_GAPS = re.compile(r"\n\n\n+")


def words_in(body: Element, page: Page) -> str:
    """For an element that holds the words, and no byline."""
    not_own = page.shortened(_NOT_OWN)
    if body.tag == "blockquote" or body.select_one(not_own):
        body = copy(body).remove(not_own)
        body.tag = "div" if body.tag == "blockquote" else body.tag  # or else each line would be indented
    text = _tidy(body.to_text())
    return _SIGNATURE.sub("", text).rstrip() if "\n" in text and _MAY_BE_SIGNED(text) else text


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


def plain_paragraphs(items: Sequence[Element]) -> list[str]:
    """A quick way to the words of each comment with only paragraphs, quotations and replies. Empty for any other."""
    from turbohtml import Element, Text

    area = area_of(items[0], items[-1])
    own: dict[Element, list[Element]] = {item: [] for item in items}
    blocks = list(area.iter_elements(_BLOCKS))
    foreign = {each for each in blocks if each.tag == "blockquote" or each.matches(_REPLY_LIST)}
    ends = {area, *items, *foreign}

    def owner_of(node: Any) -> Any:
        while node not in ends:
            node = node.parent
        return node

    odd = {owner_of(each.parent) for each in (*blocks, *area.select(_MORE_THAN_WORDS)) if each not in foreign}
    beside: dict[Element, list[object]] = {item: [] for item in items}
    seen: set[Node] = set()
    for holder, paragraphs in groupby(area.select("p"), _parent):
        if (owner := owner_of(holder)) in own:
            own[owner] += paragraphs
            if holder in seen:  # before a quotation
                continue
            seen.add(holder)
            for node in holder:  # words may stand beside them, as after a block that was typed within one
                if type(node) is Element:
                    if (tag := node.tag) != "p" and node not in ends:
                        beside[owner].append((tag, node.attr("class")))
                elif type(node) is Text and not node.data.isspace():
                    odd.add(owner)
    # The caller checks the first. What stands beside its paragraphs is then known to be the theme's.
    theme = next((beside[item] for item in items if own[item] and item not in odd), None)
    return [
        _tidy("\n\n".join(map(Element.to_text, own[item]))) if item not in odd and beside[item] == theme else ""
        for item in items
    ]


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
