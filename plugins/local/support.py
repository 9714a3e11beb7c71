"""What the local executor supports. Anything else is refused by name, never ignored."""

import re
from difflib import get_close_matches

from crawl_and_count import UsageError
from crawl_and_count.streaming import HADOOP_PROPERTY, StreamJob, layout_properties

_HONOURED = (
    *layout_properties("map"),
    *layout_properties("reduce"),
    "stream.reduce.input.field.separator",
    "stream.reduce.output",
    "stream.non.zero.exit.is.failure",
    "mapreduce.map.output.key.field.separator",
    "mapreduce.partition.keypartitioner.options",
    "mapreduce.partition.keycomparator.options",
    "mapreduce.job.output.key.comparator.class",
    "mapreduce.output.textoutputformat.separator",
    "mapreduce.output.fileoutputformat.compress",
    "mapreduce.output.fileoutputformat.compress.codec",
    "mapreduce.input.fileinputformat.input.dir.recursive",
    "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs",
    "mapreduce.input.fileinputformat.split.minsize",
    "num.key.fields.for.partition",
)
# These name a job or size its containers. They change no output, and are passed on as variables.
_FOR_CLUSTERS = re.compile(r"mapreduce\.(job\.(name|queuename|priority)|(map|reduce)\.(memory\.mb|speculative))")
_CHOICES = {
    "stream.reduce.output": "text|keyonlytext",
    "mapreduce.job.output.key.comparator.class": (
        r"org\.apache\.hadoop\.(mapred\.lib|mapreduce\.lib\.partition)\.KeyFieldBasedComparator"
    ),
    "mapreduce.output.fileoutputformat.compress.codec": r"org\.apache\.hadoop\.io\.compress\.GzipCodec",
}


def refuse_unsupported(job: StreamJob) -> None:
    for option, given, supported in (
        ("--partitioner", job.partitioner, r"lib\.(KeyFieldBased|Hash)Partitioner"),
        ("-inputformat", job.input_format, "TextInputFormat"),
        ("-outputformat", job.output_format, "TextOutputFormat"),
    ):
        if given and not re.fullmatch(rf"(org\.apache\.hadoop\.mapred\.)?{supported}", given):
            _refuse(f"{option} {given}")
    for name, value in job.properties.items():
        if name in _CHOICES and not re.fullmatch(_CHOICES[name], value):
            _refuse(f"-D {name}={value}")
        if HADOOP_PROPERTY.match(name) and name not in _HONOURED and not _FOR_CLUSTERS.fullmatch(name):
            near = get_close_matches(name, _HONOURED, n=1, cutoff=0.85)
            _refuse(f"-D {name}", f"Did you mean '{near[0]}'?" if near else "")
    codec = "mapreduce.output.fileoutputformat.compress.codec"
    if job.flag("mapreduce.output.fileoutputformat.compress") and codec not in job.properties:
        _refuse("mapreduce.output.fileoutputformat.compress with Hadoop's default codec", f"Set {codec} to GzipCodec.")


def _refuse(option: str, advice: str = "") -> None:
    advice = advice or "Leave it out, or use --executor hadoop or emr."
    raise UsageError(f"The local executor does not support {option}. {advice}")
