"""A job's output folder, on disk or in any store. It is never overwritten, and never left half written."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..messages.errors import Failure
from ..storage.scratch import scratch_in
from ..storage.store import OpenStore
from .lines import line_blocks, split_lines

SUCCESS = "_SUCCESS"


class JobOutput:
    """This is a job's output folder, on disk or in a store."""

    def __init__(self, location: str, open_store: OpenStore) -> None:
        self.location = location
        self.is_local = "://" not in location
        self._store = open_store(location)

    def require_absent(self) -> None:
        if os.path.lexists(self.location) if self.is_local else any(self._store.list("")):
            raise Failure(f"The output {self.location} already exists. Remove it, or choose another --output.")

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A folder for the parts, which become the output if no error is raised. Its parent is scratch."""
        beside = Path(self.location).parent if self.is_local else Path(tempfile.gettempdir())
        beside.mkdir(parents=True, exist_ok=True)
        with scratch_in(beside) as scratch:
            parts = Path(scratch, "output")
            parts.mkdir()
            yield parts
            self.require_absent()
            if self.is_local:
                (parts / SUCCESS).touch()
                parts.rename(self.location)
            else:
                self._upload(parts)

    def _upload(self, parts: Path) -> None:
        try:
            for part in sorted(parts.glob("part-*")):
                self._store.write(part.name, part)
            self._store.write(SUCCESS, b"")
        except BaseException:
            with suppress(Failure):
                self.discard()
            raise

    def discard(self) -> None:
        """Remove what a failed job left. Only for an output that was absent when the job began."""
        for name, _ in list(self._store.list("")):
            self._store.delete(name)

    def has_succeeded(self) -> bool:
        return any(self._store.list(SUCCESS))

    def part_names(self) -> list[str]:
        return sorted(name for name, _ in self._store.list("part-"))

    def download(self, folder: Path) -> None:
        for name in self.part_names():
            with self._store.open(name) as source, (folder / name).open("wb") as copy:
                shutil.copyfileobj(source, copy)

    def lines(self) -> Iterator[bytes]:
        import gzip

        for name in self.part_names():
            with self._store.open(name) as file:
                for block in line_blocks((gzip.open(file) if name.endswith(".gz") else file).read):  # noqa: SIM115
                    yield from split_lines(block)
