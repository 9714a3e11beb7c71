"""Finds a job's input files by Hadoop's rules, on disk or in any store."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from ..messages.errors import Failure
from ..storage.store import OpenStore
from .stream_job import StreamJob

RECURSIVE = "mapreduce.input.fileinputformat.input.dir.recursive"
SKIP_FOLDERS = "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs"


class InputFile(Struct, frozen=True, order=True):
    """An input file is one of a job's files in a store."""

    root: str  # a store's location
    name: str
    size: int

    @property
    def location(self) -> str:
        return f"{self.root.rstrip('/')}/{self.name}"

    @property
    def is_local(self) -> bool:
        return "://" not in self.root


def find_inputs(job: StreamJob, open_store: OpenStore) -> list[InputFile]:
    """List a job's input files by Hadoop's rules."""
    files = []
    for pattern in job.inputs:
        matches = [
            match
            for choice in _without_braces(pattern)
            for match in (_in_store(choice, open_store) if "://" in choice else _on_disk(choice))
        ]
        if not matches:
            raise Failure(
                f"The input {pattern} does not exist or matches nothing. As on Hadoop, names that start "
                "with _ or . are hidden, and a comma separates two inputs."
            )
        for file, below in sorted(pair for match in matches for pair in match):
            if any(map(_is_hidden, below)):
                continue
            if len(below) < 2 or job.flag(RECURSIVE):
                files.append(file)
            elif not job.flag(SKIP_FOLDERS):
                raise Failure(
                    f"The input {pattern} holds the folder '{below[0]}', which fails a job on Hadoop. "
                    f"Name the files with a glob, or add -D {RECURSIVE}=true."
                )
    return files


# The files of one match, each with the parts of its path below the match.
_Match = list[tuple[InputFile, list[str]]]


def _without_braces(pattern: str) -> list[str]:
    found = re.search(r"\{([^{}]*)\}", pattern)
    if not found or os.path.exists(pattern):
        return [pattern]
    choices = (pattern[: found.start()] + choice + pattern[found.end() :] for choice in found[1].split(","))
    return [plain for choice in choices for plain in _without_braces(choice)]


def _as_python(pattern: str) -> str:
    """Hadoop also negates a set with ^, and escapes with a backslash."""
    return re.sub(r"\\(.)|\[\^", lambda found: glob.escape(found[1]) if found[1] else "[!", pattern)


def _is_hidden(name: str) -> bool:
    return name.startswith(("_", ".")) or name.endswith("_$folder$")


def _on_disk(pattern: str) -> Iterator[_Match]:
    def file_at(path: str) -> InputFile:
        if not os.path.isfile(path):
            raise Failure(f"The input {path} is not a regular file. Save it to one first.")
        return InputFile(*os.path.split(path), os.path.getsize(path))

    for path in [pattern] if os.path.exists(pattern) else glob.glob(_as_python(pattern)):
        if _is_hidden(os.path.basename(path)):
            continue
        if not os.path.isdir(path):
            yield [(file_at(path), [])]
            continue
        inside = (os.path.join(up, name) for up, _, names in os.walk(path, followlinks=True) for name in names)
        below = ((file, os.path.relpath(file, path).split("/")) for file in inside)
        yield [(file_at(file), parts) for file, parts in below if not any(map(_is_hidden, parts))]


def _in_store(pattern: str, open_store: OpenStore) -> Iterator[_Match]:
    scheme, _, place = pattern.partition("://")
    bucket, _, path = place.partition("/")
    store = open_store(f"{scheme}://{bucket}")
    path = _as_python(path)
    wanted = path.split("/") if path else []
    for name, size in store.list(re.split(r"[*?\[]", path)[0]):
        parts = name.split("/")
        if len(parts) < len(wanted) or not all(map(fnmatchcase, parts, wanted)):
            continue
        if not (wanted and _is_hidden(parts[len(wanted) - 1])):
            is_folder_marker = name.endswith("/")
            yield [] if is_folder_marker else [(InputFile(store.location, name, size), parts[len(wanted) :])]
