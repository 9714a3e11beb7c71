"""The files in a folder, a zip file or a tar file. Nothing is unpacked to disk."""

import os
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from .streams import Damaged, Stream, unpacked

_IGNORED_FOLDERS = frozenset(("hts-cache", ".git", "__MACOSX", ".state"))


class Member(NamedTuple):
    parts: tuple[str, ...]  # of its path
    open: Callable[[], Any]


Members = Callable[[], Iterator[Member]]  # each call starts afresh


def file_at(path: Path, root: Path) -> Member:
    return Member(path.relative_to(root).parts, partial(path.open, "rb"))


def in_folder(root: Path, left_out: Iterable[Path]) -> Iterator[Member]:
    """A folder that cannot be listed is given as a file, so that reading it reports why."""
    unreadable: list[OSError] = []
    visited = set(map(os.path.realpath, left_out))
    for folder, folders, files in os.walk(root, onerror=unreadable.append, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(set(folders) - _IGNORED_FOLDERS)
        yield from (file_at(path, root) for name in sorted(files) if (path := Path(folder, name)).is_file())
    yield from (file_at(Path(error.filename), root) for error in unreadable)


def in_zip(member: Member) -> Iterator[Member]:
    with member.open() as file, zipfile.ZipFile(file) as archive:
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            if not info.is_dir() and (parts := _wanted_parts(info.filename.replace("\\", "/"))):
                yield Member(parts, partial(_opened, archive, info))


def _opened(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(info)
    except (RuntimeError, NotImplementedError):
        raise OSError(0, "it is encrypted or oddly compressed, so unpack it first") from None


def in_tar(member: Member) -> Iterator[Member]:
    with member.open() as file:
        stream: Any = unpacked(Stream(file))
        with tarfile.open(fileobj=stream, mode="r|") as archive:
            for info in archive:
                if info.isfile() and (parts := _wanted_parts(info.name)):
                    yield Member(parts, partial(archive.extractfile, info))
            stream.read_up_to(2**20)  # as far as the checksum
            if stream.position < archive.offset + tarfile.BLOCKSIZE:  # tarfile is silent when a header is missing
                raise Damaged


def _wanted_parts(name: str) -> tuple[str, ...]:
    parts = tuple(part for part in PurePosixPath(name).parts if part not in ("/", ".."))
    return parts if _IGNORED_FOLDERS.isdisjoint(parts[:-1]) else ()
