"""`history/`, where a capture goes when it is replaced or removed."""

from contextlib import suppress

import msgspec

from .manifest import Entry
from .store import Conflict, NotFound, Store, read_version, write_if

_MOST_TRIES = 20


def history_file(entry: Entry) -> str:
    return f"history/{entry.guid}.{entry.digest}.{entry.file.rpartition('.')[2]}"


def keep_in_history(store: Store, entry: Entry, body: bytes) -> None:
    """Write the body, and beside it its entry, which has its URL and charset."""
    entry = msgspec.structs.replace(entry, digest=Entry.digest_of(body))
    name = history_file(entry)
    store.write(name, body)
    store.write(name.rpartition(".")[0] + ".json", msgspec.json.encode(entry))


def write_page(store: Store, entry: Entry, body: bytes, replaces: str | None) -> None:
    """Write a page over the one with the digest `replaces`. Any other that is found in its place is kept."""
    version, is_there = None, bool(replaces)
    for _ in range(_MOST_TRIES):
        if is_there:
            version = None
            with suppress(NotFound):
                present, version = read_version(store, entry.file)
                if (digest := Entry.digest_of(present)) == entry.digest:
                    return
                if digest != replaces:
                    keep_in_history(store, Entry(entry.guid, entry.url, "", digest, batch=entry.batch), present)
        with suppress(Conflict):
            write_if(store, entry.file, body, version)
            return
        is_there = True
    raise Conflict(f"Another run keeps writing {store.location}/{entry.file}. Wait for it, and run this one again.")
