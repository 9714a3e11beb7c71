"""Comments that come from a platform's API or export, and not from a page."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import msgspec

from ..web.page import Page
from .comment import Comment

if TYPE_CHECKING:
    from turbohtml import Document


class Posted(Comment, kw_only=True, omit_defaults=True, gc=False):
    """This is a comment as its platform gives it. Its `text` is made from `html` when it is counted."""

    html: str = ""


class Batch(Page):
    """A batch is a stored file of `Posted` comments. Only an extractor with `takes_batches` is given one."""

    @staticmethod
    def body_of(posted: Sequence[Posted]) -> bytes:
        return msgspec.json.Encoder().encode_lines(posted)

    @cached_property
    def posted(self) -> list[Posted]:
        return msgspec.json.Decoder(Posted).decode_lines(self.body)

    @cached_property
    def dom(self) -> Document:
        """The comments' markup, one after another."""
        import turbohtml

        return turbohtml.parse("".join(f"<div>{each.html}</div>" for each in self.posted), positions=False)
