"""Runs a mapper, combiner or reducer as Hadoop does: no shell, the job's files and variables, counters."""

import os
import re
import shutil
import subprocess
import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from crawl_and_count import Failure, UsageError
from crawl_and_count.streaming import StreamJob, join_command, line_blocks, stage_files

Counters = Counter[tuple[str, str]]

_COUNTER = re.compile(rb"reporter:counter:([^,]*),([^,]*),([+-]?\d{1,18})")
_HADOOP_BUFFERS = 2**17 + 2**16  # so much input is written before Hadoop notices that nobody reads it
_DEFAULTS = {
    "mapreduce.task.timeout": "600000",
    "mapreduce.map.maxattempts": "4",
    "mapreduce.job.counters.max": "120",
    "mapreduce.map.speculative": "true",
}


class ScriptFailure(Failure):
    """It exited with an error."""


class Scripts:
    def __init__(self, job: StreamJob, scratch: Path) -> None:
        self._job = job
        self._folder = scratch / "task"
        self._folder.mkdir()
        self._must_succeed = job.flag("stream.non.zero.exit.is.failure", default=True)
        self._properties = _DEFAULTS | {"mapreduce.job.reduces": str(job.reducers)} | _expanded(job.properties)
        for name, copy in stage_files(job.files, scratch / "files").items():
            (self._folder / name).symlink_to(copy)
        for name, archive in job.archives.items():
            try:
                shutil.unpack_archive(archive, self._folder / name, "zip" if archive.endswith(".jar") else None)
            except (shutil.ReadError, EOFError):
                raise UsageError(f"-archives: {archive} is not a zip or tar archive.") from None

    def run(
        self, role: str, command: list[str], blocks: Iterable[bytes], task: dict[str, str], report: "Stderr"
    ) -> Iterator[bytes]:
        """Blocks of the lines that the command prints for these blocks of input."""
        name = f"The {role} `{join_command(command)}`"
        with self._start(name, command, task) as process:
            assert process.stdin and process.stdout and process.stderr
            feeder = _Feeder(blocks, process.stdin)
            listener = threading.Thread(target=report.listen, args=(process.stderr,), daemon=True)
            feeder.start()
            listener.start()
            try:
                yield from line_blocks(process.stdout.read)
            except BaseException:
                process.kill()
                raise
            feeder.join()
            listener.join()
        if feeder.error:
            raise feeder.error
        if process.returncode and self._must_succeed:
            ending = f"exit code {process.returncode}" if process.returncode > 0 else f"signal {-process.returncode}"
            raise ScriptFailure(f"{name} failed with {ending}.{report.tail()}{self._advice(command, report)}")
        if feeder.unread:
            raise Failure(f"{name} ended before it had read its input, which fails a job on Hadoop.{report.tail()}")

    def _start(self, name: str, command: list[str], task: dict[str, str]) -> "subprocess.Popen[bytes]":
        variables = {re.sub("[^0-9A-Za-z]", "_", key): value for key, value in (self._properties | task).items()}
        environment, pipe = os.environ | variables | self._job.environment, subprocess.PIPE
        try:
            return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, cwd=self._folder, env=environment)
        except FileNotFoundError:
            raise Failure(
                f"{name} cannot be started: there is no such file or program, or its #! line names an "
                "interpreter that is not installed. The built-in reducers are `aggregate` and `NONE`."
            ) from None
        except OSError as error:
            raise Failure(f"{name} cannot be started: {error.strerror}.") from None

    def fails_on(self, command: list[str], task: dict[str, str], lines: bytes, seconds: float) -> bool:
        with self._start("The script", command, task) as process:
            try:
                process.communicate(lines, timeout=max(seconds, 0))
            except subprocess.TimeoutExpired:
                process.kill()
                raise TimeoutError from None
        return process.returncode != 0

    def _advice(self, command: list[str], report: "Stderr") -> str:
        if {"|", ">", "<", "&&"} & set(command):
            return '\nAs on Hadoop, a command does not go through a shell. Write it as: sh -c "..."'
        missing = re.search(r"No module named '(\w+)'", report.tail())
        if missing and f"{missing[1]}.py" in self._job.files:
            return "\nAs on Hadoop, Python finds a shipped module only with --cmdenv PYTHONPATH=."
        if missing or "No such file" in report.tail():
            return "\nA script sees only the files that are shipped with --file."
        return ""


def _expanded(properties: dict[str, str]) -> dict[str, str]:
    def value_of(reference: re.Match[str]) -> str:
        return properties.get(reference[1], reference[0])

    return {name: re.sub(r"\$\{([^}$ ]+)\}", value_of, value) for name, value in properties.items()}


class _Feeder(threading.Thread):
    def __init__(self, blocks: Iterable[bytes], stdin: IO[bytes]) -> None:
        super().__init__(daemon=True)
        self._blocks, self._stdin = blocks, stdin
        self.error: Exception | None = None
        self.unread = False

    def run(self) -> None:
        size, is_broken = 0, False
        try:
            for block in self._blocks:
                size += len(block)
                try:
                    self._stdin.write(block)
                except BrokenPipeError:
                    is_broken = True
                if is_broken and size > _HADOOP_BUFFERS:
                    self.unread = True
                    break
        except Exception as error:
            self.error = error
        finally:
            with suppress(BrokenPipeError):
                self._stdin.close()


class Stderr:
    """What a task's scripts report: counters, and the last lines of anything else."""

    def __init__(self) -> None:
        self.counters = Counters()
        self._lines = deque[bytes](maxlen=20)

    def listen(self, pipe: IO[bytes]) -> None:
        while line := pipe.readline(2**16):
            line = line.rstrip(b"\r\n")
            if counter := _COUNTER.fullmatch(line):
                group, name = (part.decode(errors="replace") for part in counter.groups()[:2])
                if len(self.counters) < 1000:  # far past what fails the job
                    self.counters[group, name[:63] if len(name) > 64 else name] += int(counter[3])
            elif line.startswith(b"reporter:counter:"):
                self._lines.append(b"Hadoop drops this counter, which is not group,name,integer: " + line[:200])
            elif not line.startswith(b"reporter:status:"):
                self._lines.append(line[:500])

    def tail(self) -> str:
        lines = "".join(f"\n    {line.decode(errors='replace')}" for line in self._lines)
        return f" Its standard error ends:{lines}" if lines else ""
