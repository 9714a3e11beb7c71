"""Writes a bundle: `mapper.py`, `job.json`, `lib/`, `site_code/` and `input/`."""

import json
import shutil
import sys
from importlib import metadata
from pathlib import Path

import msgspec

from ..counting.count_job import CountJob
from ..messages.errors import UsageError
from ..registry.executors import Context
from ..registry.offers import Provider
from ..settings.site import Site
from .libraries import add_distributions, copy_module, imported_names
from .node import SITE_CODE, BundledJob
from .target import NodeOptions, Target

_MAPPER_NEEDS = ("ada-url", "beautifulsoup4", "msgspec", "packaging", "pluggy", "regex", "turbohtml", "webencodings")
_OWN = "crawl_and_count"


def write_bundle(job: CountJob, context: Context, target: Target, folder: Path, store: str | None = None) -> None:
    """Pack both mappers into `folder`. `store` is where the first will find the pages, if not where they are now."""
    context.console.progress("Packing the mapper")
    catalog, store, lib = context.catalog, store or job.store.location, folder / "lib"
    names = {each.name for each in (*job.extractors, job.finder)} - job.site.extractors.keys()
    providers = {catalog.extractors.offer(name)[1] for name in names}
    store_kind, store_provider = catalog.store_offer(store)
    providers.add(store_provider)
    installed = sorted((provider for provider in providers if not provider.local), key=lambda provider: provider.target)
    own_code = next((Path(provider.target) for provider in providers if provider.local), None)

    needs = {*_MAPPER_NEEDS, *store_kind.needs, *(provider.distribution or _OWN for provider in installed)}
    needs |= _copy_site_code(own_code, folder / SITE_CODE) if own_code else set()
    if any(each.split for each in job.extractors):  # it is large, and only splits words
        needs.add("icu4py")
    add_distributions(needs, target, lib)
    copy_module(_OWN, lib, without=("cli", "running", "plugins", "sites", "templates"))
    for provider in installed:
        if provider.target.startswith(f"{_OWN}."):
            copy_module(provider.target, lib)
    _keep_secrets_out(job.site, [folder / SITE_CODE, *_copy_plugins(installed, lib)])

    site = msgspec.structs.replace(job.site.for_counting(), extract=[each.name for each in job.extractors])
    bundled = BundledJob(site, store, [provider.target for provider in installed], own_code.name if own_code else None)
    (folder / "job.json").write_text(json.dumps(msgspec.to_builtins(bundled), indent=2))  # a path need not be UTF-8
    starter = Path(__file__).with_name("starter.py").read_text().replace("PYTHON_VERSION", target.python)
    (folder / "mapper.py").write_text(starter)

    (folder / "input").mkdir()
    size = context.options_as(NodeOptions).pages_per_task
    for number, start in enumerate(range(0, len(job.entries), size)):
        lines = msgspec.json.Encoder().encode_lines(job.entries[start : start + size])
        (folder / "input" / f"part-{number:05}").write_bytes(lines)


def _copy_plugins(providers: list[Provider], lib: Path) -> list[Path]:
    """Third parties' modules, which an unusual installation may not list among its files."""
    names = {provider.target.partition(":")[0].partition(".")[0] for provider in providers} - {_OWN}
    for name in names:
        if not any(lib.glob(name)) and not any(lib.glob(f"{name}.*")):
            copy_module(name, lib)
    return [path for name in names for path in (lib / name, lib / f"{name}.py")]


def _copy_site_code(main: Path, folder: Path) -> set[str]:
    """Copy a site's file and the neighbours that it imports. Gives the installed packages that they import."""
    folder.mkdir()
    waiting, outside = [main], set()
    while waiting:
        source = waiting.pop()
        if (copy := folder / source.name).exists():
            continue
        if source.is_dir():
            shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        else:
            shutil.copyfile(source, copy)
        for name in set(imported_names(_python_files(source))) - sys.stdlib_module_names - {_OWN}:
            neighbours = [path for path in (main.with_name(name), main.with_name(f"{name}.py")) if path.exists()]
            waiting += neighbours
            outside.add(name)
    owners = metadata.packages_distributions()
    return {owner for name in outside for owner in owners.get(name, ())}


def _python_files(path: Path) -> list[Path]:
    return [path] if path.is_file() else list(path.rglob("*.py"))


def _keep_secrets_out(site: Site, code: list[Path]) -> None:
    headers = [value for name, value in site.headers.items() if not name.lower().startswith(("accept", "user-agent"))]
    logins = [site.auth or "", (site.proxy or "").rpartition("@")[0]]
    given = [value.strip().rpartition(" ")[2] for value in headers] + [login.rpartition(":")[2] for login in logins]
    given += site.secrets.values()
    secrets = [secret.encode() for secret in given if len(secret) >= 4 and "${" not in secret]
    cookies = Path(site.cookies).read_bytes() if site.cookies and Path(site.cookies).is_file() else None
    for file in filter(Path.is_file, (file for path in code for file in (path, *path.rglob("*")))):
        content = file.read_bytes()
        if content == cookies:
            file.unlink()
        elif any(secret in content for secret in secrets):
            raise UsageError(
                f"{file.name} holds a password or a header's value, and would be copied to the cluster. "
                'Write "${NAME}" there instead, and set NAME in the environment.'
            )
