"""A job's commands, split as Hadoop splits them, and the scripts and files that they need."""

import os
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Iterable
from pathlib import Path

from ..messages.errors import UsageError

# No shell is involved: a quote ends a word, and nothing is escaped or expanded.
_WORD = re.compile(r""""([^"]*)"?|'([^']*)'?|([^ "']+)""")
_INTERPRETERS = {
    ".py": "python3",
    ".rb": "ruby",
    ".php": "php",
    ".r": "Rscript",
    ".pl": "perl",
    ".js": "node",
    ".awk": "awk -f",
    ".sh": "sh",
}


def split_command(command: str) -> list[str]:
    return [word for parts in _WORD.findall(command) if (word := "".join(parts))]


def join_command(words: Iterable[str]) -> str:
    """The inverse of `split_command`."""
    return " ".join(
        f"'{word}'" if '"' in word else f'"{word}"' if " " in word or "'" in word else word for word in words
    )


def shipped_files(options: Iterable[str]) -> dict[str, str]:
    """Absolute paths by name, from lists such as `a.txt,data/b.txt#alias.txt`."""
    files: dict[str, str] = {}
    for option in options:
        for listed in [option] if os.path.isfile(option) else option.split(","):
            path, _, alias = (listed, "", "") if os.path.isfile(listed) else listed.partition("#")
            if "://" in path or not os.path.isfile(path):
                raise UsageError(f"{path} cannot be shipped with the job: it is not a file on this machine.")
            _ship(Path(path), alias or Path(path).name, files)
    return files


def _ship(path: Path, name: str, files: dict[str, str]) -> None:
    if re.search(r"[/,#:]|^\.\.?$", name):
        raise UsageError(f"Hadoop cannot ship a file as '{name}'. Give it a plain name: --file PATH#name.")
    if files.setdefault(name, os.path.abspath(path)) != os.path.abspath(path):
        raise UsageError(f"Two files would be shipped as '{name}'. Rename one: --file PATH#other-name.")


def resolve_command(command: str, files: dict[str, str]) -> list[str]:
    """The words to run in a task's folder. Local scripts among them are added to `files`."""
    words = [command] if os.path.isfile(command) else split_command(command)
    if not words:
        raise UsageError("A mapper, combiner or reducer cannot be empty. To copy lines, use `cat`.")
    for place, word in enumerate(words):
        if word.removeprefix("./") not in files and _is_own_script(word, is_program=place == 0):
            _ship(Path(word), Path(word).name, files)
            words[place] = Path(word).name
    program = words[0].removeprefix("./")
    if program not in files:
        return words
    start, interpreter = _start_of(files[program]), _INTERPRETERS.get(Path(program).suffix.lower(), "sh")
    if start.startswith(b"#!") or b"\0" in start:
        return [f"./{program}", *words[1:]]
    if interpreter != "sh":
        raise UsageError(
            f"{program} has no #! line, so Hadoop would run it as a shell script. "
            f"Add one, or name its interpreter: '{interpreter} {command}'."
        )
    return ["sh", program, *words[1:]]


def _is_own_script(word: str, is_program: bool) -> bool:
    if not os.path.isfile(word):
        return False
    if Path(word).suffix.lower() in _INTERPRETERS:
        return True
    installed = shutil.which(Path(word).name)
    if installed and (os.path.samefile(installed, word) or (is_program and "/" not in word)):
        return False
    start = _start_of(word)
    return start.startswith(b"#!") or (is_program and not (b"\0" in start and os.path.isabs(word)))


def _start_of(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(1024).removeprefix(BOM_UTF8)


def stage_files(files: dict[str, str], folder: Path) -> dict[str, Path]:
    """Runnable copies, each in a folder of its own as on Hadoop. Scripts lose their BOM and CRLF."""
    staged = {}
    for number, (name, source) in enumerate(files.items()):
        copy = staged[name] = folder / str(number) / name
        copy.parent.mkdir(parents=True)
        if Path(name).suffix.lower() in _INTERPRETERS or _start_of(source).startswith(b"#!"):
            script = Path(source).read_bytes()
            copy.write_bytes(script if b"\0" in script else script.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n"))
        else:
            shutil.copyfile(source, copy)
        copy.chmod(0o755)
    return staged
