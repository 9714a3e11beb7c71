"""One description of a streaming job, which every executor takes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, field

from ..messages.errors import UsageError
from .commands import resolve_command, shipped_files
from .lines import RecordFormat

REDUCERS = "mapreduce.job.reduces"
HADOOP_PROPERTY = re.compile(r"(?i)(mapred|mapreduce|stream|aggregate|textinputformat|map|io|fs|dfs|yarn|hadoop)\.")

# Hadoop still takes these names.
_OLD_NAMES = {
    "mapred.reduce.tasks": REDUCERS,
    "mapred.map.tasks": "mapreduce.job.maps",
    "mapred.job.name": "mapreduce.job.name",
    "mapred.task.timeout": "mapreduce.task.timeout",
    "mapred.min.split.size": "mapreduce.input.fileinputformat.split.minsize",
    "mapred.input.dir.recursive": "mapreduce.input.fileinputformat.input.dir.recursive",
    "mapred.text.key.partitioner.options": "mapreduce.partition.keypartitioner.options",
    "mapred.text.key.comparator.options": "mapreduce.partition.keycomparator.options",
    "mapred.output.key.comparator.class": "mapreduce.job.output.key.comparator.class",
    "mapred.output.compress": "mapreduce.output.fileoutputformat.compress",
    "mapred.output.compression.codec": "mapreduce.output.fileoutputformat.compress.codec",
    "mapred.textoutputformat.separator": "mapreduce.output.textoutputformat.separator",
    "map.output.key.field.separator": "mapreduce.map.output.key.field.separator",
}
_CLASSES = "org.apache.hadoop.mapred.lib."
_MOST_REDUCERS = 10_000


class StreamJob(Struct, frozen=True, kw_only=True):
    """A job is a mapper and a reducer, with their input, output and options."""

    inputs: list[str]
    output: str
    mapper: list[str]
    reducer: list[str] = field(default_factory=list)  # empty: sort and copy, unless `aggregate` is set
    aggregate: bool = False
    combiner: list[str] = field(default_factory=list)
    reducers: int = 1  # 0: map only
    partitioner: str | None = None
    properties: dict[str, str] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # local paths, by name in the task's folder
    archives: dict[str, str] = field(default_factory=dict)
    input_format: str | None = None
    output_format: str | None = None
    lazy_output: bool = False

    @classmethod
    def from_options(
        cls,
        *,
        inputs: Iterable[str],
        output: str,
        mapper: str,
        reducer: str | None = None,
        combiner: str | None = None,
        reducers: int | None = None,
        partitioner: str | None = None,
        properties: Iterable[str] = (),
        environment: Iterable[str] = (),
        files: Iterable[str] = (),
        archives: Iterable[str] = (),
        input_format: str | None = None,
        output_format: str | None = None,
        lazy_output: bool = False,
    ) -> StreamJob:
        """From options as they are typed. A script that a command names is shipped with the job."""
        settings = parse_properties(properties)
        keyword = (reducer or "").strip().lower()
        if reducers is None:
            reducers = _whole_number(settings, REDUCERS, default=1, least=0)
        settings.pop(REDUCERS, None)
        if not 0 <= reducers <= _MOST_REDUCERS:
            raise UsageError(f"--reducers must be from 0 to {_MOST_REDUCERS}.")
        shipped = shipped_files(files)
        return cls(
            inputs=[location_of(path) for listed in inputs for path in re.split(r",(?![^{]*})", listed) if path],
            output=location_of(output),
            mapper=resolve_command(mapper, shipped),
            reducer=resolve_command(reducer, shipped) if reducer and keyword not in ("aggregate", "none") else [],
            aggregate=keyword == "aggregate",
            combiner=resolve_command(combiner, shipped) if combiner and keyword != "aggregate" else [],
            reducers=0 if keyword == "none" else reducers,
            partitioner=partitioner and (partitioner if "." in partitioner else _CLASSES + partitioner),
            properties=settings,
            environment=_variables(environment),
            files=shipped,
            archives=shipped_files(archives),
            input_format=input_format,
            output_format=output_format,
            lazy_output=lazy_output,
        )

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.properties.get(name, str(default)).strip().lower()
        if value not in ("true", "false"):
            raise UsageError(f"-D {name} must be true or false, not '{value}'.")
        return value == "true"

    def number(self, name: str, default: int, least: int = 0) -> int:
        return _whole_number(self.properties, name, default, least)

    def separator(self, name: str) -> bytes:
        return _separator(self.properties, name)

    def output_layout(self, stage: str) -> RecordFormat:
        """Where the key ends in the lines that the `map` or `reduce` stage prints."""
        return output_layout(self.properties, stage)


def parse_properties(pairs: Iterable[str]) -> dict[str, str]:
    return {_OLD_NAMES.get(name, name): value for name, value in _pairs(pairs, "-D").items()}


def layout_properties(stage: str) -> tuple[str, str]:
    """The names of the properties that say where a key ends in the output of `map` or `reduce`."""
    return f"stream.{stage}.output.field.separator", f"stream.num.{stage}.output.key.fields"


def output_layout(properties: dict[str, str], stage: str) -> RecordFormat:
    separator, key_fields = layout_properties(stage)
    return RecordFormat(_separator(properties, separator), _whole_number(properties, key_fields, default=1, least=1))


def _separator(properties: dict[str, str], name: str) -> bytes:
    separator = os.fsencode(properties.get(name, "\t"))
    if not separator or b"\n" in separator or b"\r" in separator:
        raise UsageError(f"-D {name} cannot be empty or hold a line break.")
    return separator


def _whole_number(properties: dict[str, str], name: str, default: int, least: int) -> int:
    value = properties.get(name, str(default)).strip()
    if not (value.isascii() and value.isdigit() and len(value) < 20 and int(value) >= least):
        raise UsageError(f"-D {name} must be a whole number of {least} or more, not '{value}'.")
    return int(value)


def _pairs(pairs: Iterable[str], option: str) -> dict[str, str]:
    result = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise UsageError(f"{option} takes name=value, not '{pair}'.")
        result[name.strip()] = value
    return result


def _variables(pairs: Iterable[str]) -> dict[str, str]:
    variables = _pairs(pairs, "--cmdenv")
    for name, value in variables.items():
        if " " in value:
            raise UsageError(
                f"--cmdenv {name}: Hadoop would silently cut this value at its first space. "
                f"Pass it as -D {name}=..., which also becomes an environment variable."
            )
    return variables


def location_of(path: str) -> str:
    """An `s3://` or other URL, or an absolute path."""
    path = re.sub(r"(?i)^s3[an]?://", "s3://", path)
    path = re.sub(r"^file:(//)?(?=/)", "", path)
    return path.rstrip("/") if "://" in path else os.path.abspath(Path(path).expanduser())
