"""The commands for the user's own streaming scripts."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import typer

from ..messages.errors import UsageError
from .options import ExecutorName, ExecutorOptions, Open, option
from .terminal import Terminal

Properties = Annotated[list[str] | None, option("A Hadoop property. Repeatable.", "KEY=VALUE", "-D", "-jobconf")]


@dataclass
class JobOptions:
    """Each also has Hadoop's spelling."""

    output: Annotated[str, option("A new folder or s3:// prefix.", "PATH", "--output", "-output")]
    inputs: Annotated[
        list[str] | None, option("A file, folder, glob or s3:// prefix. Repeatable.", "PATH", "--input", "-input")
    ] = None
    mapper: Annotated[str | None, option("A command or script.", "COMMAND", "--mapper", "-mapper")] = None
    reducer: Annotated[
        str | None, option("A command, a script, aggregate or NONE.", "COMMAND", "--reducer", "-reducer")
    ] = None
    combiner: Annotated[str | None, option("A command or script.", "COMMAND", "--combiner", "-combiner")] = None
    reducers: Annotated[int | None, option("How many. Default: 1.", "N", "--reducers", "-numReduceTasks")] = None
    partitioner: Annotated[
        str | None, option("Such as KeyFieldBasedPartitioner.", "CLASS", "--partitioner", "-partitioner")
    ] = None
    properties: Properties = None
    environment: Annotated[
        list[str] | None, option("An environment variable. Repeatable.", "NAME=VALUE", "--cmdenv", "-cmdenv")
    ] = None
    files: Annotated[
        list[str] | None,
        option("A file that the scripts need. Repeatable.", "PATH[#NAME]", "--file", "-file", "-files"),
    ] = None
    archives: Annotated[
        list[str] | None, option("A zip or tar to unpack for them.", "PATH[#NAME]", "--archive", "-archives")
    ] = None
    input_format: Annotated[str | None, option("For a cluster.", "CLASS", "--input-format", "-inputformat")] = None
    output_format: Annotated[str | None, option("For a cluster.", "CLASS", "--output-format", "-outputformat")] = None
    lazy_output: Annotated[bool, option("Write no empty part.", None, "--lazy-output", "-lazyOutput")] = False


def stream(
    terminal: Terminal,
    job_options: JobOptions,
    of_executor: ExecutorOptions,
    command_line: typer.Context,
    executor: ExecutorName = "local",
    report: Annotated[bool, option("Render the output as a report.", None, "--report")] = False,
    columns: Annotated[
        str, option("For --report: key, group, date, year, month, count, or - to skip. Default: key,count.", "NAME,...")
    ] = "key,count",
    out: Annotated[Path | None, option("For --report. Default: crawls/<name of the output>.", "DIR")] = None,
    open_report: Open = False,
) -> None:
    """Run your own mapper and reducer, with Hadoop's results.

    With --report and no --input or --mapper, it renders an output that exists already.
    """
    from ..counting.columns import Columns
    from ..results.results import holds_a_sites_counts
    from ..running.output import OutputFolder
    from ..running.reports import render_reports
    from ..settings.checks import name_from
    from ..streaming import JobOutput, StreamJob
    from ..streaming.stream_job import location_of
    from . import outcome, setup

    if stray := command_line.args:
        raise UsageError(f"'{stray[0]}' belongs to no option. Put a glob, or a command of several words, in quotes.")
    context, layout = setup.make_context(terminal), Columns(columns)
    setup.choose_executor(executor, of_executor, context)
    output = JobOutput(location_of(job_options.output), context.catalog.open_store) if report or open_report else None
    name = name_from(Path(output.location).name) if output else ""
    folder = OutputFolder(out or Path("crawls", name))
    if output and holds_a_sites_counts(folder.path / "counts"):
        raise UsageError(f"{folder.path} holds the counts of a crawled site. Choose another --out for this report.")
    if job_options.inputs and job_options.mapper:
        job = StreamJob.from_options(
            **{name: value for name, value in asdict(job_options).items() if value is not None}
        )
        context.executor(executor).stream(job, context)
        if of_executor.get("dry_run"):
            return
        terminal.show(f"Output: {job_options.output}")
    elif job_options.inputs or job_options.mapper or not output:
        raise UsageError("A job needs --input, --mapper and --output. To copy lines, use --mapper cat.")
    elif not output.part_names():
        raise UsageError(f"{job_options.output} holds no part files to report on. Run the job first.")
    if output:
        with folder.locked():
            results = layout.write_counts(output.lines(), name, folder.draft("counts"))
            render_reports(results, context, folder.draft("report"))
            outcome.tell_counts(terminal, results)
            folder.publish()
        outcome.tell_report(terminal, folder.path, open_report)


def aggregate(terminal: Terminal, properties: Properties = None) -> None:
    """Hadoop's aggregate reducer, from stdin to stdout. The input need not be sorted."""
    import tempfile

    from .. import streaming
    from ..streaming.stream_job import output_layout, parse_properties

    settings = parse_properties(properties or [])
    known = streaming.layout_properties("map")
    for name in settings.keys() - set(known):
        raise UsageError(f"aggregate does not support -D {name}. It takes {' and '.join(known)}.")
    blocks = streaming.line_blocks(sys.stdin.buffer.read)
    with tempfile.TemporaryDirectory(prefix="crawl-and-count-") as scratch:
        lines = streaming.aggregate(blocks, Path(scratch), output_layout(settings, "map"))
        sys.stdout.buffer.writelines(line + b"\n" for line in lines)
