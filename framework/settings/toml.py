"""Reads a TOML site file, as people type it."""

import re
from pathlib import Path
from typing import Any

from ..extraction.rules import Rule
from ..messages.errors import SettingError, UsageError, suggest
from .checks import checked_site, name_from
from .site import Site

_LARGEST_FILE = 2**22
LISTS = ("seeds", "hosts", "filters", "keep_params", "drop_params", "extract", "ignore")
_ADVICE = {
    "(?i)escape|hex value": "Put a regex or path in 'single quotes'.",
    "twice|overwrite|immutable": "An earlier line sets the same key. Join the two, or delete one.",
    "": 'Text needs "straight quotes", true and false are in lower case, and { } cannot span lines.',
}
_PATHS = ("cookies", "template")


def load_site(path: Path) -> Site:
    """Give the site that a TOML file describes. Its name is the file's, unless it gives one."""
    try:
        settings = _with_known_keys(_parse(path), Site.__struct_fields__, "")
        settings.setdefault("name", name_from(path.stem))
        for key in settings.keys() & LISTS:
            if key != "extract" and isinstance(settings[key], str) and ", " in settings[key]:
                raise SettingError(key, 'write a list as ["one", "two"], even if it has one item with a comma.')
            settings[key] = _as_list(settings[key])
        for key in settings.keys() & _PATHS:
            if isinstance(settings[key], str):
                settings[key] = str(path.parent / Path(settings[key]).expanduser())
        if isinstance(aliases := settings.get("aliases"), dict):
            settings["aliases"] = {name: _as_list(others) for name, others in aliases.items()}
        if isinstance(rules := settings.get("extractors"), dict):
            settings["extractors"] = {name: _rule(name, rule) for name, rule in rules.items()}
        return checked_site(settings)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _parse(path: Path) -> dict[str, Any]:
    import tomllib

    if path.stat().st_size > _LARGEST_FILE:
        raise UsageError("a site file may hold 4 MB at most.")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError("this is not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise UsageError("its values are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        advice = next(advice for cause, advice in _ADVICE.items() if re.search(cause, str(error)))
        raise UsageError(f"this is not valid TOML: {error}. {advice}") from None


def _rule(name: str, rule: Any) -> Any:
    if not isinstance(rule, dict):
        raise SettingError(f"extractors.{name}", f"expected a table, headed [extractors.{name}].")
    return _with_known_keys(rule, Rule.__struct_fields__, f"extractors.{name}.")


def _with_known_keys(table: dict[str, Any], known: tuple[str, ...], where: str) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower().replace("-", "_")
        if key in result:
            raise UsageError(f"'{where}{typed}' is given twice. Keep one.")
        if key not in known:
            misplaced = key in Site.__struct_fields__
            advice = "Move it above the first [table]." if misplaced else suggest(key, known)
            raise UsageError(f"unknown key '{where}{typed}'. {advice}")
        result[key] = value
    return result


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value
