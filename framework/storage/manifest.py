"""`manifest.jsonl`, which says what each stored page is."""

import hashlib
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from ..messages.errors import Failure
from .coverage import Coverage

MANIFEST = "manifest.jsonl"
VERSION = 1


class Entry(Struct, gc=False, omit_defaults=True):
    """An entry is a line of the manifest, which says what one stored page, or one batch of comments, is."""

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
    held: str = ""  # why this copy is counted although the site no longer serves it
    batch: str = ""  # for a batch of comments, the platform that gave them

    @property
    def file(self) -> str:
        return f"comments/{self.guid}.jsonl" if self.batch else f"pages/{self.guid}.html"

    @property
    def is_crawled(self) -> bool:
        """Whether a crawl keeps it up to date."""
        return not (self.imported or self.batch)

    @staticmethod
    def digest_of(body: bytes) -> str:
        return hashlib.sha256(body).hexdigest()[:32]

    def matches(self, body: bytes) -> bool:
        """Tell whether these are the bytes that were stored. A source of one's own may have given no digest."""
        return len(self.digest) != 32 or self.digest_of(body) == self.digest


class _Version(Struct):
    version: int


class Header(_Version):
    site: str
    seeds: list[str]
    pages: int = 0
    coverage: Coverage = field(default_factory=Coverage)
    others: list[Coverage] = field(default_factory=list)  # of the other sources that have filled the store


def read_manifest(text: bytes, location: str) -> tuple[Header, dict[str, Entry]]:
    first, _, rest = text.partition(b"\n")
    try:
        if (version := msgspec.json.decode(first, type=_Version).version) != VERSION:
            raise Failure(
                f"{location} has manifest version {version}, and this release reads version {VERSION}. "
                "Upgrade crawl-and-count."
            )
        header, entries = msgspec.json.decode(first, type=Header), msgspec.json.Decoder(Entry).decode_lines(rest)
        if len(entries) != header.pages:
            raise ValueError(f"it lists {len(entries)} of {header.pages} pages")
    except (msgspec.DecodeError, ValueError) as error:
        raise Failure(
            f"{location}/{MANIFEST} is damaged ({error}). Restore it, or start again with another --out or --store."
        ) from None
    return header, {entry.guid: entry for entry in entries}


def manifest_text(header: Header, entries: dict[str, Entry]) -> bytes:
    return msgspec.json.Encoder().encode_lines([header, *entries.values()])
