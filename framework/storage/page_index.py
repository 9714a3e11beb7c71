"""The manifest of a store as a run holds it: read at the start, and merged with any other writer's when it is saved."""

from contextlib import suppress
from copy import deepcopy

from msgspec.structs import replace

from ..messages.errors import UsageError
from ..settings.secrets import without_tokens
from ..settings.site import Site
from ..web.urls import page_guid
from .accounts import IMPORT, Accounts, accounts_in, combined, leading
from .coverage import Coverage
from .history import history_file
from .manifest import MANIFEST, VERSION, Entry, Header, manifest_text, read_manifest
from .store import Conflict, NotFound, Store, read_version, write_if

_MOST_TRIES = 20


class PageIndex:
    def __init__(self, store: Store, site: Site) -> None:
        """Read the manifest of `store`, if it has one. A store of another site is refused."""
        self.store = store
        self._name, self._seeds = site.name, site.seeds
        self._saved: int | None = None
        self._manifest_version: str | None = None
        self._source = ""
        self.accounts, self.entries = self._read()
        self._remember_as_saved()

    def _read(self) -> tuple[Accounts, dict[str, Entry]]:
        try:
            text, self._manifest_version = read_version(self.store, MANIFEST)
        except NotFound:
            self._manifest_version = None
            return {}, {}
        header, entries = read_manifest(text, self.store.location)
        if header.pages and not self._is_same_site(header):
            raise UsageError(
                f"{self.store.location} already holds another site: "
                f"{', '.join(map(without_tokens, header.seeds)) or header.site}. Choose another --out or --store."
            )
        self._seeds = self._seeds or header.seeds
        return accounts_in(header), entries

    def _is_same_site(self, header: Header) -> bool:
        if header.seeds and self._seeds:
            return not set(map(_place, header.seeds)).isdisjoint(map(_place, self._seeds))
        return header.site == self._name

    def _remember_as_saved(self) -> None:
        self._saved_entries, self._saved_accounts = dict(self.entries), deepcopy(self.accounts)

    def use_account(self, source: str) -> None:
        """From now on `coverage` is this source's own, and the crawl's is left as it is."""
        self._source = source

    @property
    def coverage(self) -> Coverage:
        """The account of the source that is at work."""
        return self.accounts.setdefault(self._source, Coverage(source=self._source))

    @coverage.setter
    def coverage(self, coverage: Coverage) -> None:
        self.accounts.pop(self._source, None)
        coverage.source, self.accounts[self._source] = self._source, coverage

    def whole_coverage(self, reads_pages: bool = False) -> Coverage:
        """Give the accounts of all sources as one, for a count that does or does not read more than comments."""
        return combined(self.accounts, self.entries.values(), reads_pages)

    @property
    def pages(self) -> list[Entry]:
        """The entries that are not batches of comments."""
        return [entry for entry in self.entries.values() if not entry.batch]

    @property
    def version(self) -> str:
        """A digest that changes whenever a page does."""
        pages = sorted(entry.guid + entry.digest + (entry.charset or "") for entry in self.entries.values())
        return Entry.digest_of("".join(pages).encode())

    def save(self) -> None:
        """Write the manifest, with whatever another run has added to it meanwhile."""
        for _ in range(_MOST_TRIES):
            first = leading(self.accounts)
            others = [
                each for each in self.accounts.values() if each is not first and each != Coverage(source=each.source)
            ]
            header = Header(VERSION, self._name, self._seeds, len(self.entries), first, others)
            if hash(text := manifest_text(header, self.entries)) == self._saved:
                return None
            with suppress(Conflict):
                self._manifest_version = write_if(self.store, MANIFEST, text, self._manifest_version)
                self._saved = hash(text)
                return self._remember_as_saved()
            self._merge(*self._read())
        raise Conflict(f"Another run keeps writing {self.store.location}. Wait for it, and run this one again.")

    def _merge(self, accounts: Accounts, theirs: dict[str, Entry]) -> None:
        before, mine = self._saved_entries, self.entries
        changed = [entry for guid, entry in mine.items() if entry != before.get(guid)]
        merged = {guid: entry for guid, entry in theirs.items() if guid in mine or entry != before.get(guid)}
        for entry in changed:
            rival = merged.get(entry.guid)
            is_contested = rival and rival != before.get(entry.guid) and rival.digest != entry.digest
            merged |= {each.guid: each for each in (self._settle(entry, rival) if rival and is_contested else [entry])}
        for source, coverage in accounts.items():
            ours, saved = self.accounts.get(source), self._saved_accounts.get(source)
            if not ours or ours == saved:
                self.accounts[source] = coverage
            elif source == IMPORT and coverage != saved:
                ours.reasons += [reason for reason in coverage.reasons if reason not in ours.reasons]
        self.entries, self._saved_entries = merged, theirs

    def _settle(self, *rivals: Entry) -> list[Entry]:
        """Two runs wrote one file. The later has it, and the earlier is in `history/`."""
        body = self.store.read(rivals[0].file)
        winner, loser = sorted(rivals, key=lambda entry: not entry.matches(body))
        if not (winner.imported or loser.imported):
            return [winner]
        moved = replace(loser, guid=page_guid(f"{loser.url}#{loser.digest if loser.imported else 'crawled'}"))
        self.store.write(moved.file, self.store.read(history_file(loser)))
        return [winner, moved]


def _place(seed: str) -> str:
    return without_tokens(seed).partition("://")[2].removeprefix("www.").rstrip("/")
