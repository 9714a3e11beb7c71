"""Pages in a mirror's folder, taken by their content, and the URL that each came from."""

import os
import re
from collections.abc import Iterable, Iterator
from email.utils import parsedate_to_datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from crawl_and_count import Page, origin_of
from crawl_and_count.storage import Outcome
from crawl_and_count.web import MAX_PAGE_BYTES, SNIFFED_BYTES, folder_of, looks_like_html, too_large

from .found import Found, Missed
from .warc import is_warc, read_warc

_STAMP = re.compile(rb"<!-- Mirrored from (.{1,4000}?) by HTTrack Website Copier[^>,]*(?:, ([^>]{1,40}?))? -->")
_SAVED_FROM = re.compile(rb"<!-- saved from url=\(\d+\)(http\S+) -->")
_HTTRACK_INDEX = re.compile(rb"<title>(?:Local index - HTTrack|List of available projects - HTTrack)")
_HOST_FOLDER = re.compile(r"(?:localhost|(?:[a-z0-9-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?")
_NOT_HOSTS = re.compile(r"\.(?:html?|php|aspx?|old|bak|zip|tar|warc)$")
_IGNORED_FOLDERS = ("hts-cache", ".git", "__MACOSX", ".state")
_FILES_SEARCHED_FOR_A_STAMP = 200


class Mirror:
    def __init__(self, path: Path, seed: str | None, left_out: Iterable[Path]) -> None:
        self._path = Path(os.path.abspath(path))
        self._root = self._path if self._path.is_dir() else self._path.parent
        self._seed = seed
        self._left_out = set(map(os.path.realpath, left_out))

    def __iter__(self) -> Iterator[tuple[str, Found | Missed]]:
        """Each with the name of its file."""
        for file in self._files():
            name = str(file.relative_to(self._root)).encode(errors="replace").decode()
            try:
                yield from ((name, found) for found in self._read(file, name))
            except OSError as error:
                yield name, Missed(Outcome.FAILED, f"cannot be read: {error.strerror}", name)

    def _files(self) -> Iterator[Path]:
        """A folder that cannot be listed is given as a file, so that reading it reports why."""
        if not self._path.is_dir():
            yield self._path
            return
        unreadable: list[OSError] = []
        visited = set(self._left_out)
        for folder, folders, files in os.walk(self._path, onerror=unreadable.append, followlinks=True):
            if (real := os.path.realpath(folder)) in visited:
                folders.clear()
                continue
            visited.add(real)
            folders[:] = sorted(set(folders).difference(_IGNORED_FOLDERS))
            yield from filter(Path.is_file, (Path(folder, name) for name in sorted(files)))
        yield from (Path(error.filename) for error in unreadable)

    def _read(self, path: Path, name: str) -> Iterator[Found | Missed]:
        with path.open("rb") as file:
            body = file.read(SNIFFED_BYTES)
            if is_warc(body):
                yield from read_warc(path, name, body)
            elif not looks_like_html(body) or _HTTRACK_INDEX.search(body):
                yield Missed(Outcome.SKIPPED, "not HTML", name)
            elif len(body := body + file.read(MAX_PAGE_BYTES)) > MAX_PAGE_BYTES:
                yield Missed(Outcome.FAILED, str(too_large(MAX_PAGE_BYTES)), name)
            elif stamp := _STAMP.search(body):
                yield Found(self._whole(stamp[1].decode(errors="replace")), body, fetched=_time(stamp[2]))
            elif saved := _SAVED_FROM.search(body, 0, SNIFFED_BYTES):
                yield Found(saved[1].decode(errors="replace"), body)
            else:
                yield Found(self._url_by_place(path, body), body)

    def _whole(self, address: str) -> str:
        """Mirrors leave the scheme out. The seed knows it, if it is on the same host."""
        if re.match(r"(?i)https?://", address):
            return address
        secure = f"https://{address}"
        return secure if origin_of(secure) == origin_of(self._seed or "") else f"http://{address}"

    def _url_by_place(self, path: Path, body: bytes) -> str:
        parts = (self._root.name, *path.relative_to(self._root).parts)
        for place, folder in enumerate(parts[:-1][:2]):
            if _HOST_FOLDER.fullmatch(folder) and not _NOT_HOSTS.search(folder):  # as wget and HTTrack name it
                return self._whole(_address(parts[place:]))
        declared = Page("file:///", body).canonical_url
        if declared and declared.startswith("http"):
            return declared
        return self._base + _address(parts[1:])

    @cached_property
    def _base(self) -> str:
        """For pages that record no URL: the place of a neighbour that does, or else the seed's folder."""
        for path in islice(self._files(), _FILES_SEARCHED_FOR_A_STAMP):
            if os.access(path, os.R_OK):
                with path.open("rb") as file:
                    stamp = _STAMP.search(file.read(SNIFFED_BYTES))
                if stamp:
                    parts = self._whole(stamp[1].decode(errors="replace")).partition("?")[0].split("/")
                    return "/".join(parts[: max(3, len(parts) - len(path.relative_to(self._root).parts))]) + "/"
        return folder_of(self._seed) if self._seed else "file:///"


def _address(parts: tuple[str, ...]) -> str:
    path, question, query = "/".join(parts).partition("?")
    path = re.sub(r"(^|/)index\.html$", r"\1", path)
    query = query.removesuffix(".html")  # added by wget --adjust-extension
    return quote(os.fsencode(path), safe="/:@!$&'()*+,;=~") + question + quote(os.fsencode(query), safe="%/:@&=+,;")


def _time(stamped: bytes | None) -> str | None:
    try:
        return parsedate_to_datetime((stamped or b"").decode("latin-1")).strftime("%Y-%m-%dT%H:%M:%SZ")
    except ValueError:
        return None
