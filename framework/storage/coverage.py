"""How much of a site the store holds, and what became of the rest."""

import time
from collections.abc import Container
from enum import StrEnum

from msgspec import Struct, field

_EXAMPLES = 5
_FAILED_EXAMPLES = 1000  # the user has to act on these, so they are listed


class Outcome(StrEnum):
    """An outcome is what became of a URL that was not stored."""

    FAILED = "failed"
    FORBIDDEN = "forbidden"
    DEAD = "dead"
    SKIPPED = "skipped"


class ReasonKind(StrEnum):
    """These are the reasons that the user is told of by name."""

    TRAP = "trap"
    HELD = "held"
    BLOCKED = "blocked"
    HIDDEN_COMMENTS = "hidden-comments"


class Reason(Struct, omit_defaults=True):
    """A reason says why some URLs are not in the store, with their number and examples."""

    outcome: Outcome
    reason: str
    count: int = 0
    examples: list[str] = field(default_factory=list)
    kind: ReasonKind | None = None

    def add(self, url: str) -> None:
        self.count += 1
        if len(self.examples) < (_FAILED_EXAMPLES if self.outcome is Outcome.FAILED else _EXAMPLES):
            self.examples.append(url)


class Coverage(Struct, kw_only=True):
    """The coverage is the account of one source's last run."""

    started: str = ""
    finished: str = ""
    ended: str = ""  # why
    complete: bool = True  # false if URLs were still waiting
    cut_short: bool = False  # true if that was not the user's wish
    reasons: list[Reason] = field(default_factory=list)
    source: str = ""  # `api`, `wayback` or `import`, where the site was not crawled
    irreplaceable: bool = False  # true if no other source can give what this one has not
    lower_bound: bool = False  # true where the source cannot know what it lacks

    def add(self, outcome: Outcome, reason: str, url: str, kind: ReasonKind | None = None) -> None:
        for known in self.reasons:
            if known.reason == reason and known.outcome is outcome:
                return known.add(url)
        self.reasons.append(Reason(outcome, reason, kind=kind))
        return self.reasons[-1].add(url)

    def total(self, outcome: Outcome) -> int:
        return sum(reason.count for reason in self.reasons if reason.outcome is outcome)

    @property
    def failures(self) -> list[Reason]:
        return [reason for reason in self.reasons if reason.outcome is Outcome.FAILED]

    def forget_failures(self, but: Container[str] = ()) -> None:
        for reason in self.failures:
            left = [name for name in reason.examples if name in but]
            reason.count, reason.examples = reason.count - len(reason.examples) + len(left), left
            if not left:
                self.reasons.remove(reason)

    def of_kind(self, kind: ReasonKind) -> list[Reason]:
        return [reason for reason in self.reasons if reason.kind is kind]

    @property
    def is_partial(self) -> bool:
        """Whether comments may be missing, by a fault or not."""
        return self.has_gaps or not self.complete or bool(self.of_kind(ReasonKind.HIDDEN_COMMENTS))

    @property
    def has_gaps(self) -> bool:
        """Whether pages are missing that the user asked for."""
        return self.cut_short or self.total(Outcome.FAILED) > 0

    @staticmethod
    def now() -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
