"""The `--out` folder: one run at a time, and results that change only when a run has succeeded."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..messages.errors import Failure
from ..results.summary import SUMMARY
from ..storage.locks import exclusive

_SCRATCH = "scratch"


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.state = path / ".state"
        self._drafts = self.state / "drafts"

    @contextmanager
    def locked(self) -> Iterator[OutputFolder]:
        if self.state.exists() and not self.state.is_dir():
            raise Failure(f"{self.state} must be a folder. Delete it, or choose another --out.")
        self.state.mkdir(parents=True, exist_ok=True)
        if (lock := self.state / "lock").is_dir():
            _remove(lock)
        with exclusive(lock, f"Another run is using {self.path}. Wait for it, or choose another --out."):
            _remove(self._drafts)
            try:
                yield self
            finally:
                _remove(self._drafts)

    def recall(self, name: str) -> str | None:
        """Give what `remember` wrote under this name, or None if it cannot be read."""
        try:
            return (self.state / name).read_text(encoding="utf-8")
        except (OSError, UnicodeError):
            return None

    def remember(self, name: str, text: str) -> None:
        _remove(self.state / name)
        (self.state / name).write_text(text, encoding="utf-8")

    def draft(self, name: str) -> Path:
        """An empty folder whose files `publish` moves to `OUT/<name>/`."""
        folder = self._drafts / name
        _remove(folder)
        folder.mkdir(parents=True)
        return folder

    def scratch(self) -> Path:
        """An empty folder that is removed with the drafts."""
        return self.draft(_SCRATCH)

    def publish(self) -> None:
        """Move every draft's files into place."""
        self._drafts.mkdir(exist_ok=True)
        _remove(self._drafts / _SCRATCH)
        # The summary vouches for the other files, so it goes last.
        for draft in sorted(filter(Path.is_dir, self._drafts.iterdir()), key=lambda draft: draft.name == "counts"):
            target, listing = self.path / draft.name, f"{draft.name}.files"
            files = sorted(_files_in(draft), key=lambda file: (file == SUMMARY, file))
            # Only what an earlier run wrote is removed: the folder may hold the user's own files.
            outdated = (set((self.recall(listing) or "").splitlines()) & _files_in(target)) - set(files)
            self.remember(listing, "\n".join(files))
            for file in files:
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                (draft / file).replace(target / file)
            for file in outdated:
                (target / file).unlink()


def _files_in(folder: Path) -> set[str]:
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
