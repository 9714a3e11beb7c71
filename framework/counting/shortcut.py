"""Mappers on the command's own machine need not print their rows and comments, only for it to read them back."""

from pathlib import Path

from msgspec import Struct

from ..settings.key_rules import KeyRules
from .comment_file import CommentShare
from .parts import PartFiles
from .sheets import Sheets, SheetWriter


class Shortcut(Struct, frozen=True):
    """This is the folder in which the results are put together. A mapper that is given it writes its share there."""

    folder: Path
    shards: int = 1

    def part_files(self, extractor: str, rules: KeyRules) -> PartFiles:
        return PartFiles(self.folder, extractor, rules.fold, self.shards)

    def comment_share(self) -> CommentShare:
        return CommentShare(self.folder)

    def sheet_writer(self) -> SheetWriter:
        return SheetWriter(self.folder)

    def sheets(self) -> Sheets:
        """Give what the first pass has left in the place of its comments' lines. `map_sheets` must then read it."""
        return Sheets(self.folder)
