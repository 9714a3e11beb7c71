"""A site's pages in a store. The archive only grows: a capture that is replaced or removed goes to `history/`."""

import logging
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from time import monotonic

from msgspec.structs import replace

from ..extraction.batch import Batch, Posted
from ..extraction.comment import Comment
from ..settings.secrets import Secrets
from ..settings.site import Site
from ..web.page import Page
from ..web.urls import page_guid
from .changes import Content, describe_loss, holds_more
from .coverage import Coverage
from .history import keep_in_history, write_page
from .manifest import Entry
from .page_cache import PageCache
from .page_index import PageIndex
from .store import NotFound, Store
from .uploads import Uploader

log = logging.getLogger(__name__)

_WORK_PER_CHECKPOINT = 20  # times as long as the last one took


class Archive(PageIndex):
    """An archive is the pages of one site in a store. A source puts them there with `add`."""

    def __init__(self, store: Store, site: Site) -> None:
        super().__init__(store, site)
        self.cache = PageCache()
        self.secrets = Secrets(site.secrets, site.headers, site.auth)
        self.find_comments: Callable[[Page], Sequence[Comment]] = lambda _: ()
        self.accepts_losses = False
        self._uploader: Uploader | None = None
        self._pending = deque[Future[None]]()
        self._removed: dict[str, str] = {}  # the files, by GUID
        self._next_checkpoint = 0.0

    @cached_property
    def files(self) -> set[str]:
        """The names of the files in `pages/` and `comments/`."""
        return {name for folder in ("pages/", "comments/") for name, _ in self.store.list(folder)}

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

    def read(self, entry: Entry) -> Page | None:
        """Give a stored page as it is now, even if it is damaged, or None if its file is lost."""
        try:
            return self.page(entry.url, self.store.read(entry.file), entry.charset)
        except NotFound:
            return None

    def page(self, url: str, body: bytes, charset: str | None) -> Page:
        """Give a page that can find its comments."""
        page = Page(url, body, charset)
        page.find_comments = self.find_comments
        return page

    def is_intact(self, entry: Entry) -> bool:
        page = self.read(entry)
        return page is not None and entry.matches(page.body)

    def has_comments(self, page: Entry | Page) -> bool:
        found = self.read(page) if isinstance(page, Entry) else page
        return found is not None and bool(Content(found).comments)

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
        old: Page | None = None,
        variant: str = "",
    ) -> tuple[Entry, Future[None] | None]:
        """Store a page. It replaces the one at `url`, unless either is imported or that one has to be held.

        This gives the entry that now counts, and its upload if that is under way. A failed one raises `Failure` later.
        `old` is the stored page, for a caller that has read it already. `variant` tells apart pages that share a URL,
        such as the answers to a form.
        """
        url, body = self.secrets.hide_text(url), self.secrets.hide(body)
        guid, digest = (
            self.guid_for(f"{url}#{variant}" if variant else url, body if imported else None),
            Entry.digest_of(body),
        )
        entry = Entry(
            guid, url, fetched or Coverage.now(), digest, charset, etag, last_modified, depth, nofollow, imported
        )
        known = self.entries.get(guid)
        old = (old or self.read(known)) if known else None
        if known and old and old.body != body:
            before, after = Content(old), Content(self.page(url, body, charset))
            loss = describe_loss(before, after)
            if after.is_bare and not known.matches(old.body) and not known.matches(body):
                loss = "is damaged, and the site now serves next to nothing"
            if loss and not self.accepts_losses:
                return self.hold(known, loss), None
            if holds_more(before, after):
                keep_in_history(self.store, known, old.body)
        replaces = Entry.digest_of(old.body) if old else None
        upload = None if replaces == digest else self._write(entry, body, replaces)
        self.entries[guid] = entry
        self.files.add(entry.file)
        return entry, upload

    def add_comments(self, origin: str, platform: str, posted: Sequence[Posted], imported: bool = False) -> Entry:
        """Store comments that are on no page, as one batch. `origin` is the URL or file that they came from."""
        body = self.secrets.hide(Batch.body_of([replace(each, rule=each.rule or platform) for each in posted]))
        digest = Entry.digest_of(body)
        guid = page_guid(f"comments:{imported:d}{digest}")
        entry = Entry(guid, self.secrets.hide_text(origin), Coverage.now(), digest, imported=imported, batch=platform)
        known = self.stored(guid)
        if not (known and self.is_intact(known)):
            self._write(entry, body, None)
        elif imported:
            return known
        self.entries[guid] = entry
        self.files.add(entry.file)
        return entry

    def posted_in(self, entry: Entry) -> list[Posted]:
        """Give the comments of a batch, or none if it is lost or damaged."""
        stored = self.read(entry)
        return Batch(entry.url, stored.body).posted if stored and entry.matches(stored.body) else []

    def _write(self, entry: Entry, body: bytes, replaces: str | None) -> Future[None] | None:
        if not self._uploader:
            write_page(self.store, entry, body, replaces)
            return None
        self._await_uploads(leaving=self.writes_at_once)
        self._pending.append(self._uploader.submit(entry, body, replaces))
        self.cache.add(entry.digest, body)
        return self._pending[-1]

    def hold(self, entry: Entry, cause: str) -> Entry:
        """Go on counting a page that the site no longer serves as it was, and tell the user so."""
        log.info("%s: %s", entry.url, f"held, since it {cause}" if cause else "no longer held")
        held = self.entries[entry.guid] = replace(entry, held=cause)
        return held

    def remove(self, entry: Entry, keep: bool = True) -> None:
        """Take a page out of the counts. Its file goes to `history/`."""
        log.info("%s is taken out of the counts", entry.url)
        if keep and (page := self.read(entry)):
            keep_in_history(self.store, entry, page.body)
        self.entries.pop(entry.guid, None)
        self._removed[entry.guid] = entry.file

    def supersede(self, entry: Entry, successor: Entry, remove: bool) -> None:
        """Judge a page that now redirects to another as if that were its new capture."""
        self._await_uploads()
        old, new = self.read(entry), self.read(successor)
        if not (old and new):
            return
        before, after = Content(old), Content(new)
        if loss := describe_loss(before, after):
            self.hold(entry, f"{loss} in a redirect")
        elif remove:
            self.remove(entry, keep=holds_more(before, after))
        else:
            self.hold(entry, "")

    def drop_held(self) -> int:
        """Remove the held pages, and give their number."""
        held = [entry for entry in self.entries.values() if entry.held]
        for entry in held:
            self.remove(entry)
        return len(held)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Upload pages beside the work that finds them, and save the manifest once that has succeeded."""
        with ExitStack() as stack:
            if self.store.remote:
                self._uploader = stack.enter_context(closing(Uploader(partial(write_page, self.store))))
            yield
            self.save()
        self._uploader = None

    def _await_uploads(self, leaving: int = 0) -> None:
        while len(self._pending) > leaving:
            self._pending[0].result()
            self._pending.popleft()

    @property
    def is_checkpoint_due(self) -> bool:
        """Whether a source should `save` now. That gets rarer as the manifest grows, and takes longer to write."""
        return monotonic() > self._next_checkpoint

    def save(self) -> None:
        """Write the manifest, which never lists a file that is not in the store."""
        started = monotonic()
        self._await_uploads()
        super().save()
        self._next_checkpoint = monotonic() + _WORK_PER_CHECKPOINT * (monotonic() - started)
        while self._removed:
            guid, file = self._removed.popitem()
            if guid not in self.entries:
                self.store.delete(file)
                self.files.discard(file)
