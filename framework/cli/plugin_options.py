"""Makes command-line options of those that the installed sources and executors bring."""

import inspect
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import Meta

from ..registry.options import option_fields
from .options import option
from .setup import installed_catalog


def parameters_of(kind: str, taken: Iterable[str]) -> list[inspect.Parameter]:
    """Two plugins may share an option. One whose name the command has already is left to the site file."""
    found: dict[str, inspect.Parameter] = {}
    for owner, _ in getattr(installed_catalog(), f"{kind}s"):
        for name, declared in option_fields(owner).items():
            found.setdefault(name, _parameter(name, declared, f"With --{kind} {owner.name}"))
    return [parameter for name, parameter in found.items() if name not in taken]


def _parameter(name: str, declared: Any, heading: str) -> inspect.Parameter:
    plain, about = _unwrapped(declared)
    flag = f"--{name.replace('_', '-')}"
    described = option(about.description or "", (about.extra or {}).get("metavar"), flag, heading=heading)
    annotation = Annotated[plain | None, described]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _unwrapped(declared: Any) -> tuple[Any, Meta]:
    """Give the type for the command line to parse, and the description. msgspec checks the value later."""
    about = Meta()
    while get_origin(declared) in (Annotated, Union, UnionType):
        if get_origin(declared) is Annotated:
            about = next((each for each in declared.__metadata__ if getattr(each, "description", None)), about)
        declared = next(each for each in get_args(declared) if each is not NoneType)
    return list[str] if get_origin(declared) is list else declared if declared in (bool, int, float) else str, about
