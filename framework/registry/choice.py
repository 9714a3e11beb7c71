"""Chooses the extractors to run on a site, and gives each the site's options for it."""

import inspect
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any

import msgspec
from msgspec.structs import replace

from ..counting.sampling import sample_of
from ..extraction.extractor import COMMENT_FINDER, Extractor, Finding
from ..extraction.rules import rule_extractor
from ..messages.errors import Failure, SettingError, describe, suggest
from ..settings.site import Site
from ..web.page import Page
from .catalog import Catalog
from .options import checked_options, option_fields


def choose_extractors(site: Site, catalog: Catalog) -> tuple[list[Extractor], Extractor]:
    """Give the extractors to run, and the one that finds comments. It is run too if another reads comments."""
    own = [*site.extractors, *(extractor.name for extractor, source in catalog.extractors if source.local)]
    for name in site.options:
        _extractor(name, site, catalog, where="options")
    named = (_extractor(name, site, catalog, where="extract") for name in site.extract or own or [COMMENT_FINDER])
    chosen = {extractor.name: extractor for extractor in named}
    finder = _remembering(_extractor(COMMENT_FINDER, site, catalog, where="extract"))
    if COMMENT_FINDER in chosen or any(extractor.reads != "pages" for extractor in chosen.values()):
        chosen[COMMENT_FINDER] = finder
    return list(chosen.values()), finder


def surveyed(
    site: Site,
    catalog: Catalog,
    read: Callable[[list[int]], Iterable[Page]],
    urls: Sequence[str],
    also: Collection[str] = (),
) -> Site:
    """Give the site with what its extractors learn from a sample. `read` gives the pages at these places in `urls`."""
    extractors, finder = choose_extractors(site, catalog)
    surveys = {each.name: (each, each.survey) for each in (*extractors, finder) if each.survey}
    pages = list(read(sample_of(urls, also))) if surveys else []
    learnt = {}
    for name, (extractor, survey) in surveys.items():
        try:
            learnt[name] = msgspec.json.decode(
                msgspec.json.encode(survey(list(filter(extractor.takes, pages)), urls), order="deterministic"),
                type=dict,
            )
        except Failure:
            raise
        except Exception as error:
            raise Failure(f"The survey of the extractor '{name}' failed: {describe(error)}") from None
    by_text = learnt.get(COMMENT_FINDER, {}).pop("match_by_text", False)
    return replace(site, options=site.options | learnt).matching_by_text(by_text)


def surveyed_on(site: Site, catalog: Catalog, pages: Sequence[Page]) -> Site:
    """Survey a few pages that are at hand."""
    return surveyed(site, catalog, lambda places: [pages[place] for place in places], [page.url for page in pages])


def is_known(name: str, site: Site, catalog: Catalog) -> bool:
    return name in site.extractors or name in catalog.extractors or name.lower() in catalog.extractors


def _remembering(finder: Extractor) -> Extractor:
    """So that a page's comments are found once, however many extractors ask for them."""

    @lru_cache(maxsize=1)
    def extract(page: Page) -> list[Finding]:
        return list(finder.extract(page) or ())

    return replace(finder, extract=extract)


def _extractor(name: str, site: Site, catalog: Catalog, where: str) -> Extractor:
    if not is_known(name, site, catalog):
        known = {*site.extractors, *catalog.extractors.names()}
        raise SettingError(where, f"there is no extractor named '{name}'. {suggest(name, known)}")
    extractor = rule_extractor(name, site.extractors[name]) if name in site.extractors else catalog.extractors[name]
    if not (options := site.options.get(extractor.name)):
        return extractor
    stages = {"extract": extractor.extract, **({"split": extractor.split} if extractor.split else {})}
    types = {stage: _option_types(function) for stage, function in stages.items()}
    if extractor.options:
        types["extract"] = option_fields(extractor)
    checked = checked_options(options, types["extract"] | types.get("split", {}), f"options.{extractor.name}")
    bound: dict[str, Any] = {
        stage: partial(function, **{key: value for key, value in checked.items() if key in types[stage]})
        for stage, function in stages.items()
    }
    if extractor.survey:
        bound["survey"] = partial(extractor.survey, **checked)
    return replace(extractor, **bound)


def _option_types(function: Callable[..., object]) -> dict[str, Any]:
    return {
        parameter.name: Any if parameter.annotation is parameter.empty else parameter.annotation
        for parameter in inspect.signature(function, eval_str=True).parameters.values()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
