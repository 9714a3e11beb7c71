"""Decompresses a response's body. Unlike Scrapy's, it refuses one that was cut short."""

import gzip
import io
import sys
import zlib
from importlib import import_module
from typing import Any


class BadBody(Exception):
    """A body is too large, cut short or damaged. The message says which."""


def too_large(limit: int) -> BadBody:
    """Give the error for a body of more than `limit` bytes."""
    return BadBody(f"larger than the limit of {limit >> 20} MB")


def decompress(body: bytes, content_encoding: str, limit: int) -> bytes:
    """Undo a Content-Encoding, or raise `BadBody`."""
    for coding in reversed(content_encoding.lower().replace(",", " ").split()):
        try:
            body, is_whole = _undo(coding, body, limit + 1)
        except (OSError, EOFError, zlib.error):
            is_whole = False
        if len(body) > limit:
            raise too_large(limit)
        if not is_whole:
            raise BadBody(f"its {coding} compression is cut short or damaged")
    return body


def zstd_module() -> Any:
    """Give Python's module for Zstandard, or its backport."""
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def _undo(coding: str, body: bytes, most: int) -> tuple[bytes, bool]:
    if coding in ("gzip", "x-gzip"):
        return gzip.GzipFile(fileobj=io.BytesIO(body)).read(most), True
    if coding == "deflate":
        has_header = body[:1] == b"\x78"  # servers differ on this
        inflater = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
        return inflater.decompress(body, most), inflater.eof
    if coding == "br":
        import brotli  # here, so that a cluster's nodes need not have it

        expander = brotli.Decompressor()
        try:
            return expander.process(body, output_buffer_limit=most), expander.is_finished()
        except brotli.error:
            return b"", False
    if coding == "zstd":
        zstd = zstd_module()
        try:
            return zstd.ZstdFile(io.BytesIO(body)).read(most), True
        except zstd.ZstdError:
            return b"", False
    if coding == "compress":
        raise BadBody(f"compressed with {coding}, which was not asked for")
    return body, True  # as in a browser, since servers put all sorts of things in this header
