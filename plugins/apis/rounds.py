"""A round is one reading of an API from its start to its end. It can span several runs."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from crawl_and_count import Archive, Entry, Posted, Workspace
from crawl_and_count.storage import Coverage

_FILE = "api.json"
_LARGEST_LOSS = 0.2


class Round(Struct):
    setting: str  # a digest of all that decides which comments belong
    coverage: Coverage
    platform: str = ""
    next: str | None = None
    waiting: list[tuple[str, str]] = field(default_factory=list)  # the platform and URL of the other seeds' APIs
    memo: dict[str, Any] = field(default_factory=dict)
    batches: list[str] = field(default_factory=list)
    comments: int = 0
    requests: int = 0
    size: int = 0

    @classmethod
    def resumed(cls, workspace: Workspace) -> "Round":
        """Give the unfinished round, or else a new one."""
        site, archive, options = workspace.site, workspace.archive, workspace.options
        decisive = (archive.store.location, site.seeds, site.filters, options.platform, options.api_origin)
        setting = Entry.digest_of(ascii(decisive).encode())
        with suppress(FileNotFoundError, msgspec.DecodeError):
            last = msgspec.json.decode((workspace.state / _FILE).read_bytes(), type=cls)
            is_readable = last.platform in (platform.name for platform in workspace.platforms)
            if last.next and is_readable and last.setting == setting and all(map(archive.stored, last.batches)):
                return last
        return cls(setting, Coverage(started=Coverage.now()))

    def save(self, state: Path) -> None:
        partial = state / f"{_FILE}.partial"
        partial.write_bytes(msgspec.json.encode(self))
        partial.replace(state / _FILE)


def retire_earlier_batches(archive: Archive, current: list[str]) -> int:
    """What the API no longer gives goes to `history/`. If that is much, it is held, and still counts.

    What was imported always stays. This gives the number of those comments that the API lacks.
    """
    fresh, platforms = set(current), {archive.entries[guid].batch for guid in current}
    earlier = [each for each in archive.entries.values() if each.batch in platforms and each.guid not in fresh]
    ids, versions = set[int](), set[int]()
    for comment in (each for guid in fresh if earlier for each in archive.posted_in(archive.entries[guid])):
        ids.add(hash(comment.id))
        versions.add(_version(comment))
    exported = (comment for entry in earlier if entry.imported for comment in archive.posted_in(entry))
    only_exported = len({hash(comment.id) for comment in exported} - ids)
    earlier = [entry for entry in earlier if not entry.imported]
    gone, differing = set[int](), set[str]()
    for entry in earlier:
        for comment in (each for each in archive.posted_in(entry) if _version(each) not in versions):
            differing.add(entry.guid)
            gone |= {hash(comment.id)} - ids
    is_loss = len(gone) > max(_LARGEST_LOSS * (len(ids) + len(gone)), 2) or not ids
    for entry in earlier:
        if is_loss and entry.guid in differing:
            archive.hold(entry, f"the API no longer gives {len(gone):,} of its comments")
        else:
            archive.remove(entry, keep=entry.guid in differing)
    return only_exported


def _version(comment: Posted) -> int:
    return hash((comment.id, comment.author, comment.html, comment.text))
