"""The `--out` folder: one run at a time, and results that change only when a run has succeeded."""

from __future__ import annotations

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import Failure


@contextmanager
def exclusive(lock_file: Path, refusal: str) -> Iterator[None]:
    """Hold a lock that ends with the process, or fail at once with `refusal`."""
    with lock_file.open("w") as lock:
        try:
            # Unlike flock, this lock is not inherited, so a stray worker cannot keep it.
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise Failure(refusal) from None
        yield


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / ".state"
        self._drafts = self.state / "drafts"

    @contextmanager
    def locked(self) -> Iterator[OutputFolder]:
        self.state.mkdir(parents=True, exist_ok=True)
        with exclusive(self.state / "lock", f"Another run is using {self.path}. Wait for it, or choose another --out."):
            shutil.rmtree(self._drafts, ignore_errors=True)
            try:
                yield self
            finally:
                shutil.rmtree(self._drafts, ignore_errors=True)

    def draft(self, name: str) -> Path:
        """An empty folder whose files `publish` moves to `OUT/<name>/`."""
        folder = self._drafts / name
        folder.mkdir(parents=True)
        return folder

    def publish(self, *names: str) -> None:
        for name in names:
            draft, target, listing = self._drafts / name, self.path / name, self.state / f"{name}.files"
            files = sorted(str(path.relative_to(draft)) for path in draft.rglob("*") if path.is_file())
            # Only what an earlier run wrote is removed: the folder may hold the user's own files.
            outdated = set(listing.read_text().splitlines() if listing.exists() else ()) - set(files)
            listing.write_text("\n".join(files))
            for file in files:
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                (draft / file).replace(target / file)
            for file in outdated:
                (target / file).unlink(missing_ok=True)
