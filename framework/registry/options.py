"""The options that a source or an executor brings: the fields of a msgspec struct."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Meta

from ..messages.errors import SettingError, in_plain_words, suggest


def described(description: str, metavar: str | None = None, **limits: Any) -> Meta:
    """Give the annotation of an option, with its text for `--help` and any of msgspec's limits, such as `ge`."""
    return Meta(description=description, extra={"metavar": metavar}, **limits)


def option_fields(owner: object) -> dict[str, Any]:
    """Give the type of each option, by its name."""
    kind = getattr(owner, "options", None)
    return {each.name: each.type for each in msgspec.structs.fields(kind)} if isinstance(kind, type) else {}


def checked_options(options: Mapping[str, Any], types: dict[str, Any], where: str) -> dict[str, Any]:
    checked = {}
    for typed, value in options.items():
        key = typed.lower().replace("-", "_")
        if key not in types:
            raise SettingError(where, f"unknown key '{typed}'. {suggest(key, types) or 'It takes none.'}")
        try:
            is_one_of_many = isinstance(value, str) and _takes_only_lists(types[key])
            checked[key] = msgspec.convert([value] if is_one_of_many else value, types[key], strict=False)
        except msgspec.ValidationError as error:
            choices = [choice for choice in getattr(types[key], "__args__", ()) if isinstance(choice, str)]
            raise SettingError(f"{where}.{typed}", f"{in_plain_words(error)}. {suggest(str(value), choices)}") from None
    return checked


def _takes_only_lists(kind: Any) -> bool:
    info = msgspec.inspect.type_info(kind)
    kinds = info.types if isinstance(info, msgspec.inspect.UnionType) else [info]
    return all(isinstance(each, msgspec.inspect.CollectionType | msgspec.inspect.NoneType) for each in kinds)


def options_of(owner: Any, given: Mapping[str, Any], where: str) -> Any:
    """Give an instance of the owner's struct, or None if it has none."""
    types = option_fields(owner)
    checked = checked_options(given, types, where)
    return owner.options(**checked) if types else None
