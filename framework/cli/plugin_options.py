"""Makes command-line options of those that the installed sources and executors bring."""

import inspect
from collections import defaultdict
from collections.abc import Collection
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from msgspec import Meta
from msgspec.structs import fields

from ..bundling.target import NodeOptions
from ..registry.options import option_fields
from .options import Brought, BundleOptions, SourceOptions, option
from .setup import installed_catalog


def parameters_of(group: type[Brought], taken: Collection[str]) -> list[inspect.Parameter]:
    """Two plugins may share an option. One whose name the command has already is left out."""
    kind, catalog = "source" if group is SourceOptions else "executor", installed_catalog()
    owners = [owner for owner, _ in (catalog.sources if group is SourceOptions else catalog.executors)]
    takers = defaultdict[str, list[Any]](list)
    for owner in [SimpleNamespace(name="", options=NodeOptions)] if group is BundleOptions else owners:
        for name in (name for name in option_fields(owner) if name not in taken):
            takers[name].append(owner)
    return [_parameter(name, kind, owners) for name, owners in takers.items()]


def _parameter(name: str, kind: str, owners: list[Any]) -> inspect.Parameter:
    field = next(field for field in fields(owners[0].options) if field.name == name)
    plain, about = _unwrapped(field.type)
    names = " or ".join(owner.name for owner in owners)
    default = f" Default: {field.default}." if field.default and isinstance(field.default, str | int | float) else ""
    described = option(
        f"{about.description or ''}{default}",
        (about.extra or {}).get("metavar"),
        f"--{name.replace('_', '-')}",
        heading=f"With --{kind} {names}" if names else None,
    )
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
