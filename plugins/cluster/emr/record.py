"""What this machine remembers of each job, so that a later command can find it again."""

from __future__ import annotations

import json
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from crawl_and_count.counting import CountRequest
from crawl_and_count.storage import exclusive


def _folder() -> Path:
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "crawl-and-count", "jobs")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class JobRecord(Struct, kw_only=True):
    id: str  # also the name of its first step, and of its cluster if we start one
    title: str
    command: str  # a digest of where its results go
    code: str  # a digest of what it runs
    region: str = ""
    output: str = ""  # on S3
    deliver_to: str = ""  # where a `stream` job's output goes, if that is not S3
    count: CountRequest | None = None
    kept: str = ""  # the output of a count's first pass
    steps: list[str] = field(default_factory=list)  # the names of those not yet completed
    held_back: dict[str, Any] | None = None  # the request for the second step, on a cluster that would not make it wait
    owns_cluster: bool = True
    cluster_id: str = ""
    step_id: str = ""  # of the first of `steps`
    log_uri: str = ""
    sent: float = 0  # when the request that starts it was last sent
    resent: bool = False  # after a refusal that may not have been one
    deadline: float = 0  # of --max-hours
    kill_step_id: str = ""  # of the step that kills the job on a cluster that is left running
    state: str = "SUBMITTING"
    closed: bool = False  # its result or its failure has reached the user

    @property
    def step_name(self) -> str:
        return self.steps[0] if self.steps else self.id

    @staticmethod
    def new_id() -> str:
        return f"cac-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:6]}"

    def save(self) -> None:
        partial = _folder() / f".{self.id}.{os.getpid()}"
        partial.write_text(json.dumps(msgspec.to_builtins(self)))  # a path need not be UTF-8
        partial.replace(_folder() / f"{self.id}.json")

    @classmethod
    def all(cls) -> Iterator[JobRecord]:
        """Newest first."""
        for path in sorted(_folder().glob("*.json"), reverse=True):
            with suppress(ValueError, msgspec.ValidationError):
                yield msgspec.convert(json.loads(path.read_bytes()), cls)


def submitting(command: str) -> AbstractContextManager[None]:
    """Keeps two copies of one command from both starting a cluster."""
    return exclusive(
        _folder() / f".{command}.lock", "Another command is submitting this job. See `crawl-and-count jobs`."
    )
