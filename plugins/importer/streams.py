"""Files that are read once from start to end, and known by how they start."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from typing import IO, Any, cast

from crawl_and_count.web import zstd_module

_zstd = zstd_module()


class Damaged(Exception):
    """A file is cut short or damaged. This is no EOFError, which warcio would take for the file's proper end."""


DAMAGE = (Damaged, EOFError, OSError, zlib.error, lzma.LZMAError, _zstd.ZstdError, zipfile.BadZipFile, tarfile.TarError)
COMPRESSED_ENDINGS = (".gz", ".bz2", ".xz", ".zst")
_START = 2**14
_DICTIONARY_FRAME = b"\x5d\x2a\x4d\x18"  # with which a .warc.zst file may open
_ZSTD_FRAME = b"\x28\xb5\x2f\xfd"
_LARGEST_DICTIONARY = 2**24


class Stream(io.RawIOBase):
    """It gives all that comes before any damage, and only then raises."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self.error: Exception | None = None
        self.position = 0
        self.tail = b""
        start = b""
        while len(start) < _START and (block := self._next(_START - len(start))):
            start += block
        self.start = self._unread = start

    def _next(self, size: int) -> bytes:
        try:
            return b"" if self.error else bytes(self._file.read1(size))
        except DAMAGE as error:
            self.error = error
            return b""

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        data, self._unread = self._unread[: len(buffer)] or self._next(len(buffer)), self._unread[len(buffer) :]
        if self.error and not data:
            raise Damaged from self.error
        buffer[: len(data)] = data
        self.position, self.tail = self.position + len(data), (self.tail + data[-4:])[-4:]
        return len(data)

    def read_up_to(self, size: int) -> bytes:
        blocks = []
        while size > 0 and (block := self.read(min(size, 2**16))):
            blocks.append(block)
            size -= len(block)
        return b"".join(blocks)


def unpacked(stream: Stream) -> Stream:
    """Give what a compressed stream holds, or else the stream itself."""
    start, source = stream.start, cast("IO[bytes]", stream)
    if start.startswith(b"\x1f\x8b"):
        return Stream(gzip.GzipFile(fileobj=source))
    if start.startswith(b"BZh") and start[4:10] == b"1AY&SY":
        return Stream(bz2.BZ2File(source))
    if start.startswith(b"\xfd7zXZ\0"):
        return Stream(lzma.LZMAFile(source))
    if start.startswith((_ZSTD_FRAME, _DICTIONARY_FRAME)):
        dictionary = _dictionary_of(stream) if start.startswith(_DICTIONARY_FRAME) else None
        return Stream(_zstd.ZstdFile(stream, zstd_dict=dictionary))
    return stream


def _dictionary_of(stream: Stream) -> Any:
    size = int.from_bytes(stream.read_up_to(8)[4:], "little")
    data = stream.read_up_to(min(size, _LARGEST_DICTIONARY))
    if data.startswith(_ZSTD_FRAME):
        data = _zstd.ZstdFile(io.BytesIO(data)).read(_LARGEST_DICTIONARY)
    try:
        return _zstd.ZstdDict(data)
    except ValueError:
        raise Damaged from None
