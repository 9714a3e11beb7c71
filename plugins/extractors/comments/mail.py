"""Reads an archive that shows one message on each page, below header lines, as Hypermail, MHonArc and Phorum do."""

from __future__ import annotations

import re
from copy import copy
from typing import TYPE_CHECKING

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
_ANY_LABEL = rf"(?:{_FROM.pattern}|{_DATE.pattern}|(?i:subject)) ?[:：]"
_LABEL_ALONE = re.compile(
    rf"(?m)^([^\S\n]*{_ANY_LABEL})[^\S\n]*\n\s*(?!\s|[^\W\d][\w-]*: )"
)  # its value is in the next cell
_GAP = re.compile(r"\n\s*\n")
_OF_A_LETTER = re.compile(r"(?:From|Subject) ?(?::|$)")
_ADDRESS = re.compile(r"\s*[<\[][^<>]*[>\]]?\s*$|^\S+(?:@| at )\S+ \((?=.*\)$)")
_NAVIGATION_MARKUP = "nav, map, .foot, ul.links, li:has(ul, a):has(> strong), li:has(> strong > a):not(:has(em))"
_QUOTED = "blockquote:is([type=cite], [class*=quote], [style*=border])"
_LINES_SEARCHED = 60
_LONGEST_LINE_ABOVE = 400
_HEADER_LINES = 8


def read_mail(page: Page, order: DateOrder | None = None) -> list[Found]:
    if (body := page.dom.find("body")) is None:
        return []
    lines = _lines_of(body)
    headers: dict[int, re.Match[str]] = {}
    for place, line in enumerate(lines[:_LINES_SEARCHED]):
        if len(line) > _LONGEST_LINE_ABOVE or (
            headers and not line.strip() and _has(headers, _FROM) and _has(headers, _DATE)
        ):
            break
        if header := _HEADER.fullmatch(line):
            headers[place] = header
    sender, date, subject = (_has(headers, label) for label in _LABELS)
    if not (sender and date) or abs(sender[0] - date[0]) > _HEADER_LINES:
        return []
    (time,) = read_times([date[1]], order, page.language)
    name = _ADDRESS.sub("", sender[1]) or sender[1].strip("<> ")
    name = name.removesuffix(")") if name.count(")") > name.count("(") else name
    text = _marked_words(page) or "\n".join(lines[max(headers) + 1 :]).partition("Received on ")[0]
    heading = page.dom.select_one("h1")
    above = heading.text if heading else next(filter(str.strip, reversed(lines[: min(sender[0], date[0])])), "")
    comment = Comment(
        author=name.strip('" ').replace("\\", "") if " " in name else name.strip('"').partition("@")[0],
        time=time or "",
        title=subject[1] if subject else " ".join(above.split()),
        text=without_quoted_mail(text),
        rule="mail",
    )
    if comment.title:
        mark_as_mail(comment, page)
    return [Found(comment, (body,), when=date[1])] if comment.author and tells_time(date[1]) else []


def mark_as_mail(mail: Comment, page: Page) -> None:
    """The count then joins it to the others with its subject."""
    mail.title, mail.thread = MAIL_PREFIXES.sub("", mail.title), thread_of_mail(page.thread_url, mail.time)


def is_correspondence(page: Page) -> bool:
    """An article too may stand below "Author:" and "Date:", but it has no sender or subject, and answers nothing."""
    return any(_OF_A_LETTER.match(text) or MAIL_PREFIXES.search(text) for text in page.dom.stripped_strings)


def _lines_of(body: Element) -> list[str]:
    text = _GAP.sub("\n\n", without_tables(_without_navigation(body)).to_text())
    return _LABEL_ALONE.sub(r"\1 ", text).split("\n")


def _without_navigation(body: Element) -> Element:
    twin = copy(body)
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
