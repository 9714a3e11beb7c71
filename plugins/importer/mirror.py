"""The URL that each page of a mirror came from."""

import os
import re
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from itertools import islice
from urllib.parse import quote

from crawl_and_count import Page, origin_of
from crawl_and_count.web import SNIFFED_BYTES, folder_of, looks_like_html

from .containers import Members
from .found import Found
from .streams import DAMAGE

_STAMP = re.compile(rb"<!-- Mirrored from (.{1,4000}?) by HTTrack Website Copier[^>,]*(?:, ([^>]{1,40}?))? -->")
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(http\S+) -->")
_HTTRACK_INDEX = re.compile(rb"<title>(?:Local index - HTTrack|List of available projects - HTTrack)")
_HOST_FOLDER = re.compile(r"(?:localhost|(?:[a-z0-9-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?")
_NOT_HOSTS = re.compile(r"\.(?:html?|php|aspx?|old|bak|zip|tar|warc)$")
_FILES_SEARCHED = 200


def is_page(start: bytes) -> bool:
    return looks_like_html(start) and not _HTTRACK_INDEX.search(start, 0, SNIFFED_BYTES)


class Mirror:
    def __init__(self, root: str | None, members: Members, seed: str | None) -> None:
        """`root` is the folder's name. A zip or tar file has none, unless all its files lie in one folder."""
        self._root, self._members, self._seed = root, members, seed

    def page(self, parts: tuple[str, ...], body: bytes) -> Found:
        if stamp := _STAMP.search(body):
            return Found(self._whole(stamp[1].decode(errors="replace")), body, fetched=time_of_mail(stamp[2]))
        saved = _SAVED_FROM.search(body, 0, SNIFFED_BYTES)
        return Found(saved[1].decode(errors="replace") if saved else self.url_by_place(parts, body), body)

    def _whole(self, address: str) -> str:
        """Mirrors leave the scheme out. The seed knows it, if it is on the same host."""
        if re.match(r"(?i)https?://", address):
            return address
        secure = f"https://{address}"
        return secure if origin_of(secure) == origin_of(self._seed or "") else f"http://{address}"

    def url_by_place(self, path: tuple[str, ...], body: bytes) -> str:
        parts = self._with_root(path)
        for place, folder in enumerate(parts[:-1][:2]):
            if _HOST_FOLDER.fullmatch(folder) and not _NOT_HOSTS.search(folder):  # as wget and HTTrack name it
                return self._whole(_address(parts[place:]))
        page = Page("file:///", body.rpartition(b"<body")[0] or body)  # the head is enough
        # Some sites name their home page as the canonical URL of every page.
        is_own = page.declared_thread or parts[1:] == ("index.html",)
        if is_own and (declared := page.canonical_url) and declared.startswith("http"):
            return declared
        return self._base + _address(parts[1:])

    def _with_root(self, parts: tuple[str, ...]) -> tuple[str, ...]:
        return parts if self._root is None and parts[:-1][:1] == self._top else (self._root or "", *parts)

    @cached_property
    def _top(self) -> tuple[str, ...] | None:
        tops = set[tuple[str, ...]]()
        with suppress(*DAMAGE):
            tops.update(member.parts[:-1][:1] for member in islice(self._members(), _FILES_SEARCHED))
        return tops.pop() or None if len(tops) == 1 else None

    @cached_property
    def _base(self) -> str:
        """For pages that record no URL: the place of a neighbour that does, or else the seed's folder."""
        with suppress(*DAMAGE):  # the import itself reports it
            for member in islice(self._members(), _FILES_SEARCHED):
                with suppress(OSError), member.open() as file:
                    if stamp := _STAMP.search(file.read(SNIFFED_BYTES)):
                        parts = self._whole(stamp[1].decode(errors="replace")).partition("?")[0].split("/")
                        return "/".join(parts[: max(3, len(parts) + 1 - len(self._with_root(member.parts)))]) + "/"
        return folder_of(self._seed) if self._seed else "file:///"


def _address(parts: tuple[str, ...]) -> str:
    path, question, query = "/".join(parts).partition("?")
    path = re.sub(r"(^|/)index\.html$", r"\1", path)
    query = query.removesuffix(".html")  # added by wget --adjust-extension
    return quote(os.fsencode(path), safe="/:@!$&'()*+,;=~") + question + quote(os.fsencode(query), safe="%/:@&=+,;")


def time_of_mail(stamped: bytes | None) -> str | None:
    try:
        return parsedate_to_datetime((stamped or b"").decode("latin-1")).strftime("%Y-%m-%dT%H:%M:%SZ")
    except ValueError:
        return None
