"""Copies installed packages into a bundle, or fetches the same versions as built for its target."""

import ast
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from ..messages.errors import Failure
from .target import Target

_LEFT_OUT = ("crawl-and-count", "scrapy")  # the first is copied in part, by `bundle`
# Nodes talk to S3 alone, and botocore's models of other services are most of its size.
_UNUSED_FILE = re.compile(
    r"botocore/data/(?!s3/|sts/|sso/|sso-oidc/)[^/]+/|\.\./|__editable__|.*(\.pyc|direct_url\.json)$"
)


def add_distributions(names: Iterable[str], target: Target, lib: Path) -> None:
    foreign = []
    for distribution in _with_requirements(names, target):
        if target.can_run(distribution):
            _copy(distribution, lib)
        else:
            foreign.append(f"{distribution.name}=={distribution.version}")
    if foreign:
        _fetch(foreign, target, lib)


def _with_requirements(names: Iterable[str], target: Target) -> Iterable[metadata.Distribution]:
    from packaging.requirements import Requirement  # every command loads this module, and few need that
    from packaging.utils import canonicalize_name

    environment = {"python_version": target.python}
    if target.cpu:
        environment |= {"sys_platform": "linux", "platform_system": "Linux", "platform_machine": target.cpu}
    found: dict[str, metadata.Distribution] = {}
    waiting, done = [(name, "") for name in names], set()
    while waiting:
        name, extra = waiting.pop()
        if (name := canonicalize_name(name)) in _LEFT_OUT or (name, extra) in done:
            continue
        done.add((name, extra))
        try:
            found[name] = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise Failure(f"The mapper needs '{name}', which is not installed here. Run: pip install {name}") from None
        for need in map(Requirement, found[name].requires or ()):
            if not need.marker or need.marker.evaluate(environment | {"extra": extra}):
                waiting += [(need.name, wanted) for wanted in ("", *need.extras)]
    return found.values()


def _copy(distribution: metadata.Distribution, lib: Path) -> None:
    for file in distribution.files or ():
        if not _UNUSED_FILE.match(str(file)) and (source := Path(file.locate())).is_file():
            (lib / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, lib / file)
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    if origin.get("dir_info", {}).get("editable"):  # its code is not among its files
        for module in (distribution.read_text("top_level.txt") or distribution.name.replace("-", "_")).split():
            copy_module(module, lib)


def copy_module(name: str, lib: Path, without: Iterable[str] = ()) -> None:
    """A module, or a package with its data files, from wherever it is imported."""
    spec, place = find_spec(name), lib.joinpath(*name.split("."))
    if spec and spec.submodule_search_locations:
        unwanted = shutil.ignore_patterns("__pycache__", ".*", *without)
        shutil.copytree(next(iter(spec.submodule_search_locations)), place, ignore=unwanted, dirs_exist_ok=True)
    elif spec and spec.origin:
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(spec.origin, place.with_name(Path(spec.origin).name))


def _fetch(pins: list[str], target: Target, lib: Path) -> None:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--only-binary=:all:"]
    command += ["--target", str(lib), "--python-version", target.python]
    command += [f"--platform={platform}" for platform in target.platforms]
    pip = subprocess.run([*command, *pins], capture_output=True, text=True)
    if pip.returncode:
        raise Failure(
            f"Cannot get wheels for Python {target.python} on {target.cpu} Linux: {pip.stderr.strip()[-500:]}\n"
            "Each package with compiled code needs a manylinux wheel where pip can reach it."
        )


def imported_names(files: Iterable[Path]) -> Iterator[str]:
    for file in files:
        with suppress(SyntaxError):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    yield node.module.partition(".")[0]
