"""Gives each comment an id of its own, where different ones have the same from their site."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby
from operator import attrgetter
from pathlib import Path

import msgspec

from ..extraction.comment import Comment
from ..results.results import read_comments
from ..streaming.sorting import SortedRuns
from ..web.text import digest
from ..web.urls import without_paging
from .records import RENAMED

_encode = msgspec.json.Encoder().encode
_decode_claims = msgspec.json.Decoder(tuple[str, tuple[str, str], int]).decode_lines


def seniority(comment: Comment) -> tuple[str, str]:
    """The earliest keeps its id, so that later comments never change one."""
    return comment.time or "~", comment.thread


def rename(comment: Comment, taken: set[str]) -> None:
    place = without_paging(comment.thread)
    unique = f"{comment.id}{RENAMED}{digest(place.partition('/')[2])[:12]}"
    comment.id = f"{unique}-{digest(place + comment.text)[:8]}" if unique in taken else unique


def with_renamed_parents(thread: Iterable[Comment]) -> Iterator[Comment]:
    renamed: dict[str, str] = {}
    for comment in thread:
        if RENAMED in comment.id:
            renamed[comment.id.rpartition(RENAMED)[0]] = comment.id
        comment.parent = renamed.get(comment.parent, comment.parent)
        yield comment


def part_shared_ids(records: Path, scratch: Path) -> None:
    """Where copies are matched by their text, comments with one id meet only in the finished file."""
    if not any(is_junior := _juniors(records, scratch)):
        return
    places, taken = count(), {each.id for each in read_comments(records) if RENAMED in each.id}

    def parted(thread: Iterable[Comment]) -> Iterator[Comment]:
        for comment in thread:
            if is_junior[next(places)]:
                rename(comment, taken)
                taken.add(comment.id)
            yield comment

    with (rewritten := records.with_suffix(".new")).open("wb") as file:
        for _, thread in groupby(read_comments(records), attrgetter("thread")):
            file.writelines(_encode(comment) + b"\n" for comment in with_renamed_parents(parted(thread)))
    rewritten.replace(records)


def _juniors(records: Path, scratch: Path) -> bytearray:
    """Give a flag for each comment in the file, which is set where an earlier one has its id."""
    claims, flags, last = SortedRuns(scratch / "claims"), bytearray(), None
    for comment in read_comments(records):
        claims.extend([_encode((comment.id, seniority(comment), len(flags))) + b"\n"])
        flags.append(False)
    for block in claims.blocks():
        for name, _, place in _decode_claims(block):
            flags[place], last = name == last, name
    return flags
