"""Reads an archive that shows one message on each page, below header lines, as Hypermail, MHonArc and Phorum do."""

from __future__ import annotations

import re
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from crawl_and_count import Comment, Page
from crawl_and_count.extraction import thread_of_mail
from crawl_and_count.web import DateOrder, any_word, read_times, tells_time

from .found import Found
from .own_words import without_quoted_mail, without_tables
from .titles import MAIL_PREFIXES

if TYPE_CHECKING:
    from turbohtml import Element

_HEADER = re.compile(r"[\s*•-]*([^\W\d][\w-]{1,15}) ?[:：]\s*(.*)")
_FROM = re.compile(any_word("from"))
_DATE = re.compile(any_word("date"))
_SUBJECT = re.compile(r"(?i)subject")
_LABELS = _FROM, _DATE, _SUBJECT
_OF_AN_ARTICLE = re.compile(r"(?i)author|autor|auteur|автор|作者|by|name")  # among the words for a sender
_LABEL_ALONE = re.compile(r"(?m)^([^\S\n]*[^\W\d][\w-]{1,15} ?[:：])[^\S\n]*\n\s*(?!\s|[^\W\d][\w-]*:\s)")
_GAP = re.compile(r"\n\s*\n")
_ADDRESS = re.compile(r"\s*[<\[][^<>]*[>\]]?\s*$|^\S+(?:@| at )\S+ \((?=.*\)$)")
_NAVIGATION_MARKUP = "nav, map, .foot, ul.links, li:has(ul, a):has(> strong), li:has(> strong > a):not(:has(em))"
_QUOTED = "blockquote:is([type=cite], [class*=quote], [style*=border])"
_LINES_SEARCHED = 60
_LONGEST_LINE_ABOVE = 400
_HEADER_LINES = 8


class _Message(NamedTuple):
    sender: re.Match[str]  # its header line
    date: str
    subject: str | None
    line_above: str
    text: str


def read_mail(page: Page, order: DateOrder | None = None) -> list[Found]:
    if not ((body := page.dom.find("body")) and (message := _message_in(body))):
        return []
    (time,) = read_times([message.date], order, page.language)
    name = _ADDRESS.sub("", message.sender[2]) or message.sender[2].strip("<> ")
    name = name.removesuffix(")") if name.count(")") > name.count("(") else name
    comment = Comment(
        author=name.strip('" ').replace("\\", "") if " " in name else name.strip('"').partition("@")[0],
        time=time or "",
        title=_subject_of(message, body),
        text=without_quoted_mail(_marked_words(page) or message.text.partition("Received on ")[0]),
        rule="mail",
    )
    if comment.title:
        mark_as_mail(comment, page)
    return [Found(comment, (body,), when=message.date)] if comment.author else []


def is_correspondence(page: Page) -> bool:
    """An article too may stand below "Author:" and "Date:", but it has no subject line, and answers nothing."""
    if not ((body := page.dom.find("body")) and (message := _message_in(body))):
        return False
    is_answer = MAIL_PREFIXES.search(_subject_of(message, body))
    return bool(is_answer or message.subject is not None or not _OF_AN_ARTICLE.fullmatch(message.sender[1]))


def _message_in(body: Element) -> _Message | None:
    twin = _without_navigation(body)
    if (message := _below_headers(twin.to_text())) or not twin.select_one("td"):
        return message
    # Tables that lay out a page put all of it on one line.
    return _below_headers(_LABEL_ALONE.sub(r"\1 ", _GAP.sub("\n\n", without_tables(twin).to_text())))


def _below_headers(text: str) -> _Message | None:
    lines, headers = text.split("\n"), dict[int, re.Match[str]]()
    for place, line in enumerate(lines[:_LINES_SEARCHED]):
        if len(line) > _LONGEST_LINE_ABOVE or (
            headers and not line.strip() and _has(headers, _FROM) and _has(headers, _DATE)
        ):
            break
        if header := _HEADER.fullmatch(line):
            headers[place] = header
    sender, date, subject = (_has(headers, label) for label in _LABELS)
    if not (sender and date and abs(sender[0] - date[0]) <= _HEADER_LINES and tells_time(date[1])):
        return None
    above = next(filter(str.strip, reversed(lines[: min(sender[0], date[0])])), "")
    rest = "\n".join(lines[max(headers) + 1 :])
    return _Message(headers[sender[0]], date[1], subject[1] if subject else None, above, rest)


def _subject_of(message: _Message, body: Element) -> str:
    if message.subject is not None:
        return message.subject
    bold = (each for each in body.select("b:not(a *, :has(a))") if each.text.split() == message.line_above.split())
    heading = body.select_one("h1") or next(bold, None)
    return " ".join(heading.text.split()) if heading else ""


def mark_as_mail(mail: Comment, page: Page) -> None:
    """The count then joins it to the others with its subject."""
    mail.title, mail.thread = MAIL_PREFIXES.sub("", mail.title), thread_of_mail(page.thread_url, mail.time)


def _without_navigation(body: Element) -> Element:
    twin = copy(body).remove("form label")
    for each in twin.select(_NAVIGATION_MARKUP):
        if not ((header := _HEADER.match(each.text)) and any(label.fullmatch(header[1]) for label in _LABELS)):
            each.extract()
    return twin


def _marked_words(page: Page) -> str:
    """MHonArc says where a message ends, and so where the archive's own footer starts."""
    marked = page.html.partition("<!--X-Body-of-Message-->")[2].partition("<!--X-Body-of-Message-End-->")[0]
    return Page("", marked.encode(), "utf-8").dom.remove(_QUOTED).to_text() if marked else ""


def _has(headers: dict[int, re.Match[str]], label: re.Pattern[str]) -> tuple[int, str] | None:
    """The place and the value of the first header with this label."""
    return next(((place, header[2]) for place, header in headers.items() if label.fullmatch(header[1])), None)
