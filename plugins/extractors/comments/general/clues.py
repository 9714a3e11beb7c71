"""What the general detector reads meaning into: words in class names, links and short texts."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ..names import VERBS, bare_name

if TYPE_CHECKING:
    from turbohtml import Element

# Class names and ids.
COMMENT = re.compile(
    r"(?i)[ck]omm?ent(?!ator)|cmt|gb[-_]entr|reacties?\b|(?<!last.)repl(?:y|ies)|responses?\b|discussion|guestbook"
)
POST = re.compile(r"(?i)post|message|msg|forum|thread|topic|answer|beitrag|entry")
_AUTHOR = re.compile(
    r"(?i)author|aut[eo]u?r|user[-_]?name|(?:member|display|profile|screen)[-_]?name|nick|pseudo|poster(?!ior)"
    r"|comment[eo]r|commentator|creator|posted[-_]?by|writer|verfasser|^fn$"
)
_PERSON = re.compile(r"(?i)user|name|member|profil|byline|vcard|^by$|^who$|^from$|guest")
_NOT_A_NAME = re.compile(
    r"(?i)rank|title|role|badge|avatar|count|posts|location|date|time|status|level|signat|joined|stats?\b|like|thank"
    r"|edit|mention|quot|reply[-_]?to|group|online|button|btn|tag|categor|subject|icon|initial|label|flag|share|(?<!pro)file|image|product"
)
BODY = re.compile(r"(?i)(?:[\w-]*(?:text|txt|copy|cooked)|(?:comment|post|message|e|bbp-reply)[-_]*content)")
NOT_PROSE = re.compile(r"(?i)date|time|meta|author|user|button|btn|action|info|stats|foot|head|sig")

_ASIDES = (
    "aside:not(article *, li *), #sidebar, .sidebar, #footer, body > footer, [role=complementary], .widget, "
    "[class*=recent i], [id*=recent i], [class*=latest i], [id*=latest i], [class*=related i], [id*=related i], "
    "[class*=similar i], [id*=similar i], [class*=testimonial i], [class*=popular i], "
    "#respond, .comment-respond, form:has(textarea):not(:has(time, table, article, [class*=author], [class*=date]))"
)
FURNITURE = (
    f":is({_ASIDES}):not(:has(h1, #comments, .comments, .commentlist, .comment-list)), "
    "nav, [role=navigation], figcaption, .twitter-tweet, .pingback, .trackback, .pings, .trackbacks, .pingbacks, "
    "#trackbacks, [class*=lastpost i], [class*=last-post i], [class*=last_post i], [class*=last-reply i]"
)
QUOTES = "blockquote blockquote, blockquote:has(cite), .quote, .bbcode_quote, .quotecontent, .quotetitle"

_PROFILE_LINK = re.compile(
    r"(?i)(?:^|[/=_-])(?:users?|members?|memberlist|profiles?|profil|people|author|u|mitglied|benutzer|membre"
    r"|showuser|userinfo|viewprofile)(?:[/?.=&;_-]|$)|/[@~]\w|[?&](?:user|uid|user_?id|username)="
)
INTRODUCES = re.compile(r"(?i)(?:^|\s)(?:by|par|von|por|from:|name:|author:)$")
SPEAKS = re.compile(rf"(?i)\b(?:{VERBS})\b")
_MONTH = r"(?:jan|f[eé][bv]|m[aä]r|a[pvb]r|ma[iyg]|ju[nil]|au?g|aoû|sep|o[ck]t|nov|d[eéi][cz]|ene)[^\W\d]{0,7}\.?"
_WHEN = re.compile(
    rf"""(?ix) \b\d\d?[:h]\d\d(?!\d) | \b\d{{1,4}}[-/.年]\d\d?[-/.月]\d{{1,4}}(?!\d)
      | \b{_MONTH}[ ]'?\d | \b\d\d?(?:st|nd|rd|th|\.)?[ ](?:de[ ])?{_MONTH}(?!\w)
      | \w[ ]ago\b | \b(?:vor|il[ ]y[ ]a|hace)[ ](?:\d|ein|un)
      | ^(?:yesterday|today|gestern|heute|hier|ayer)$ | ^\d\d?[ ]?[hdwy]$"""
)
TIMED = re.compile(r"(?i)\d[:h]\d\d|\b(?:ago|vor|hace|il y a)\b")
NOT_POSTING_DATE = re.compile(r"(?i)join|regist|since|member|seit|inscri|edit|last|updated")
COMMENTS_HEADING = re.compile(
    r"(?i)\b(?:[ck]omm?ent(?:s|ar\w*|aires?|i)|responses|replies|reacties|thoughts on|discussion|antworten|guestbook"
    r"|gästebuch)\b"
    r"|комментари|コメント|评论"
)
_LABELS = re.compile(
    r"""(?ix) (?: re(?:ply|port)(?:[ ]\w+)? | quote | edit | delete | share | likes? | perma[ ]?link | link | profile
      | view[ ].* | send[ ].* | posts? | posted(?:[ ]\w+)? | joined | location | top | by | on | at | in | op | follow
      | from | name | date | subject | e-?mail | website | homepage
      | offline | online | author | (?:\w+[ ])?member | moderator | (?:read|continue)[ ]\w+ | comments? | log[ ]?in.*
      | antworten | anmelden | zitieren | von | am | répondre | par | le | responder | re:.* | \d+[ ]\w+
      | https?:.* | VERBS | \#\d+ | level[ ]\d+ | fotos? | photos? | bild |
    ) \W*""".replace("VERBS", VERBS.replace(" ", "[ ]"))
)


def labels(element: Element) -> str:
    return f"{element.attr('class', '')} {element.attr('id', '')}"


def speaks_of_comments(element: Element) -> bool:
    return _has_comment_word(labels(element))


@lru_cache(maxsize=20_000)
def _has_comment_word(labels: str) -> bool:
    return bool(COMMENT.search(labels))


@lru_cache(maxsize=20_000)
def is_profile_link(href: str) -> bool:
    return bool(_PROFILE_LINK.search(href))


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
        not INTRODUCES.search(text)
        and len(name) <= 50
        and name.count(" ") < 6
        and not _LABELS.fullmatch(name)
        and not _WHEN.search(name)
    )
    return Reading(text, bool(_WHEN.search(text)), bool(_LABELS.fullmatch(text)), name if is_name else "")
