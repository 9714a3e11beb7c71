"""Times whole processes, each in a fresh folder, and checks their results."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

Check = Callable[[Path], None]


@dataclass
class Contender:
    name: str
    command: str | list[str]  # a string goes through the shell
    check: Check | None = None
    runs: int = 5
    codes: tuple[int, ...] = (0,)


@dataclass
class Usage:
    seconds: float
    largest_mb: float  # the peak of the largest process
    together_mb: float  # the sampled peak of all processes


def run(contender: Contender, folder: Path, sample_memory: bool = False) -> Usage:
    os.sync()  # so that this run does not pay for the last one's writes
    with (folder / "stdout").open("w") as stdout, (folder / "stderr").open("w") as stderr:
        shell, largest, together = isinstance(contender.command, str), 0.0, 0.0
        started = time.perf_counter()
        process = subprocess.Popen(contender.command, shell=shell, cwd=folder, stdout=stdout, stderr=stderr)
        while sample_memory and process.poll() is None:
            sizes = _memory(process.pid)
            largest = max([largest, *(peak for peak, _ in sizes)])
            together = max(together, sum(now for _, now in sizes))
            time.sleep(0.05)
        process.wait()
        seconds = time.perf_counter() - started
    if process.returncode not in contender.codes:
        raise SystemExit(f"{contender.name} failed: {(folder / 'stderr').read_text()[-2000:]}")
    if contender.check:
        contender.check(folder)
    return Usage(seconds, largest, together)


def _memory(pid: int) -> list[tuple[float, float]]:
    """The peak and the present resident MB of a process and each of its descendants."""
    with suppress(OSError, KeyError):
        status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        own = int(status["VmHWM"].split()[0]) / 1000, int(status["VmRSS"].split()[0]) / 1000
        children = [
            child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
        ]
        return [own, *(size for child in children for size in _memory(int(child)))]
    return []


def compare(title: str, *contenders: Contender) -> None:
    """The first is ours. Runs take turns, so that a slow spell of the machine hits all alike."""
    print(f"\n{title}", flush=True)
    times: dict[str, list[float]] = {contender.name: [] for contender in contenders}
    # Removed at the end, since ext4 is slow to create files just after many were deleted.
    with tempfile.TemporaryDirectory(prefix="benchmark-runs-") as folders:
        for turn in range(max(contender.runs for contender in contenders)):
            for contender in (each for each in contenders if turn < each.runs):
                times[contender.name].append(run(contender, Path(tempfile.mkdtemp(dir=folders))).seconds)
    ours = statistics.median(times[contenders[0].name])
    for name, seconds in times.items():
        median = statistics.median(seconds)
        spread = f"{min(seconds):.3f} to {max(seconds):.3f} in {len(seconds)}"
        ratio = f"we take {ours / median:.2f} times its time" if name != contenders[0].name else ""
        print(f"  {name:<34} {median:8.3f} s  ({spread})  {ratio}", flush=True)


def profile(contender: Contender) -> None:
    with tempfile.TemporaryDirectory(prefix="benchmark-run-") as folder:
        usage = run(contender, Path(folder), sample_memory=True)
    memory = f"largest process {usage.largest_mb:.0f} MB, all together {usage.together_mb:.0f} MB"
    print(f"  {contender.name:<44} {usage.seconds:8.1f} s  {memory}", flush=True)


def counts_are(truth: Mapping[str, int], out: str = "out") -> Check:
    def folded(pairs):
        merged = Counter()
        for name, count in pairs:
            merged[name.casefold()] += count
        return merged

    def check(folder: Path) -> None:
        rows = map(json.loads, (folder / out / "counts" / "comment-authors.jsonl").read_bytes().splitlines())
        if folded((row["key"], row["count"]) for row in rows) != folded(truth.items()):
            raise SystemExit("Our counts are wrong.")

    return check


def total_is(total: int) -> Check:
    def check(folder: Path) -> None:
        summary = json.loads((folder / "out/counts/summary.json").read_bytes())
        expect(summary["extractors"][0]["total"] == total, f"the total is not {total:,}")

    return check


def leader_is(extractor: str, key: str) -> Check:
    def check(folder: Path) -> None:
        with (folder / f"out/counts/{extractor}.jsonl").open("rb") as rows:
            expect(json.loads(next(rows))["key"] == key, f"'{key}' does not lead")

    return check


def expect(condition: bool, what: str) -> None:
    if not condition:
        raise SystemExit(f"Wrong result: {what}.")
