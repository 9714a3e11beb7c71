"""How a plugin talks to the user."""

from typing import Protocol


class Console(Protocol):
    """Where messages, progress and results go."""

    def say(self, text: str) -> None:
        """Tell the user something that should stay on the screen."""

    def progress(self, text: str) -> None:
        """Replace the line of progress. It is cheap, so call it freely."""

    def show(self, text: str) -> None:
        """Print a result on standard output."""
