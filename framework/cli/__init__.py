"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from ..messages.errors import UsageError, suggest
from . import authoring, jobs, questions, stages, stream
from .terminal import Terminal, protect_output
from .wiring import GroupedCommand, command

COMMANDS: dict[str, Callable[..., int | None]] = {
    "run": stages.run,
    "crawl": stages.crawl,
    "count": stages.count,
    "report": stages.report,
    "export": questions.export,
    "compare": questions.compare,
    "keywords": questions.keywords,
    "import": stages.import_pages,
    "why": stages.why,
    "new": authoring.new,
    "try": authoring.try_extractors,
    "list": authoring.list_plugins,
    "bundle": stages.bundle,
    "stream": stream.stream,
    "aggregate": stream.aggregate,
    "jobs": jobs.jobs,
}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"crawl-and-count {version('crawl-and-count')}")
        raise typer.Exit


def _about(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Crawl a site, count what is on its pages, and write a tag-cloud report.

    \b
      crawl-and-count demo
      crawl-and-count https://example.com/blog/ --open

    SITE is a URL, the name of a site plugin, or the path of a site file. `crawl-and-count run --help`
    lists the options.
    """


def run_command_line() -> None:
    protect_output()
    arguments = sys.argv[1:] or ["--help"]
    if arguments[0] not in (*COMMANDS, "--help", "-h", "--version"):
        # A site is followed by options alone, so a second word means a mistyped command.
        if len(arguments) > 1 and not arguments[0].startswith("-") and not arguments[1].startswith("-"):
            Terminal().error(f"There is no command '{arguments[0]}'. {suggest(arguments[0], COMMANDS)}")
            sys.exit(UsageError.exit_code)
        arguments.insert(0, "run")
    elif files := [path for end in ("toml", "py") if os.path.isfile(path := f"sites/{arguments[0]}.{end}")]:
        Terminal().say(
            f"Note: '{arguments[0]}' is a command. For {files[0]}, write: crawl-and-count run {arguments[0]}"
        )
    if arguments[0] in ("run", "crawl", "count") and arguments[1:] and not arguments[1].startswith("-"):
        from .setup import load_own_plugin

        load_own_plugin(arguments[1])
    app = typer.Typer(
        callback=_about,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        subcommand_metavar="SITE | COMMAND [ARGS]...",
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
    )
    for name, function in COMMANDS.items():
        if arguments[0] == name:
            # `stream` has better advice than Typer for a word too many.
            app.command(name, cls=GroupedCommand, context_settings={"allow_extra_args": name == "stream"})(
                command(function)
            )
        else:  # only listed, so its options need not be built
            app.command(name, help=function.__doc__)(lambda: None)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    app(arguments, prog_name="crawl-and-count")
