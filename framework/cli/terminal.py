"""What the user sees: progress and messages on standard error, and results on standard output."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Sequence
from functools import cached_property
from time import monotonic
from typing import TYPE_CHECKING, Any

from ..messages.errors import SettingError
from ..messages.wording import number

if TYPE_CHECKING:
    from rich.live import Live

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SECONDS_BETWEEN_UPDATES = {True: 0.1, False: 10}  # on a terminal, and in a log
_BAR_WIDTH = 30


def printable(text: str) -> str:
    """Text from a page must not steer the terminal."""
    return _CONTROL.sub(lambda control: ascii(control[0])[1:-1], text)


def one_line(text: str, length: int = 100) -> str:
    text = printable(" ".join(text.split()))
    return text if len(text) <= length else text[: length - 1] + "…"


class _Pipe(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)


def protect_output() -> None:
    """A reader that stops early, as `head` does, must not fail the run. Nor must text that the locale lacks."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        file = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False) if stream else _Pipe(os.devnull, "w"))
        setattr(sys, name, io.TextIOWrapper(file, stream and stream.encoding, "backslashreplace", line_buffering=True))


class Terminal:
    def __init__(self) -> None:
        self.setting_names: dict[str, str] = {}  # by a site's key: its option, or its place in a file
        self._is_live = sys.stderr.isatty()
        self._updated = -1.0 if self._is_live else monotonic()

    @cached_property
    def _live(self) -> Live:
        from rich.console import Console
        from rich.live import Live

        # No refresh thread, since the local executor forks.
        return Live(
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def progress(self, text: str) -> None:
        if monotonic() - self._updated < _SECONDS_BETWEEN_UPDATES[self._is_live]:
            return None
        self._updated = monotonic()
        if not self._is_live:
            return self.say(text)
        from rich.text import Text

        self._live.start()
        return self._live.update(Text(one_line(text), style="cyan", no_wrap=True), refresh=True)

    def end_progress(self) -> None:
        if live := vars(self).pop("_live", None):
            live.stop()

    def say(self, text: str) -> None:
        self.end_progress()
        print(printable(text), file=sys.stderr, flush=True)

    def show_log(self) -> None:
        """Print the log of the product, and that of the site's own code, from now on."""
        import logging

        say = self.say

        class Handler(logging.Handler):
            def emit(self, record: logging.LogRecord) -> None:
                if not record.name.startswith(("boto", "s3transfer", "urllib3")):  # they would tell of credentials
                    say(one_line(self.format(record), 3000))

        logging.basicConfig(level=logging.INFO, handlers=[Handler()], format="%(asctime)s %(message)s", datefmt="%X")

    def error(self, text: str) -> None:
        self.say(f"Error: {text}")

    def setting_error(self, error: SettingError) -> None:
        key, dot, rest = error.key.partition(".")
        self.error(f"{self.setting_names.get(key, key)}{dot}{rest}: {error.problem}")

    def show(self, text: str) -> None:
        self.end_progress()
        print(printable(text), flush=True)

    def ranking(self, heading: str, rows: Sequence[tuple[str, float]]) -> None:
        figures = [number(count) for _, count in rows]
        if not sys.stdout.isatty():
            self.show(heading)
            for (name, _), figure in zip(rows, figures, strict=True):
                self.show(f"  {figure:>{max(map(len, figures))}}  {one_line(name, 140)}")
            return
        from rich.console import Console
        from rich.table import Table
        from rich.text import Text

        table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
        table.add_column(justify="right", style="bold")
        table.add_column(style="cyan", no_wrap=True)
        for (name, count), figure in zip(rows, figures, strict=True):
            length = max(round(_BAR_WIDTH * count / rows[0][1]), 1) if count > 0 else 0
            table.add_row(figure, "━" * length, Text(one_line(name)))
        self.end_progress()
        Console().print(Text(f"\n{printable(heading)}", style="bold"), table, "")
