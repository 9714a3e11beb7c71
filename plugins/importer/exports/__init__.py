"""The exports of platforms. Only public comments are taken, and of each only the fields of a record."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from xml.etree.ElementTree import ParseError

import msgspec
import webencodings

from crawl_and_count import Posted, normalise_url, resolve_url
from crawl_and_count.storage import Outcome
from crawl_and_count.web import first_page_of

from ..found import Exported, Missed
from ..streams import Damaged, Stream
from . import blogger, disqus, wordpress
from .elements import Ended, OverLimit, Said, Thread, elements_of

_BATCH = 500
_BATCH_BYTES = 2**22
_READERS: dict[str, Callable[[Iterator[Ended]], Iterator[Thread | Said]]] = {
    "wordpress": wordpress.read,
    "disqus": disqus.read,
    "blogger": blogger.read,
}
_SIGNS = {
    "wordpress": re.compile(r"<rss\b[^>]*wordpress\.org/export/"),
    "disqus": re.compile(r"<disqus[\s>]"),
    "blogger": re.compile(r"(?s)<(?:\w+:)?feed\b.{0,2000}(?:schemas\.google\.com/blogger|tag:blogger\.com)"),
}
_JOIN = """
SELECT comments.json, threads.url, threads.title FROM comments JOIN threads ON threads.key = comments.thread
LEFT JOIN threads AS holder ON holder.key = threads.within
WHERE threads.is_public AND coalesce(holder.is_public, 1) ORDER BY comments.rowid
"""


def export_format(start: bytes) -> str | None:
    text = webencodings.decode(start, "utf-8")[0]
    if re.search(r"(?i)<html|<!doctype html", text[:500]):
        return None
    return next((name for name, sign in _SIGNS.items() if sign.search(text)), None)


def read_export(platform: str, stream: Stream, name: str, seed: str | None) -> Iterator[Exported | Missed]:
    """A comment may come before its thread, so both wait in a temporary database."""
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("CREATE TABLE threads (key TEXT PRIMARY KEY, url, title, is_public, within)")
        waiting.execute("CREATE TABLE comments (thread, json)")
        try:
            for found in _READERS[platform](elements_of(stream)):
                if isinstance(found, Said):
                    row = found.thread, msgspec.json.encode(found.comment)
                    waiting.execute("INSERT INTO comments VALUES (?, ?)", row)
                else:
                    url = first_page_of(normalise_url(resolve_url(seed or "file:///", found.url) or found.url))
                    waiting.execute("REPLACE INTO threads VALUES (?, ?, ?, ?, ?)", found._replace(url=url))
        except (ParseError, Damaged) as error:
            detail = f" ({error})" if str(error) else ""
            yield Missed(Outcome.FAILED, f"an export that is cut short or damaged{detail}; export it again", name)
        except OverLimit as error:
            yield Missed(Outcome.FAILED, f"an export that {error}", name)
        except sqlite3.OperationalError as error:
            raise OSError(0, f"the temporary folder cannot take it ({error}); set TMPDIR to one with room") from None
        yield from (Exported(platform, comments) for comments in _batches(waiting.execute(_JOIN)))
        if not waiting.execute(_JOIN).fetchone():
            yield Missed(Outcome.SKIPPED, "an export or feed with no public comment", name)


def _batches(rows: sqlite3.Cursor) -> Iterator[list[Posted]]:
    batch, size, decode = [], 0, msgspec.json.Decoder(Posted).decode
    for json, url, title in rows:
        comment = decode(json)
        comment.thread, comment.title, comment.url = url, title, url + comment.url
        batch.append(comment)
        if (size := size + len(json)) > _BATCH_BYTES or len(batch) == _BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
