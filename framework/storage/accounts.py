"""A store keeps the coverage of each kind of source that has filled it. A result's is made from them all."""

from collections.abc import Iterable
from copy import deepcopy

from .coverage import Coverage, Outcome, ReasonKind
from .manifest import Entry, Header

IMPORT = "import"
_IMPORTED = "the pages were imported"  # all that tells an import's account in a store of 0.2.0

Accounts = dict[str, Coverage]  # by source, the latest last


def accounts_in(header: Header) -> Accounts:
    if header.coverage.ended == _IMPORTED:
        header.coverage.source = IMPORT
    for coverage in (header.coverage, *header.others):
        coverage.reasons = [reason for reason in coverage.reasons if reason.kind is not ReasonKind.HELD]
    return {coverage.source: coverage for coverage in (*header.others, header.coverage)}


def leading(accounts: Accounts) -> Coverage:
    """Give the latest. An import's leads only where there is no other, since it cannot know what is missing."""
    used = [coverage for coverage in accounts.values() if coverage.started or coverage.ended or coverage.reasons]
    return next((each for each in reversed(used) if each.source != IMPORT), used[-1] if used else Coverage())


def combined(accounts: Accounts, entries: Iterable[Entry], reads_pages: bool) -> Coverage:
    """An API that was read to its end has every comment, whichever pages are missing."""
    first = leading(accounts)
    whole, api = deepcopy(first), accounts.get("api")
    has_every_comment = api is not None and api is first and not api.is_partial and not reads_pages
    for other in (each for each in accounts.values() if each is not first):
        if other.source == IMPORT:
            whole.reasons += [reason for reason in other.reasons if reason not in whole.reasons]
        elif other.irreplaceable or not (has_every_comment or (other is api and not first.is_partial)):
            whole.reasons += other.failures
            whole.lower_bound |= other.lower_bound
            if not other.complete:
                whole.complete, whole.cut_short = False, whole.cut_short or other.cut_short
                whole.ended += f". Before that, {other.ended}"
    for entry in (entry for entry in entries if entry.held):
        whole.add(Outcome.FAILED, f"{entry.held}, so its old copy is counted", entry.url, ReasonKind.HELD)
    return whole
