"""Sorting in bounded memory, through the system's `sort`."""

import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from ..messages.errors import Failure
from .lines import record_blocks

_SORT_MEMORY = "64M"
_BYTES_IN_MEMORY = 2**25
_OVERHEAD = 48  # of a bytes object and its place in a list


def external_sort(blocks: Iterable[bytes], scratch: Path, options: Sequence[str] = ()) -> Iterator[bytes]:
    """Sort blocks of whole lines by their bytes, and give blocks of whole lines."""
    command = ["sort", "-S", _SORT_MEMORY, "-T", str(scratch), *options]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=os.environ | {"LC_ALL": "C"}) as sort:
        assert sort.stdin and sort.stdout and sort.stderr
        try:
            with suppress(BrokenPipeError), sort.stdin:  # its exit code tells why
                sort.stdin.writelines(blocks)
            yield from record_blocks(sort.stdout)
            if sort.wait():
                reason = sort.stderr.read().decode(errors="replace").strip()
                raise Failure(f"Sorting failed: {reason or sort.returncode}. Is there room in {scratch}?")
        finally:
            sort.kill()


class SortedRuns:
    """Lines that any number of processes add, each with its LF, and that one reads back in order.

    Few stay in memory. A process that adds some has to `flush` before it ends or forks.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lines: list[bytes] = []
        self._size = 0

    def extend(self, lines: list[bytes]) -> None:
        self._lines += lines
        self._size += sum(map(len, lines)) + _OVERHEAD * len(lines)
        if self._size > _BYTES_IN_MEMORY:
            self.flush()

    def flush(self) -> None:
        if self._lines:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lines.sort()
            with open(tempfile.mkstemp(dir=self._folder)[0], "wb", 2**18) as run:
                run.writelines(self._lines)
            self._lines, self._size = [], 0

    @property
    def size(self) -> int:
        return self._size + sum(run.stat().st_size for run in self._folder.glob("*"))

    def blocks(self) -> Iterator[bytes]:
        """Give blocks of whole lines, once."""
        if self.size > _BYTES_IN_MEMORY:
            self.flush()
            runs = [str(run) for run in self._folder.glob("*")]
            yield from external_sort((), self._folder.parent, ("--merge", "--batch-size=200", *runs))
        else:
            lines, self._lines = self._lines, []
            for run in self._folder.glob("*"):
                with run.open("rb") as file:
                    lines += file
            lines.sort()
            yield from (b"".join(lines[start : start + 2000]) for start in range(0, len(lines), 2000))
        shutil.rmtree(self._folder, ignore_errors=True)

    def __iter__(self) -> Iterator[bytes]:
        return chain.from_iterable(map(io.BytesIO, self.blocks()))
