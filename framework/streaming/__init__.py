"""Hadoop Streaming's protocol, for executors: jobs, records, sorting and the `aggregate` reducer."""

from .aggregate import BadRecord, Combiner, aggregate, aggregate_files, reduce_sorted
from .commands import join_command, stage_files
from .inputs import InputFile, find_inputs
from .lines import KEY_END, RecordFormat, consumed_blocks, line_blocks, record_blocks, split_lines
from .outputs import JobOutput
from .sorting import external_sort
from .splits import Split, make_splits, read_split
from .stream_job import HADOOP_PROPERTY, StreamJob, layout_properties
from .workers import core_count, run_tasks, run_workers

__all__ = [
    "HADOOP_PROPERTY",
    "KEY_END",
    "BadRecord",
    "Combiner",
    "InputFile",
    "JobOutput",
    "RecordFormat",
    "Split",
    "StreamJob",
    "aggregate",
    "aggregate_files",
    "consumed_blocks",
    "core_count",
    "external_sort",
    "find_inputs",
    "join_command",
    "layout_properties",
    "line_blocks",
    "make_splits",
    "read_split",
    "record_blocks",
    "reduce_sorted",
    "run_tasks",
    "run_workers",
    "split_lines",
    "stage_files",
]
