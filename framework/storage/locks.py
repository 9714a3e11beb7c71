"""Keeps two runs from changing the same files."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..messages.errors import Failure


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
