"""Lines and keys, as Hadoop Streaming reads them."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from msgspec import Struct

from ..messages.errors import Failure

# Hadoop ends a line at a CR, so no record holds one. Between the stages it marks the end of the key.
KEY_END = b"\r"

_BLOCK = 2**19
_LONG_LINE = 150
_LONGEST_LINE = 2**26


def line_blocks(read: Callable[[int], bytes]) -> Iterator[bytes]:
    """Blocks of whole lines, each ended by LF, where the source has LF, CRLF, CR or a last line with none."""
    rest: list[bytes] = []
    after_cr = False
    while block := read(_BLOCK):
        if after_cr:
            block = block.removeprefix(b"\n")
        after_cr = block.endswith(b"\r")
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        end = block.rfind(b"\n") + 1
        if end:
            yield b"".join([*rest, memoryview(block)[:end]])
            rest.clear()
        rest.append(block[end:])
        if len(rest) * _BLOCK > _LONGEST_LINE and sum(map(len, rest)) > _LONGEST_LINE:
            raise Failure("A line is longer than 64 MB. Streaming needs records that end in line breaks.")
    if last := b"".join(rest):
        yield last + b"\n"


def record_blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Blocks of whole lines from a file of our own, in which only LF ends a line."""
    while block := file.read(_BLOCK):
        yield block if block.endswith(b"\n") else block + file.readline()


def consumed_blocks(files: list[Path]) -> Iterator[bytes]:
    """Give blocks of whole records. Each file is deleted once it is read, to spare the disk."""
    for path in files:
        with path.open("rb") as file:
            yield from record_blocks(file)
        path.unlink()


def split_lines(block: bytes) -> list[bytes]:
    """Give the lines of a block that ends in LF, without their ends."""
    if block.find(b"\n", 0, _LONG_LINE) < 0:  # `split` looks at each byte in turn, and a file at many at once
        return [line[:-1] for line in io.BytesIO(block)]
    lines = block.split(b"\n")
    lines.pop()
    return lines


class RecordFormat(Struct, frozen=True):
    """The key is the first `key_fields` fields, or the whole line if it has no more than that."""

    separator: bytes = b"\t"
    key_fields: int = 1

    def split(self, line: bytes) -> tuple[bytes, bytes, bytes]:
        """Key, separator and value, like `bytes.partition`."""
        fields = line.split(self.separator, self.key_fields)
        if len(fields) <= self.key_fields:
            return line, b"", b""
        value = fields.pop()
        return self.separator.join(fields), self.separator, value

    def mark_keys(self, lines: list[bytes]) -> list[bytes]:
        """Each line as key, KEY_END and value."""
        separator = self.separator
        if self.key_fields == 1:
            return [line.replace(separator, KEY_END, 1) if separator in line else line + KEY_END for line in lines]
        return [key + KEY_END + value for key, _, value in map(self.split, lines)]
