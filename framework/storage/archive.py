"""A site's pages in a store: `pages/<guid>.html`, and the manifest that says what each is."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from ..messages.errors import Failure, UsageError
from ..settings.site import Site
from ..web.urls import page_guid
from .coverage import Coverage
from .page_cache import PageCache
from .store import NotFound, Store
from .uploads import Uploader

MANIFEST = "manifest.jsonl"
VERSION = 1


class Entry(Struct, gc=False, omit_defaults=True):
    """An entry is a line of the manifest, which says what one stored page is."""

    guid: Annotated[str, Meta(pattern=r"^[0-9a-f-]{36}\Z")]
    url: str
    fetched: str
    digest: str
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    depth: int = 0
    nofollow: bool = False  # by its header, which a 304 need not repeat
    imported: bool = False

    @property
    def file(self) -> str:
        return self.file_of(self.guid)

    @staticmethod
    def file_of(guid: str) -> str:
        return f"pages/{guid}.html"

    @staticmethod
    def digest_of(body: bytes) -> str:
        return hashlib.sha256(body).hexdigest()[:32]


class _Version(Struct):
    version: int


class _Header(_Version):
    site: str
    seeds: list[str]
    pages: int = 0
    coverage: Coverage = field(default_factory=Coverage)


class Archive:
    """An archive is the pages of one site in a store. A source puts them there with `add`."""

    def __init__(self, store: Store, site: Site) -> None:
        """Read the manifest of `store`, if it has one. A store of another site is refused."""
        self.store = store
        self.coverage = Coverage()
        self.entries: dict[str, Entry] = {}
        self.cache = PageCache()
        self._saved: int | None = None
        self._uploader: Uploader | None = None
        self._pending = deque[Future[None]]()
        self._name, self._seeds = site.name, site.seeds
        try:
            self._load(store.read(MANIFEST))
        except NotFound:
            pass
        except (msgspec.DecodeError, ValueError) as error:
            raise Failure(
                f"{store.location}/{MANIFEST} is damaged ({error}). "
                "Restore it, or start again with another --out or --store."
            ) from None

    def _load(self, manifest: bytes) -> None:
        first, _, rest = manifest.partition(b"\n")
        if (version := msgspec.json.decode(first, type=_Version).version) != VERSION:
            raise Failure(
                f"{self.store.location} has manifest version {version}, and this release reads "
                f"version {VERSION}. Upgrade crawl-and-count."
            )
        header = msgspec.json.decode(first, type=_Header)
        if header.pages and not self._is_same_site(header):
            raise UsageError(
                f"{self.store.location} already holds another site: {header.site} "
                f"({', '.join(header.seeds) or 'imported'}). Choose another --out or --store."
            )
        entries = msgspec.json.Decoder(Entry).decode_lines(rest)
        if len(entries) != header.pages:
            raise ValueError(f"it lists {len(entries)} of {header.pages} pages")
        self.entries = {entry.guid: entry for entry in entries}
        self.coverage = header.coverage
        self._seeds = self._seeds or header.seeds

    def _is_same_site(self, header: _Header) -> bool:
        if header.seeds and self._seeds:
            return not set(map(_place, header.seeds)).isdisjoint(map(_place, self._seeds))
        return header.site == self._name

    @property
    def version(self) -> str:
        """A digest that changes whenever a page does."""
        pages = sorted(entry.guid + entry.digest + (entry.charset or "") for entry in self.entries.values())
        return Entry.digest_of("".join(pages).encode())

    @cached_property
    def files(self) -> dict[str, int]:
        """The size of each file in `pages/`, by its name in the store."""
        return dict(self.store.list("pages/"))

    @property
    def writes_at_once(self) -> int:
        """How many pages can be on their way to the store."""
        return self._uploader.width if self._uploader else 0

    def guid_for(self, url: str, imported_body: bytes | None = None) -> str:
        """Give the name for the crawled page at `url`, or for a file that is imported under it."""
        guid = page_guid(url)
        if not (rival := self.entries.get(guid)):
            return guid
        if imported_body is None:
            # An imported page may be the only copy of what the site has since deleted.
            return page_guid(f"{url}#crawled") if rival.imported else guid
        digest = Entry.digest_of(imported_body)
        return guid if rival.digest == digest else page_guid(f"{url}#{digest}")

    def stored(self, guid: str) -> Entry | None:
        """Give the entry of this name, if its file is there."""
        entry = self.entries.get(guid)
        return entry if entry and entry.file in self.files else None

    def add(
        self,
        url: str,
        body: bytes,
        *,
        charset: str | None = None,
        fetched: str | None = None,
        imported: bool = False,
        etag: str | None = None,
        last_modified: str | None = None,
        depth: int = 0,
        nofollow: bool = False,
    ) -> tuple[Entry, Future[None] | None]:
        """Store a page. It replaces the one at `url`, unless either is imported.

        This gives its entry, and its upload if that is still under way. A failed upload raises `Failure` later.
        """
        guid, digest = self.guid_for(url, body if imported else None), Entry.digest_of(body)
        entry = Entry(
            guid, url, fetched or Coverage.now(), digest, charset, etag, last_modified, depth, nofollow, imported
        )
        upload = self._write(entry.file, body)
        self.entries[guid], self.files[entry.file] = entry, len(body)
        if upload:
            self.cache.add(digest, body)
            self._pending.append(upload)
            self._await_uploads(leaving=self.writes_at_once)
        return entry, upload

    def _write(self, name: str, body: bytes) -> Future[None] | None:
        if self._uploader:
            return self._uploader.write(name, body)
        self.store.write(name, body)
        return None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Upload pages beside the work that finds them, and save the manifest once that has succeeded."""
        with ExitStack() as stack:
            self._uploader = stack.enter_context(closing(Uploader(self.store))) if self.store.remote else None
            yield
            self.save()
        self._uploader = None

    def _await_uploads(self, leaving: int = 0) -> None:
        while len(self._pending) > leaving:
            self._pending[0].result()
            self._pending.popleft()

    def save(self) -> None:
        """Write the manifest, once every page that it lists is in the store."""
        self._await_uploads()
        header = _Header(VERSION, self._name, self._seeds, len(self.entries), self.coverage)
        text = msgspec.json.Encoder().encode_lines([header, *self.entries.values()])
        if hash(text) != self._saved:
            self.store.write(MANIFEST, text)
            self._saved = hash(text)


def _place(seed: str) -> str:
    return seed.partition("://")[2].removeprefix("www.").rstrip("/")
