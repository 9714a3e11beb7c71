"""What Hadoop and EMR share: a count as two streaming jobs, its inputs' layout, and its arguments."""

import math
import os
import shutil
from collections import Counter
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from crawl_and_count import CountJob
from crawl_and_count.bundling import Target, write_bundle
from crawl_and_count.counting import VERSION_MARK
from crawl_and_count.registry import Context
from crawl_and_count.streaming import InputFile, StreamJob, join_command

_TASKS_PER_REDUCER = 10
_MOST_REDUCERS = 32
_SMALLEST_SPLIT = "mapreduce.input.fileinputformat.split.minsize"
# Hadoop cuts even a small file between mappers. With this, small files stay whole, as they do locally.
_WHOLE_SMALL_FILES = {_SMALLEST_SPLIT: str(2**25)}
# The versions of one comment go to one reducer, and its part goes uncut to one mapper of the second pass.
_BY_KEY_FIELDS = "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner"
_VERSIONS_TOGETHER = {
    "mapreduce.map.output.key.field.separator": VERSION_MARK,
    "mapreduce.partition.keypartitioner.options": "-k1,1",
}


def count_as_streams(
    job: CountJob, context: Context, target: Target, store: str, scratch: Path
) -> tuple[StreamJob, StreamJob]:
    """The two passes. Neither has an output yet, and the second's input is to be the first's output."""
    bundle = scratch / "bundle"
    bundle.mkdir()
    write_bundle(job, context, target, bundle, store)
    inputs = (bundle / "input").rename(scratch / "manifest")
    settings = ("AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3")  # never credentials
    archive, reducers = (
        shutil.make_archive(str(bundle), "zip", bundle),
        math.ceil(len(os.listdir(inputs)) / _TASKS_PER_REDUCER),
    )

    def one_pass(name: str, properties: dict[str, str]) -> StreamJob:
        return StreamJob(
            inputs=[],
            output="",
            mapper=[target.interpreter, "bundle/mapper.py", name],
            aggregate=True,
            reducers=min(reducers, _MOST_REDUCERS),
            properties={"mapreduce.job.name": f"crawl-and-count {job.site.name} ({name})"} | properties,
            environment={name: os.environ[name] for name in settings if name in os.environ},
            archives={"bundle": archive},
        )

    keep = replace(one_pass("keep", _VERSIONS_TOGETHER), inputs=[str(inputs)], partitioner=_BY_KEY_FIELDS)
    return keep, one_pass("count", {_SMALLEST_SPLIT: str(2**60)})


def input_layout(files: list[InputFile]) -> dict[str, InputFile]:
    """Where to copy each local input: under its own name, which a script may read, in numbered folders."""
    layout: dict[str, InputFile] = {}
    uses = Counter[str]()
    for file in files:
        name = file.name.replace(":", "-")  # Hadoop's paths cannot hold a colon
        layout[f"{uses[name]}/{name}"] = file
        uses[name] += 1
    return layout


def streaming_arguments(job: StreamJob) -> list[str]:
    """For a job whose inputs, output, files and archives are URIs that the cluster can read."""
    # Generic options must come first, and a second -files would be ignored.
    arguments = [word for pair in (_WHOLE_SMALL_FILES | job.properties).items() for word in ("-D", "=".join(pair))]
    for option, shipped in (("-files", job.files), ("-archives", job.archives)):
        if shipped:
            arguments += [option, ",".join(f"{uri}#{quote(name)}" for name, uri in shipped.items())]
    options = [
        *(("-input", location) for location in job.inputs),
        ("-output", job.output),
        ("-mapper", join_command(job.mapper)),
        ("-combiner", join_command(job.combiner)),
        ("-reducer", "aggregate" if job.aggregate else join_command(job.reducer)),
        ("-numReduceTasks", str(job.reducers)),
        ("-partitioner", job.partitioner),
        ("-inputformat", job.input_format),
        ("-outputformat", job.output_format),
        *(("-cmdenv", "=".join(pair)) for pair in job.environment.items()),
    ]
    arguments += [word for option, value in options if value for word in (option, value)]
    return [*arguments, "-lazyOutput"] if job.lazy_output else arguments
