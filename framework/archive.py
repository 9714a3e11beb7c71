"""A site's pages in a store: `pages/<guid>.html`, and the manifest that says what each is."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, Annotated

import msgspec
from msgspec import Meta, Struct, field

from .coverage import Coverage
from .errors import Failure, NotFound, UsageError
from .page_cache import PageCache

if TYPE_CHECKING:
    from .components import Store
    from .site import Site

MANIFEST = "manifest.jsonl"
VERSION = 1


class Entry(Struct, gc=False, omit_defaults=True):
    """A line of the manifest."""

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
    def __init__(self, store: Store, site: Site) -> None:
        """Read the manifest of `store`, if it has one. A store of another site is refused."""
        self.store = store
        self.coverage = Coverage()
        self.entries: dict[str, Entry] = {}
        self.cache = PageCache()
        self._saved: int | None = None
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

    def save(self) -> None:
        header = _Header(VERSION, self._name, self._seeds, len(self.entries), self.coverage)
        text = msgspec.json.Encoder().encode_lines([header, *self.entries.values()])
        if hash(text) != self._saved:
            self.store.write(MANIFEST, text)
            self._saved = hash(text)


def _place(seed: str) -> str:
    return seed.partition("://")[2].removeprefix("www.").rstrip("/")
