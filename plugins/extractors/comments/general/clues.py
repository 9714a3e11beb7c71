"""What the general detector reads meaning into: words in class names, links and short texts."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from crawl_and_count import Page
from crawl_and_count.web import any_word, tells_time, weekday_names

from ..found import PREVIEW
from ..names import VERBS, bare_name
from ..template import PART
from ..titles import REPLY_PREFIX

if TYPE_CHECKING:
    from turbohtml import Element

# Class names and ids.
COMMENT = re.compile(
    r"(?i)[ck]omm?ent(?!ator)|cmt|gb[-_]entr|reacties?\b|(?<!last.)repl(?:y|ies)|responses?\b|discussion|guestbook"
)
POST = re.compile(r"(?i)post|message|msg|forum|thread|topic|answer|beitrag|entry")
POST_OR_MESSAGE = re.compile(r"(?i)post|message")
_AUTHOR = re.compile(
    r"(?i)author|aut[eo]u?r|user[-_]?name|(?:member|display|profile|screen)[-_]?name|nick|pseudo|poster(?!ior)"
    r"|comment[eo]r|commentator|creator|posted[-_]?by|writer|verfasser|^fn$"
)
_PERSON = re.compile(r"(?i)user|name|member|profil|byline|vcard|^by$|^who$|^from$|guest")
_NOT_A_NAME = re.compile(
    r"(?i)rank|title|role|badge|avatar|count|posts|location|date|time|status|level|signat|joined|stats?\b|like|thank"
    r"|edit|mention|quot|reply[-_]?to|group|online|button|btn|tag|categor|subject|icon|initial|label|flag|share|(?<!pro)file|image|product"
)
BODY = re.compile(
    r"(?i)(?:(?!small|medium|large)[\w-]*(?:text|txt|copy|cooked)|(?:comment|post|message|e|bbp-reply)[-_]*content)"
)
NOT_PROSE = re.compile(r"(?i)date|time|meta|author|user|button|btn|action|info|stats|foot|head|sig")

_ASIDES = (
    "aside:not(article *, li *), #sidebar, .sidebar, #footer, body > footer, [role=complementary], .widget, "
    "[class*=recent i], [id*=recent i], [class*=latest i], [id*=latest i], [class*=related i], [id*=related i], "
    "[class*=similar i], [id*=similar i], [class*=testimonial i], [class*=popular i], "
    "#respond, .comment-respond, form:has(textarea):not(:has(time, table, article, [class*=author], [class*=date]))"
)
FURNITURE = (
    f":is({_ASIDES}):not(:has(h1, #comments, .comments, .commentlist, .comment-list)), "
    "nav, [role=navigation], a[rel~=tag], figcaption, .twitter-tweet, .pingback, .trackback, .pings, .trackbacks, "
    ".trackback-body, .pingbacks, tr:has(> td > :is(.forumlink, .topictitle), > td[id^=td_threadtitle]), "
    "li.row:has(.forumtitle, .topictitle), "
    f"{PREVIEW}, #trackbacks, [class*=lastpost i], [class*=last-post i], [class*=last_post i], [class*=last-reply i]"
)
# The microformat that blogs give their articles. Some forums give it to posts, which have no title of their own.
ARTICLES = (
    ":is(.hentry, .type-post):has(:is(h1, h2, h3) > a[rel~=bookmark], .entry-title)"
    ":not([class*=comment]:not(.type-post), :has([id^=comment], .comment, .comments, .commentlist)), "
    ".entry-type-post > .entry-inner, #tpc_post_message"  # TypePad's, and its hidden copy among the comments
)
COMMENT_FORM = "form:has(textarea:is([name^=comment i], [name^=komment i]))"
SIGNED = f".{PART} > [align=right]"
QUOTES = "blockquote blockquote, blockquote:has(cite), .quote, .bbcode_quote, .quotecontent, .quotetitle"

_PROFILE_LINK = re.compile(
    r"(?i)(?:^|[/=_-])(?:users?|members?|memberlist|profiles?|profil|people|author|u|mitglied|benutzer|membre"
    r"|showuser|userinfo|viewprofile)(?:[/?.=&;_-]|$)|/[@~]\w|[?&](?:user|uid|user_?id|username)="
)
INTRODUCES = re.compile(rf"(?:^|\s)(?:{any_word('by')}|{any_word('from')} ?[:：])$")
SPEAKS = re.compile(rf"\b{VERBS}\b")
HAS_COMMENTED = re.compile(rf"\s(?=[ck]omm?ent|repli){VERBS} ?[:：]$")  # an article's heading may have "said:"
TIMED = re.compile(rf"\d[:h]\d\d|\b{any_word('ago', 'before')}\b")
_OTHER_DATE = re.compile(rf"\b{any_word('other_date')}\b")
COMMENTS_HEADING = re.compile(
    rf"\b(?!(?i:comment|reply|response|answers?)\b)"
    rf"{any_word('comments', 'guestbook')}\b|\b{any_word('heading')}\b(?! +[^\W\d]+$)|コメント|评论"
)
# A sentence in a script that has no spaces to count, or a figure with its label.
_NO_NAME = re.compile(r"\w{3}[，。]|\w{8}[？！]|\w ?: \d+$")
_SUNDAY = 6
LETTER = re.compile(r"[^\W\d]")
GUESTBOOK = re.compile(any_word("guestbook"))
_LABELS = re.compile(
    rf"""(?ix) (?: {any_word("buttons", "says", "by", "from", "on", "comments", "posts", "other_date")}
      | (?:{any_word("posted")}|pingback|trackback)[ ]{any_word("on")}
      | (?:{any_word("comments")}|trackbacks?)[ ]?\(\d+\)
      | (?:reply|report|posted|read|continue)[ ]\w+ | posted | (?:view|send)[ ].* | \w+[ ]member | (?:perma[ ])?link
      | (?:post|add|leave|write)[ ](?:a[ ])?(?:new[ ])?(?:comment|reply)
      | log[ ]?in.* | in[ ]reply[ ]to.* | \W?[ ]?\d+[ ]\w+ | https?:.* | \#\d+ | level[ ]\d+ |
    ) \W*"""
)


def is_other_date(before: str, text: str) -> bool:
    """Whether a date is when someone joined or edited. A name such as "Last Man" may stand before it."""
    name = read_short_text(text).name
    return bool(_OTHER_DATE.search(f"{before} {'' if f'{name} - ' in text else text[:20]}"))


def has_time_as_title(element: Element) -> bool:
    title = element.attr("title")
    return title is not None and title[:1].isdigit() and ":" in title and tells_time(title)


def labels(element: Element) -> str:
    return f"{element.attr('class', '')} {element.attr('id', '')}"


def speaks_of_comments(element: Element) -> bool:
    return _has_comment_word(labels(element))


@lru_cache(maxsize=20_000)
def _has_comment_word(labels: str) -> bool:
    return bool(COMMENT.search(labels))


def is_comments_id(written: str) -> bool:
    return written[-1:].isdigit() and _has_comment_word(written.rstrip("0123456789"))


@lru_cache(maxsize=20_000)
def is_profile_link(href: str) -> bool:
    return bool(_PROFILE_LINK.search(href))


def is_page_of(member: str, page: Page) -> bool:
    """Whether the page is that member's own, by its address and its title."""
    return is_profile_link(page.url.split("/", 3)[-1]) and member.casefold() in page.title.casefold()


@lru_cache(maxsize=20_000)
def author_hint(label: str) -> int:
    """How strongly a class name says that its text is an author's name. Negative if it says otherwise."""
    if _NOT_A_NAME.search(label):
        return -1
    return 3 if _AUTHOR.search(label) else 2 if _PERSON.search(label) else 0


class Reading(NamedTuple):
    text: str
    is_when: bool
    is_label: bool  # a word of the interface
    name: str  # empty if it cannot be one


@lru_cache(maxsize=50_000)
def read_short_text(raw: str) -> Reading:
    text = " ".join(raw.split())
    name = bare_name(text)
    is_name = (
        len(name) <= 50
        and name.count(" ") < 6
        and not INTRODUCES.search(text)
        and not _NO_NAME.search(name)
        and not _is_label(name)
        and not tells_time(name)
        and not _starts_a_date(name, text)
    )
    return Reading(text, tells_time(text), _is_label(text), name if is_name else "")


def _is_label(text: str) -> bool:
    return bool(_LABELS.fullmatch(text) or REPLY_PREFIX.match(text))


def _starts_a_date(word: str, text: str) -> bool:
    """Many short forms of weekdays are also names, and so is Sunday in several languages."""
    return len(word) > 5 and f"{word}, " in text and weekday_names().get(word.lower(), _SUNDAY) != _SUNDAY
