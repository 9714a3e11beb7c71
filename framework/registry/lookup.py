"""Finds the site that SITE stands for: a URL, a file's path, a file in ./sites/, or a plugin's site."""

import re
import sys
from pathlib import Path
from types import ModuleType

from ..messages.errors import UsageError, suggest
from ..settings.checks import checked_site, name_from, seed_url, with_changes
from ..settings.secrets import without_tokens
from ..settings.site import Site
from ..settings.toml import load_site
from .catalog import Catalog
from .offers import Provider

LOCAL_FOLDER = Path("sites")
_SUFFIXES = (".toml", ".py")
_LOOKS_LIKE_URL = re.compile(r"(?i)[a-z]+://|(?:localhost|[\w-]+(?:\.[\w-]+)+)(?::\d+)?(?:[/?]|$)")


def local_site_files() -> dict[str, Path]:
    """The site files in ./sites/, by name. None is opened."""
    files = sorted(LOCAL_FOLDER.glob("[!_.]*"), key=lambda path: path.suffix.lower())
    return {path.stem: path for path in files if path.suffix.lower() in _SUFFIXES}


def find_site(reference: str, catalog: Catalog) -> tuple[Site, str]:
    """The site, with its own code loaded into `catalog`, and a reference that works from any folder."""
    local = local_site_files()
    path = local.get(reference) or local.get(reference.lower())
    if not path and "://" not in reference and reference.lower().endswith(_SUFFIXES):
        path = Path(reference).expanduser()
        if not path.is_file():
            raise UsageError(f"There is no site file at {path}. `crawl-and-count new NAME URL` writes one.")
    if path:
        return _site_in(path, catalog), str(path.resolve())
    if reference in catalog.sites or reference.lower() in catalog.sites:
        return _checked(*catalog.sites.offer(reference)), reference
    if "://" not in reference and Path(reference, "counts").is_dir():
        advice = f"It is an output folder. Name its site, and add --out {reference}"
    elif "://" not in reference and Path(reference).exists():
        advice = f"`import` and `try` take saved pages after their site's URL: https://SITE/ {reference}"
    elif _LOOKS_LIKE_URL.match(reference):
        site = site_at(reference)
        return site, site.seeds[0]
    else:
        advice = f"{suggest(reference, {*local, *catalog.sites.names()})} Your own are looked for in ./{LOCAL_FOLDER}/."
    raise UsageError(f"'{reference}' is not a site's name, a .toml or .py site file, or a URL. {advice}")


def site_at(url: str) -> Site:
    site = checked_site({"name": "site", "seeds": [seed_url(url)]})
    place = without_tokens(site.seeds[0]).partition("://")[2].rstrip("/")
    return with_changes(site, name=name_from(place), title=place)


def _site_in(path: Path, catalog: Catalog) -> Site:
    """`blog.toml` and `blog.py` in one folder are one site, whichever of them is named."""
    settings, code = (path if path.suffix.lower() == end else path.with_suffix(end) for end in _SUFFIXES)
    provider = load_site_code(code, catalog) if code.is_file() else None
    site = load_site(settings) if settings.is_file() else _registered_site(path, provider, catalog)
    if isinstance(site.spider, str):
        sys.path.append(str(path.resolve().parent))
        if provider and site.spider.isidentifier():
            return with_changes(site, spider=f"{_module_name(code)}:{site.spider}")
    return site


def _registered_site(path: Path, provider: Provider | None, catalog: Catalog) -> Site:
    sites = {site.name: site for site, source in catalog.sites if source is provider}
    if len(sites) > 1 and path.stem not in sites:
        raise UsageError(f"{path} registers several sites. Call one of them '{path.stem}'.")
    assert provider
    site = sites.get(path.stem) or next(iter(sites.values()), Site(name=name_from(path.stem)))
    return _checked(site, provider)


def _checked(site: Site, provider: Provider) -> Site:
    try:
        return with_changes(site)
    except (UsageError, TypeError) as error:
        raise UsageError(f"{provider.label}: {error}") from None


def _module_name(path: Path) -> str:
    return f"site_{re.sub(r'[^0-9A-Za-z]', '_', path.stem)}"


def load_site_code(path: Path, catalog: Catalog) -> Provider:
    def run() -> ModuleType:
        module = ModuleType(_module_name(path))
        module.__file__ = provider.target
        sys.modules[module.__name__] = module
        sys.path.append(str(Path(provider.target).parent))  # for its helper modules
        exec(compile(path.read_bytes(), provider.target, "exec"), vars(module))
        return module

    provider = Provider(str(path), str(path.resolve()), local=True)
    catalog.load(provider, run)
    return provider
