"""Hadoop's partitions and sort order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from crawl_and_count import UsageError
from crawl_and_count.streaming import KEY_END, StreamJob, external_sort, split_lines

_SPEC = re.compile(r"-k ?([1-9]\d*)(?:\.([1-9]\d*))?([nr]*)(?:,([1-9]\d*)(?:\.(\d+))?([nr]*))?|-([nr]+)")
_NUMBER = re.compile(rb"-?\d*\.?\d*")


class KeySpec(NamedTuple):
    """A `-k` option. An end of 0 is the end of the key, or of the field."""

    first_field: int = 1
    first_character: int = 1
    last_field: int = 0
    last_character: int = 0
    flags: str = ""

    def cut(self, key: bytes, separator: bytes) -> bytes:
        fields = key.split(separator)

        def offset(field: int) -> int:
            return sum(map(len, fields[: field - 1])) + (field - 1) * len(separator)

        end = len(key)
        if 0 < self.last_field <= len(fields):
            end = offset(self.last_field) + (self.last_character or len(fields[self.last_field - 1]))
        return (
            key[offset(self.first_field) + self.first_character - 1 : end] if self.first_field <= len(fields) else b""
        )


def _key_specs(job: StreamJob, name: str) -> list[KeySpec]:
    options = job.properties.get(name, "")
    if _SPEC.sub("", options).strip():
        raise UsageError(f"-D {name}: '{options}' is not of the form -k1,1 -k2.1,2.3nr.")
    found = _SPEC.findall(options)
    common = "".join(parts[6] for parts in found)
    specs = [
        KeySpec(int(first), int(start or 1), int(last or 0), int(end or 0), (early + late) or common)
        for first, start, early, last, end, late, _ in found
        if first
    ]
    return specs or ([KeySpec(flags=common)] if common else [])


def _java_hash(units: Iterable[int], seed: int) -> int:
    for unit in units:
        seed = (31 * seed + unit) & 0xFFFFFFFF
    return seed


class Shuffle:
    """Works on records of key, KEY_END and value."""

    def __init__(self, job: StreamJob) -> None:
        self._reducers = job.reducers
        self._separator = job.separator("mapreduce.map.output.key.field.separator")
        self._by_fields = "KeyFieldBased" in (job.partitioner or "")
        self._partition_specs = _key_specs(job, "mapreduce.partition.keypartitioner.options")
        if fields := job.number("num.key.fields.for.partition", 0):
            self._partition_specs = [KeySpec(last_field=fields)]
        compares_fields = "mapreduce.job.output.key.comparator.class" in job.properties
        self._order_specs = _key_specs(job, "mapreduce.partition.keycomparator.options") if compares_fields else []
        if job.aggregate and self._order_specs:
            raise UsageError("The local executor does not support KeyFieldBasedComparator with aggregate.")
        self._partition_of = lru_cache(maxsize=100_000)(self._partition)

    def partitioned(self, records: list[bytes]) -> dict[int, list[bytes]]:
        if self._reducers == 1:
            return {0: records}
        parts = defaultdict[int, list[bytes]](list)
        for record in records:
            parts[self._partition_of(record[: record.index(KEY_END)])].append(record)
        return parts

    def _partition(self, key: bytes) -> int:
        if not self._by_fields:
            code = _java_hash(memoryview(key).cast("b"), seed=1)
        elif self._partition_specs:
            key = key.decode(errors="replace").encode()
            chosen = b"".join(spec.cut(key, self._separator) for spec in self._partition_specs)
            code = _java_hash(memoryview(chosen).cast("b"), seed=0)
        else:  # String.hashCode
            code = _java_hash(memoryview(key.decode(errors="replace").encode("utf-16")).cast("H")[1:], seed=0)
        return (code & 0x7FFFFFFF) % self._reducers

    def sort(self, blocks: Iterable[bytes], scratch: Path) -> Iterator[bytes]:
        """By key alone. Hadoop does not sort values, and a job that relies on it should show that here."""
        options, specs = ["-s", "-t", KEY_END.decode()], self._order_specs
        if not specs:
            yield from external_sort(blocks, scratch, [*options, "-k1,1"])
            return
        options += [f"-k{place},{place}{spec.flags}" for place, spec in enumerate(specs, 1)]
        for block in external_sort(map(self._with_sort_fields, blocks), scratch, options):
            yield b"".join([line.split(KEY_END, len(specs))[-1] + b"\n" for line in split_lines(block)])

    def _with_sort_fields(self, block: bytes) -> bytes:
        lines = []
        for record in split_lines(block):
            key = record[: record.index(KEY_END)]
            for spec in self._order_specs:
                field = spec.cut(key, self._separator)
                lines += [number[0] if "n" in spec.flags and (number := _NUMBER.match(field)) else field, KEY_END]
            lines += [record, b"\n"]
        return b"".join(lines)
