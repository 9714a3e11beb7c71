"""Cuts the input into map tasks, and reads each as Hadoop's TextInputFormat does."""

import bz2
import gzip
import math
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from ..messages.errors import Failure
from ..storage.store import Store
from .inputs import InputFile
from .lines import line_blocks

_SMALLEST_SPLIT = 2**24  # only a file of twice this size is cut, so no stored page is
_LARGEST_SPLIT = 2**27
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open}
_OTHER_CODECS = ("deflate", "lz4", "snappy", "zst")


class Split(NamedTuple):
    """A split is the part of a file that one map task reads."""

    file: InputFile
    start: int
    length: int


def _codec(file: InputFile) -> str:
    return file.name.rpartition(".")[2].lower() if "." in file.name else ""


def make_splits(files: list[InputFile], tasks: int, least: int) -> list[Split]:
    """Cut the input into about `tasks` parts, each of `least` bytes or more where it can be."""
    share = sum(file.size for file in files) // tasks
    size = max(min(share, _LARGEST_SPLIT), _SMALLEST_SPLIT, least)
    splits = []
    for file in files:
        if _codec(file) in _OTHER_CODECS:
            raise Failure(f"The local executor does not read .{_codec(file)} files: {file.location}. Use .gz or .bz2.")
        can_cut = file.is_local and _codec(file) not in _DECOMPRESSORS
        pieces = max(file.size // size, 1) if can_cut else 1
        length = math.ceil(file.size / pieces)
        splits += [Split(file, piece * length, min(length, file.size - piece * length)) for piece in range(pieces)]
    return splits


def read_split(split: Split, store: Store) -> Iterator[bytes]:
    """Give blocks of a split's lines, as Hadoop's TextInputFormat reads them."""
    file = split.file
    with store.open(file.name) as raw:
        try:
            if decompressor := _DECOMPRESSORS.get(_codec(file)):
                if not file.size:
                    raise EOFError("it is empty")
                read = decompressor(raw).read
            else:
                read = raw.read if split.length == file.size else _reader_of_lines(raw, split)
            for number, block in enumerate(line_blocks(read)):
                yield block if number or split.start else block.removeprefix(BOM_UTF8)
        except (OSError, EOFError, zlib.error) as error:
            raise Failure(f"It cannot be read as a .{_codec(file)} file: {error}.") from None


def _reader_of_lines(file: IO[bytes], split: Split) -> Callable[[int], bytes]:
    """Reads the lines that start within the split."""

    def next_line_after(offset: int) -> int:
        file.seek(offset)
        while (piece := file.readline(2**20)) and not piece.endswith(b"\n"):
            pass
        return file.tell()

    end = next_line_after(split.start + split.length - 1)
    file.seek(split.start and next_line_after(split.start - 1))
    return lambda size: file.read(max(min(size, end - file.tell()), 0))
