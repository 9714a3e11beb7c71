"""Scratch folders beside an output, so that it can be moved into place whole."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_PREFIX = ".crawl-and-count-"


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Each is locked while it is in use, so the next run can clear those that a killed one has left."""
    with ExitStack() as stack:
        with _locked(folder, fcntl.LOCK_EX):
            for left in folder.glob(f"{_PREFIX}*"):
                with suppress(OSError), _locked(left, fcntl.LOCK_EX | fcntl.LOCK_NB) as is_abandoned:
                    if is_abandoned:
                        shutil.rmtree(left)
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX, dir=folder)))
            stack.enter_context(_locked(scratch, fcntl.LOCK_EX))
        yield scratch


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[bool]:
    """This gives False if another process has the lock, or the file system locks no folders."""
    handle, is_ours = os.open(folder, os.O_RDONLY), False
    try:
        with suppress(OSError):
            fcntl.flock(handle, how)
            is_ours = True
        yield is_ours
    finally:
        os.close(handle)
