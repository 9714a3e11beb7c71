"""URLs as a browser resolves them, and the normal form that names a page."""

import re
import uuid
from collections.abc import Collection
from functools import lru_cache
from urllib.parse import quote

import ada_url
import webencodings

# Many sites number their stories with `sid`, so it is dropped only where it looks like a session.
_NOISE = re.compile(
    r"""(?ix)(?:
        utm_\w+ | mc_[ce]id | _g[al] | _hs(?:enc|mi) | (?:fb|g|d|y|ms|tw|tt)cl[k]?id | [gw]braid | igshid
      | mkt_tok | (?:php|j|asp|os|zen)?_?sess(?:ion)?_?id\w* | oscsid | zenid | cfid | cftoken
    )(?:=|$) | s=[0-9a-f]{32}$ | s(?:id)?=hidden-  # the stand-in of a secret one
      | sid (?: =? $ | = (?: [0-9a-f]{16,} | [0-9a-z]{24,} | (?=(?:.*?(?:\d[a-z]|[a-z]\d)){3})[\w,.%-]{8,} ) $ )"""
)
_PATH_SESSION = re.compile(r";(?:j|php)?sess(?:ion)?id=[^/;]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_PAGING = re.compile(
    r"""(?ix) /(?:comment-page-|page[-/]?)\d+(?=/|$|\?|\.html?) | (?<=\d)-page-\d+(?=\.html?)
      | (?<=[?&])(?: (?:c?page|pg|start|offset)=(?:\d*|last|all) | (?:sort|order|print|replytocom)=[^&]*
                 | view=(?:print\w*|flat|threaded|unread|all|full|mobile) ) (?:&|$)"""
)
# SMF's `topic=12.15`, Vanilla's `/discussion/12/title/p2` and Discourse's `/t/title/12/15` are paging only there.
_PAGING_OF_TOPIC = re.compile(
    r"""(?x) (?P<smf>[?;&/]topic[=,]\d+)\.(?:\d+|msg\d+|new) | (?P<vanilla>/discussion/\d+/[^/]+)/p\d+$
      | (?P<discourse>/t/\d*[^/\d][^/]*/(?!(?:19|20)\d\d/[01]\d\b)\d+)/\d+(?=$|\?|\.html$)"""
)
_LATER_PAGE = re.compile(r"(?i)(?:page[-/=]?|pg=|/p(?=\d+$))(?!0*[01]\b)\d|(?:start=|offset=|topic[=,]\d+\.)0*[1-9]")
_SECOND_VIEW = re.compile(
    r"""(?ix) [?&;-](?:view[=-]print\w*|action[=-]print(?:page|view)?|print(?:able)?[=-](?:1|yes|true)|wap2?|amp(?:=1)?)
              (?=$|[&;]|\.html?$)
      | /(?:amp|print)(?=/?$|/index\.html$) | \.amp(?=\.html$|$) | printthread | printview\.php
      | /(?:archive|lofiversion)/index\.php(?=[?/](?:t|thread)-?\d)"""
)
_MAY_BE_SECOND_VIEW = re.compile(r"print|amp\b|wap|/index\.php").search  # far quicker
_USERINFO = re.compile(r"^(\w+://)[^/]*@")


def resolve_url(base: str, href: str, encoding: str | None = None) -> str | None:
    """Give the URL that `href` leads to from `base`, or None if it is no URL. `encoding` is the page's."""
    if encoding and not href.isascii() and "?" in href and not encoding.lower().startswith("utf"):
        href = _with_encoded_query(href, encoding)
    try:
        return str(ada_url.join_url(base, href))
    except ValueError:
        return None


def _with_encoded_query(href: str, encoding: str) -> str:
    # A browser sends the path as UTF-8, but the query in the page's own encoding.
    address, mark, fragment = href.partition("#")
    path, question, query = address.partition("?")
    query = re.sub(
        r"[^\x00-\x7f]+", lambda run: quote(webencodings.encode(run[0], encoding, "xmlcharrefreplace"), safe=""), query
    )
    return path + question + query + mark + fragment


def normalise_url(url: str, keep: Collection[str] = (), drop: Collection[str] = ()) -> str:
    """Give a resolved URL without its fragment, password, and session and tracking parameters."""
    url = url.partition("#")[0]
    if "@" in url:
        url = _USERINFO.sub(r"\1", url)
    if "%" in url:
        url = _ESCAPE.sub(_normal_escape, url)
    path, _, query = url.partition("?")
    if ";" in path:
        path = _PATH_SESSION.sub("", path)
    if not query:
        return path
    kept = [pair for pair in query.split("&") if pair and _names_page(pair, keep, drop)]
    return f"{path}?{'&'.join(kept)}" if kept else path


def _names_page(pair: str, keep: Collection[str], drop: Collection[str]) -> bool:
    name = pair.partition("=")[0]
    if name in keep or name in drop:
        return name in keep
    return not _NOISE.match(pair)


def _normal_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if unreserved else escape[0].upper()


def origin_of(url: str) -> str:
    """Give the scheme, host and port of a normalised URL, such as `https://example.com`."""
    end = url.find("/", url.find("//") + 2)
    return url if end < 0 else url[:end]


def folder_of(url: str) -> str:
    """Give a normalised URL up to the last `/` of its path."""
    return url.partition("?")[0].rpartition("/")[0] + "/"


@lru_cache(maxsize=256)
def page_guid(url: str) -> str:
    """Give the name under which the page at a normalised URL is stored."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, url))


@lru_cache(maxsize=256)
def first_page_of(url: str) -> str:
    """Give a URL without its paging, sorting and choice of view."""
    url = _PAGING_OF_TOPIC.sub(lambda paged: paged["vanilla"] or paged["discourse"] or f"{paged['smf']}.0", url)
    return _PAGING.sub("", url).rstrip("?&")


def original_of(url: str) -> str | None:
    """Give a URL without what asks for a print view, an archive mode or an AMP copy, or None if nothing does."""
    original = _SECOND_VIEW.sub("", url) if _MAY_BE_SECOND_VIEW(url.lower()) else url
    return None if original == url else original


def is_later_page(url: str) -> bool:
    """Tell whether a URL asks for the second or a later page of something."""
    return url != first_page_of(url) and bool(_LATER_PAGE.search(url))


def without_paging(url: str) -> str:
    """Give what the URLs of all pages of one thread share: the first page's, without its scheme and `www.`."""
    return first_page_of(url).partition("://")[2].removeprefix("www.").rstrip("/")


def last_number(name: str) -> str:
    """Give what ends an Atom id or a feed's URL, such as the 7 of `tag:blog-1.post-7`."""
    return name.partition("?")[0].replace("/", "-").rpartition("-")[2]
