"""What this machine remembers of each job, so that a later command can find it again."""

from __future__ import annotations

import os
import time
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct, field

from crawl_and_count import exclusive


def _folder() -> Path:
    folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state", "crawl-and-count", "jobs")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class JobRecord(Struct, kw_only=True):
    id: str  # also the name of its step, and of its cluster if we start one
    title: str
    command: str  # a digest of where its results go
    code: str  # a digest of what it runs
    region: str = ""
    output: str = ""  # on S3
    deliver_to: str = ""  # where a `stream` job's output goes, if that is not S3
    ticket: dict[str, str] = field(default_factory=dict)
    owns_cluster: bool = True
    cluster_id: str = ""
    step_id: str = ""
    log_uri: str = ""
    sent: float = 0  # when the request that starts it was last sent
    resent: bool = False  # after a refusal that may not have been one
    state: str = "SUBMITTING"
    closed: bool = False  # its result or its failure has reached the user

    @staticmethod
    def new_id() -> str:
        return f"cac-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{uuid.uuid4().hex[:6]}"

    def save(self) -> None:
        partial = _folder() / f".{self.id}.{os.getpid()}"
        partial.write_bytes(msgspec.json.encode(self))
        partial.replace(_folder() / f"{self.id}.json")

    @classmethod
    def all(cls) -> Iterator[JobRecord]:
        """Newest first."""
        for path in sorted(_folder().glob("*.json"), reverse=True):
            with suppress(msgspec.DecodeError):
                yield msgspec.json.decode(path.read_bytes(), type=cls)


def submitting(command: str) -> AbstractContextManager[None]:
    """Keeps two copies of one command from both starting a cluster."""
    return exclusive(
        _folder() / f".{command}.lock", "Another command is submitting this job. See `crawl-and-count jobs`."
    )
