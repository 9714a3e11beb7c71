"""Sorting in bounded memory, through the system's `sort`."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from ..messages.errors import Failure
from .lines import record_blocks, split_lines

_SORT_MEMORY = "64M"
_BYTES_IN_MEMORY = 2**24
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


class LineSorter:
    """Takes lines that hold no LF, and gives them back once, in order. Few of them stay in memory."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._lines: list[bytes] = []
        self._size = 0
        self._spilled: IO[bytes] | None = None

    def add(self, line: bytes) -> None:
        self._lines.append(line)
        self._size += len(line) + _OVERHEAD
        if self._size > _BYTES_IN_MEMORY:
            self._spill()

    def _spill(self) -> None:
        self._spilled = self._spilled or tempfile.TemporaryFile(dir=self._scratch)  # noqa: SIM115
        self._spilled.write(b"\n".join([*self._lines, b""]))
        self._lines, self._size = [], 0

    def __iter__(self) -> Iterator[bytes]:
        if not self._spilled:
            lines, self._lines = self._lines, []
            yield from sorted(lines)
            return
        self._spill()
        with self._spilled as file:
            file.seek(0)
            for block in external_sort(record_blocks(file), self._scratch):
                yield from split_lines(block)
