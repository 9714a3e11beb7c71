"""Chooses the extractors to run on a site, and gives each the site's options for it."""

import inspect
from functools import partial
from typing import Any

import msgspec

from ..catalog import Catalog
from ..errors import SettingError, suggest
from ..extraction import Extractor
from ..site import Site
from .rules import rule_extractor

DEFAULT_EXTRACTOR = "comment-authors"


def choose_extractors(site: Site, catalog: Catalog) -> list[Extractor]:
    own = [*site.extractors, *(extractor.name for extractor, source in catalog.extractors if source.local)]
    for name in site.options:
        _extractor(name, site, catalog, where="options")
    names = site.extract or own or [DEFAULT_EXTRACTOR]
    chosen = (_extractor(name, site, catalog, where="extract") for name in names)
    return list({extractor.name: extractor for extractor in chosen}.values())


def _extractor(name: str, site: Site, catalog: Catalog, where: str) -> Extractor:
    if name in site.extractors:
        extractor = rule_extractor(name, site.extractors[name])
    elif name in catalog.extractors or name.lower() in catalog.extractors:
        extractor = catalog.extractors[name]
    else:
        known = {*site.extractors, *catalog.extractors.names()}
        raise SettingError(where, f"there is no extractor named '{name}'. {suggest(name, known)}")
    if options := site.options.get(extractor.name):
        checked = _checked_options(extractor, options, f"options.{extractor.name}")
        return msgspec.structs.replace(extractor, extract=partial(extractor.extract, **checked))
    return extractor


def _checked_options(extractor: Extractor, options: dict[str, Any], where: str) -> dict[str, Any]:
    parameters = inspect.signature(extractor.extract, eval_str=True).parameters.values()
    types = {
        parameter.name: Any if parameter.annotation is parameter.empty else parameter.annotation
        for parameter in parameters
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    checked = {}
    for typed, value in options.items():
        key = typed.lower().replace("-", "_")
        if key not in types:
            raise SettingError(where, f"unknown key '{typed}'. {suggest(key, types) or 'It takes none.'}")
        try:
            checked[key] = msgspec.convert(value, types[key], strict=False)
        except msgspec.ValidationError as error:
            choices = [choice for choice in getattr(types[key], "__args__", ()) if isinstance(choice, str)]
            raise SettingError(f"{where}.{typed}", f"{error}. {suggest(str(value), choices)}") from None
    return checked
