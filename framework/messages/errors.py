"""Errors that reach the user as a message and an exit code, with no traceback."""

import traceback
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

_KINDS = {
    "object": "a table { ... }",
    "array": "a list [ ... ]",
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
}


class Failure(Exception):
    """The run cannot go on. The message names the cause and the remedy."""

    exit_code = 1


class UsageError(Failure):
    """The command line or a site file is wrong."""

    exit_code = 2


class SettingError(UsageError):
    """One of a site's settings is wrong. The command line adds which file or option it came from."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(key, problem)
        self.key, self.problem = key, problem  # a key within a table is dotted, as in `options.words`

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}"


def needs_aws_login() -> UsageError:
    """Give the error for a profile that boto3 cannot use without its extra."""
    advice = "pip install 'crawl-and-count[aws-login]'"
    return UsageError(f"Your AWS profile needs a further package, as one from `aws login` does: {advice}")


def suggest(name: str, choices: Iterable[str]) -> str:
    """Give a sentence with the valid name nearest to `name`, or with all of them if none is near."""
    known = sorted(choices)
    if near := get_close_matches(name.lower(), known, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(known)}." if known else ""


def describe(error: BaseException) -> str:
    """Give one line about an exception in a plugin's code, with the place that raised it."""
    text = str(error) if isinstance(error, Failure) else f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, Failure | SyntaxError) or not frames:
        return text
    return f"{text} ({Path(frames[-1].filename).name}, line {frames[-1].lineno})"


def in_plain_words(error: Exception) -> str:
    """Give msgspec's complaint about a setting in the words of a site file."""
    text = str(error).replace(" | null", "")
    for name, words in _KINDS.items():
        text = text.replace(f"`{name}`", words)
    return text[:1].lower() + text[1:]
