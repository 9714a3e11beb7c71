"""Tells each file's format by its content, and hands it to the reader of that."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from crawl_and_count import Failure
from crawl_and_count.storage import Outcome
from crawl_and_count.web import MAX_PAGE_BYTES, too_large

from .containers import Member, Members, file_at, in_folder, in_tar, in_zip
from .exports import export_format, read_export
from .exports.blogger import wanted_of_takeout
from .found import Finding, Found, Missed
from .mhtml import is_mhtml, read_mhtml
from .mirror import Mirror, is_page
from .streams import COMPRESSED_ENDINGS, DAMAGE, Stream, unpacked
from .warc import WarcReader, is_web_archive

_MOST_EXPANSION = 500
_ALWAYS_ALLOWED_BYTES = 2**28
_KNOWN_ENDINGS = (".warc", ".arc", ".xml", ".atom", ".html", ".htm")

Named = tuple[str, Finding]  # with the name of its file


class FileReader:
    def __init__(self, seed: str | None, left_out: Iterable[Path]) -> None:
        self._seed, self._left_out = seed, list(left_out)
        self._warcs = WarcReader()

    def read(self, paths: Iterable[Path]) -> Iterator[Named]:
        for path in (Path(os.path.abspath(path)) for path in paths):
            if path.is_dir():
                yield from self._read_all(path.name, partial(in_folder, path, self._left_out), "")
            else:
                yield from _within_limit(self._read_file(path), path)
        yield from ((missed.name, missed) for missed in self._warcs.left_over())

    def _read_file(self, path: Path) -> Iterator[Named]:
        only = [file_at(path, path.parent)]
        return self._read_all(path.parent.name, only.__iter__, "", is_given=True)

    def _read_all(self, root: str | None, members: Members, prefix: str, is_given: bool = False) -> Iterator[Named]:
        mirror, is_wanted = Mirror(root, members, self._seed), wanted_of_takeout(root, members)
        for member in filter(is_wanted, members()):
            name = prefix + "/".join(member.parts).encode(errors="replace").decode()
            try:
                with member.open() as file:
                    raw = Stream(file)
                    stream = unpacked(raw)
                    # The zip files in a mirror are the site's downloads, and not its pages.
                    may_hold_pages = is_given or (name.lower().endswith(".wacz") and not prefix)
                    if not (inner := _container_of(member, raw, stream)):
                        yield from ((name, found) for found in self._read(stream, name, member, mirror, is_given))
                    elif may_hold_pages:
                        yield from self._read_all(None, inner, f"{name}/")
                    else:
                        yield (
                            name,
                            Missed(Outcome.SKIPPED, "a zip or tar file, which is read only if it is named", name),
                        )
            except DAMAGE as error:
                cause = getattr(error.__cause__ or error, "strerror", None)
                yield name, Missed(Outcome.FAILED, f"cannot be read: {cause or 'it is cut short or damaged'}", name)

    def _read(self, stream: Stream, name: str, member: Member, mirror: Mirror, is_given: bool) -> Iterator[Finding]:
        *folders, last = member.parts
        last = last.rpartition(".")[0] if last.endswith(COMPRESSED_ENDINGS) else last
        if is_web_archive(stream.start):
            yield from self._warcs.read(stream, name)
        elif kind := export_format(stream.start):
            yield from read_export(kind, stream, name, self._seed)
        elif is_mhtml(stream.start):
            yield read_mhtml(stream, name, partial(mirror.url_by_place, (*folders, last)))
        elif is_page(stream.start):
            if len(body := stream.read_up_to(MAX_PAGE_BYTES + 1)) > MAX_PAGE_BYTES:
                yield Missed(Outcome.FAILED, str(too_large(MAX_PAGE_BYTES)), name)
            else:
                yield mirror.page((*folders, last), body)
        elif stream.error and (is_given or last.endswith(_KNOWN_ENDINGS)):
            raise stream.error
        else:
            yield Missed(Outcome.SKIPPED, "not HTML", name)


def _container_of(member: Member, raw: Stream, stream: Stream) -> Members | None:
    if raw.start.startswith(b"PK\x03\x04"):
        return partial(in_zip, member)
    return partial(in_tar, member) if stream.start[257:262] == b"ustar" else None


def _within_limit(findings: Iterator[Named], path: Path) -> Iterator[Named]:
    left = max(_MOST_EXPANSION * path.stat().st_size, _ALWAYS_ALLOWED_BYTES)
    for name, found in findings:
        if isinstance(found, Found) and (left := left - len(found.body)) < 0:
            raise Failure(f"{path} unpacks to over {_MOST_EXPANSION} times its size. If you trust it, unpack it first.")
        yield name, found
