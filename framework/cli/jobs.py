"""Jobs that outlive the command that started them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..messages.errors import UsageError
from .options import Places, option
from .terminal import Terminal


class Action(StrEnum):
    LIST = "list"
    WATCH = "watch"
    CANCEL = "cancel"
    COLLECT = "collect"


def jobs(
    terminal: Terminal,
    action: Annotated[Action, typer.Argument(metavar="[list|watch|cancel|collect]", show_default=False)] = Action.LIST,
    job_id: Annotated[str | None, typer.Argument(metavar="[ID]", help="As `jobs list` shows it.")] = None,
    executor: Annotated[str, option("Default: emr.", "NAME")] = "emr",
) -> int:
    """List, watch, cancel and collect EMR jobs."""
    from ..registry.executors import JobControl
    from . import outcome, setup

    context = setup.make_context(terminal)
    control = context.catalog.executors[executor]
    if not isinstance(control, JobControl):
        raise UsageError(f"The jobs of the executor '{executor}' end with the command that started them.")
    if action is Action.LIST:
        listed = [f"{job.id}  {job.submitted}  {job.state:<12} {job.title}" for job in control.jobs(context)]
        terminal.show("\n".join(listed) or "No job has been started from this machine.")
    elif not job_id:
        raise UsageError(f"Name the job: crawl-and-count jobs {action} ID. `crawl-and-count jobs` lists them.")
    elif action is Action.CANCEL:
        control.cancel(job_id, context)
    elif action is Action.WATCH:
        control.watch(job_id, context)
        terminal.show(f"The job is done. Next: crawl-and-count jobs collect {job_id}")
    elif request := control.watch(job_id, context).count:
        places = Places(Path(request.out), request.store)
        pipeline = setup.make_pipeline(request.site, context, places, extract=request.extractors)
        with pipeline.out.locked():
            pipeline.report(pipeline.counting().collected(request, control.collect(job_id, context)))
            results = pipeline.publish()
            outcome.tell_counts(terminal, results)
        outcome.tell_report(terminal, pipeline.out.path, open_it=False)
        return outcome.exit_code(results.summary)
    else:
        list(control.collect(job_id, context))
    return 0
