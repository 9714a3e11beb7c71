"""Checks a site's settings, whether they come from a file, a plugin or the command line."""

import re
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec

from ..extraction.rules import rule_extractor
from ..messages.errors import SettingError, in_plain_words
from ..web.dates import read_period
from ..web.text import clean_text
from ..web.urls import normalise_url, resolve_url
from .key_rules import KeyRules
from .secrets import take_secrets, without_tokens
from .site import Site

_UNITS = {
    "max_bytes": {"": 1, "b": 1, "k": 10**3, "kb": 10**3, "m": 10**6, "mb": 10**6, "g": 10**9, "gb": 10**9},
    "max_time": {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400},
}
_AMOUNT = re.compile(r" *(\d+(?:\.\d+)?) ?([a-z]*) *")
_HAS_SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*://")


def checked_site(settings: dict[str, Any]) -> Site:
    for key, units in _UNITS.items():
        if isinstance(settings.get(key), str):
            settings[key] = _amount(key, settings[key], units)
    settings |= {key: _period(key, settings[key]) for key in ("since", "until") if settings.get(key)}
    if isinstance(spider := settings.get("spider"), type):
        settings["spider"] = f"{spider.__module__}:{spider.__qualname__}"
    if isinstance(settings.get("author"), str):
        settings["author"] = [settings["author"]]
    try:
        site = msgspec.convert(settings, Site, strict=False)
    except msgspec.ValidationError as error:
        problem, _, place = in_plain_words(error).partition(" - at ")
        if "matching regex" in problem:
            problem = "a name may hold letters, digits, '.', '-' and '_'"
        key = place.rpartition("$.")[2].rstrip("`")
        raise SettingError(key, f"{problem}.") from None
    if site.until and site.since[: len(site.until)] > site.until:
        raise SettingError("since", f"{site.since} is after the end, {site.until}. Swap the two.")
    if not all(name.strip() for name in site.author):
        raise SettingError("author", "the name is empty.")
    _check_aliases(site)
    for name, rule in site.extractors.items():
        rule_extractor(name, rule)
    seeds = [seed_url(seed) for seed in site.seeds]
    secrets = dict(site.secrets)
    return msgspec.structs.replace(
        site,
        secrets=secrets,
        extract=" ".join(site.extract).replace(",", " ").split(),
        seeds=[take_secrets(normalise_url(seed, site.keep_params, site.drop_params), secrets) for seed in seeds],
        auth=site.auth or (_login_in(seeds[0]) if seeds else None),
    )


def with_changes(site: Site, **changes: Any) -> Site:
    return checked_site(
        msgspec.to_builtins(msgspec.structs.replace(site, spider=None)) | {"spider": site.spider} | changes
    )


def seed_url(typed: str) -> str:
    """A URL as typed, made whole. Without a scheme it is HTTPS, or HTTP where it has a port."""
    url = typed.strip()
    if not _HAS_SCHEME.match(url):
        url = ("http://" if re.match(r"[^/]*:(?!443\b)\d+(/|$)", url) else "https://") + url
    resolved = resolve_url("http://invalid/", url)
    if not resolved or not resolved.startswith(("http://", "https://")):
        shown = without_tokens(re.sub(r"[^/]*@", "", typed))
        raise SettingError("seeds", f"'{shown}' is not an http or https URL, such as https://example.com/blog/.")
    return resolved


def name_from(text: str) -> str:
    """A site name that is safe as a folder's name."""
    return re.sub(r"[^\w.]+", "-", text).strip("-.")[:120] or "site"


def _check_aliases(site: Site) -> None:
    fold, owners = KeyRules(site).fold, dict[str, str]()
    for name, others in site.aliases.items():
        for other in others:
            if fold(owner := owners.setdefault(fold(clean_text(other)), name)) != fold(name):
                raise SettingError("aliases", f"'{other}' is listed under both '{owner}' and '{name}'. Keep one.")


def _period(key: str, typed: object) -> str:
    if not (period := read_period(str(typed))):
        raise SettingError(key, f"'{typed}' is no date, or can be read in two ways. Write 2013, 2013-05 or 2013-05-31.")
    return period


def _login_in(url: str) -> str | None:
    parts = urlsplit(url)
    return f"{unquote(parts.username)}:{unquote(parts.password or '')}" if parts.username else None


def _amount(key: str, text: str, units: dict[str, int]) -> int | float:
    parts = _AMOUNT.findall(text.lower())
    if (
        not parts
        or _AMOUNT.sub("", text.lower())
        or not all(unit in units for _, unit in parts)
        or not all(unit for _, unit in parts[:-1])
    ):
        raise SettingError(key, f"'{text}' is not a number with one of the units {', '.join(units)[2:]}.")
    amount = sum(float(number) * units[unit] for number, unit in parts)
    return round(amount) if key == "max_bytes" else amount
