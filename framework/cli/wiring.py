"""Makes a function a command: its groups of options are spread out, and its errors become messages."""

import dataclasses
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..messages.errors import Failure, SettingError
from .options import Brought, option
from .terminal import Terminal

_INTERRUPTED = 130
_Verbose = Annotated[bool, option("Log what is happening, and why.", None, "--verbose", "-v")]


class GroupedCommand(TyperCommand):
    """Typer groups a command's options only when it draws them with Rich, which is slow to load."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                heading = getattr(parameter, "rich_help_panel", None) or f"{parameter.param_type_name.title()}s"
                groups.setdefault(heading, []).append(record)
        for heading, records in (group for group in groups.items() if group[1]):
            with formatter.section(heading):
                formatter.write_dl(records)


def command(function: Callable[..., int | None]) -> Callable[..., None]:
    """A parameter typed as a dataclass stands for its fields, and `terminal` is supplied. It returns the exit code."""
    own = {name: parameter for name, parameter in inspect.signature(function).parameters.items() if name != "terminal"}
    groups: dict[str, Any] = {
        name: parameter.annotation for name, parameter in own.items() if dataclasses.is_dataclass(parameter.annotation)
    }

    brought: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in own.items()
        if parameter.annotation in Brought.__subclasses__()
    }
    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name, outer in own.items()
        if name not in brought
        for parameter in (inspect.signature(groups[name]).parameters.values() if name in groups else [outer])
    ]
    names: dict[str, list[str]] = {}
    for name, group in brought.items():
        from .plugin_options import parameters_of

        added = parameters_of(group, [*own, *(parameter.name for parameter in parameters)])
        parameters, names[name] = parameters + added, [parameter.name for parameter in added]

    parameters.append(inspect.Parameter("verbose", inspect.Parameter.KEYWORD_ONLY, default=False, annotation=_Verbose))

    def run(verbose: bool, **values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
        for name, group in brought.items():
            values[name] = group({key: value for key in names[name] if (value := values.pop(key)) not in (None, [])})
        raise typer.Exit(_exit_code(function, values, verbose))

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    run.__doc__ = function.__doc__
    return run


def _exit_code(function: Callable[..., int | None], values: dict[str, Any], verbose: bool) -> int:
    terminal = Terminal()
    if verbose:
        terminal.show_log()
    try:
        code = function(terminal=terminal, **values) or 0
        sys.stdout.flush()
        return code
    except SettingError as error:
        terminal.setting_error(error)
        return error.exit_code
    except Failure as failure:
        terminal.error(str(failure))
        return failure.exit_code
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        terminal.error(f"{place}{error.strerror or error}. Check the path, its permissions and the disk's free space.")
        return 1
    except MemoryError:
        terminal.error(
            "The memory ran out. Allow each process 1 GB or more, or leave the largest pages out with a filter."
        )
        return 1
    except KeyboardInterrupt:
        terminal.say("Interrupted. Run the same command to carry on.")
        return _INTERRUPTED
    finally:
        terminal.end_progress()
