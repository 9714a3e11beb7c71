"""A streaming job: map tasks, a shuffle through files, and reduce tasks."""

import gzip
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from crawl_and_count import Failure
from crawl_and_count.registry import Context
from crawl_and_count.streaming import (
    KEY_END,
    Combiner,
    JobOutput,
    Split,
    StreamJob,
    consumed_blocks,
    core_count,
    find_inputs,
    make_splits,
    read_split,
    reduce_sorted,
    run_tasks,
    split_lines,
)

from .culprit import RecentInput
from .scripts import Counters, ScriptFailure, Scripts, Stderr
from .shuffle import Shuffle
from .support import refuse_unsupported

_MOST_COUNTERS = 110  # of Hadoop's 120, since it needs some itself


def run_stream(job: StreamJob, context: Context) -> None:
    refuse_unsupported(job)
    shuffle, output = Shuffle(job), JobOutput(job.output, context.catalog.open_store)
    output.require_absent()
    splits = make_splits(
        find_inputs(job, context.catalog.open_store),
        core_count(),
        job.number("mapreduce.input.fileinputformat.split.minsize", 0),
    )
    counters, warning = Counters(), ""
    with output.writing() as parts:
        tasks = _Tasks(job, context, shuffle, splits, parts)
        for stage, task, count in (("Map", tasks.map, len(splits)), ("Reduce", tasks.reduce, job.reducers)):
            for done, report in enumerate(run_tasks(task, count), 1):
                context.console.progress(f"{stage}: {done:,} of {count:,} tasks")
                counters.update(report.counters)
                warning = warning or report.tail()
                if len(counters) > _MOST_COUNTERS or len({group for group, _ in counters}) > 45:
                    raise Failure(
                        f"The job has too many counters: Hadoop fails past about {_MOST_COUNTERS}, or 45 groups. "
                        "Use a small fixed set."
                    )
    if warning:
        context.console.say(f"A task succeeded, but printed messages.{warning}")
    for (group, name), value in sorted(counters.items()):
        context.console.say(f"Counter {group}, {name}: {value}")


def _joined(records: list[bytes]) -> bytes:
    return b"\n".join(records) + b"\n" if records else b""


class _Tasks:
    def __init__(self, job: StreamJob, context: Context, shuffle: Shuffle, splits: list[Split], parts: Path) -> None:
        self._job, self._shuffle, self._splits, self._parts = job, shuffle, splits, parts
        self._scratch = parts.parent
        self._scripts = Scripts(job, self._scratch)
        self._stores = {root: context.catalog.open_store(root) for root in {split.file.root for split in splits}}
        self._map_layout, self._reduce_layout = job.output_layout("map"), job.output_layout("reduce")
        self._reduce_separator = job.separator("stream.reduce.input.field.separator")
        self._output_separator = job.separator("mapreduce.output.textoutputformat.separator")
        self._compresses = job.flag("mapreduce.output.fileoutputformat.compress")
        for partition in range(job.reducers):
            self._inbox(partition).mkdir(parents=True)

    def _inbox(self, partition: int) -> Path:
        return self._scratch / "shuffle" / str(partition)

    def map(self, number: int) -> Stderr:
        split, report = self._splits[number], Stderr()
        source = f"file:{split.file.location}" if split.file.is_local else split.file.location
        task = {
            "mapreduce.task.partition": str(number),
            "mapreduce.task.ismap": "true",
            "mapreduce.map.input.file": source,
            "map.input.file": source,
            "mapreduce.map.input.start": str(split.start),
            "mapreduce.map.input.length": str(split.length),
        }
        lines = RecentInput(read_split(split, self._stores[split.file.root]))
        try:
            printed = self._scripts.run("mapper", self._job.mapper, lines, task, report)
            if not self._job.reducers:
                self._write_part(number, (_joined(self._map_layout.mark_keys(split_lines(block))) for block in printed))
            elif self._job.aggregate:
                combiner = Combiner(lambda records: self._send(number, records), self._map_layout)
                for block in printed:
                    combiner.add(block)
                combiner.flush()
            else:
                for block in printed:
                    # Reversed, as Hadoop's sort leaves the values of a small job.
                    self._send(number, self._map_layout.mark_keys(split_lines(block))[::-1])
                if self._job.combiner:
                    self._combine(number, task, report)
        except Failure as failure:
            culprit = isinstance(failure, ScriptFailure) and lines.culprit(
                partial(self._scripts.fails_on, self._job.mapper, task)
            )
            place = f"line {culprit[0]}" if culprit and not split.start else "the line"
            blame = f"\nIt first fails at {place}: {culprit[1].decode(errors='replace')!r:.300}" if culprit else ""
            raise Failure(f"On the input {split.file.location}: {failure}{blame}") from None
        return report

    def _send(self, task: int, records: list[bytes]) -> None:
        for partition, share in self._shuffle.partitioned(records).items():
            with (self._inbox(partition) / str(task)).open("ab") as file:
                file.write(_joined(share))

    def _combine(self, number: int, task: dict[str, str], report: Stderr) -> None:
        for partition in range(self._job.reducers):
            if (sent := self._inbox(partition) / str(number)).exists():
                uncombined = sent.rename(self._scratch / f"uncombined-{number}")
                with sent.open("wb") as file:
                    file.writelines(self._through("combiner", self._job.combiner, [uncombined], task, report))

    def reduce(self, partition: int) -> Stderr:
        job, report = self._job, Stderr()
        files = sorted(self._inbox(partition).iterdir(), key=lambda file: int(file.name))
        task = {"mapreduce.task.partition": str(partition), "mapreduce.task.ismap": "false"}
        if job.aggregate:
            records = reduce_sorted(consumed_blocks(files), self._scratch)
            self._write_part(partition, iter(lambda: _joined(list(islice(records, 5000))), b""))
        elif not job.reducer or not any(file.stat().st_size for file in files):
            # Hadoop discards what a reducer prints when it had no input.
            self._write_part(partition, self._shuffle.sort(consumed_blocks(files), self._scratch))
        else:
            self._write_part(partition, self._through("reducer", job.reducer, files, task, report))
        return report

    def _through(
        self, role: str, command: list[str], files: list[Path], task: dict[str, str], report: Stderr
    ) -> Iterator[bytes]:
        ordered = self._shuffle.sort(consumed_blocks(files), self._scratch)
        lines = (block.replace(KEY_END, self._reduce_separator) for block in ordered)
        key_only = role == "reducer" and self._job.properties.get("stream.reduce.output") == "keyonlytext"
        for block in self._scripts.run(role, command, lines, task, report):
            yield block if key_only else _joined(self._reduce_layout.mark_keys(split_lines(block)))

    def _write_part(self, number: int, blocks: Iterable[bytes]) -> None:
        blocks = iter(blocks)
        first = next(blocks, b"")
        if first or not self._job.lazy_output:
            path = self._parts / f"part-{number:05}"
            with gzip.open(f"{path}.gz", "wb", 6) if self._compresses else path.open("wb") as part:
                for block in chain([first], blocks):
                    part.write(block.replace(KEY_END, self._output_separator))
