"""Scrapy's settings: ours, and those of the user's that can be honoured."""

import re
from collections.abc import Mapping
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings, default_settings
from scrapy.utils.misc import load_object

from crawl_and_count import UsageError
from crawl_and_count.messages import describe

from ..state.statuses import State
from .exchange import Barred

_MOST_PASSES = 50
_HONOURED = re.compile(
    r"DOWNLOADER_MIDDLEWARES|EXTENSIONS|HTTPCACHE_\w+|USER_AGENT|DEFAULT_REQUEST_HEADERS|BOT_NAME"
    r"|REQUEST_FINGERPRINTER_CLASS|STATS_CLASS"
)
_HONOURED_FOR_A_SPIDER = re.compile(
    r"SPIDER_MIDDLEWARES|ITEM_PIPELINES|(?:DEPTH|DUPEFILTER|HTTPERROR|METAREFRESH|REDIRECT|REFERR?ER|RETRY)_\w+"
)
_PACE = "Set `delay` and `concurrency` in the site file"
_IN_ITS_PLACE = {
    r"DOWNLOAD_DELAY|DOWNLOAD_SLOTS|RANDOMIZE_|CONCURRENT_|AUTOTHROTTLE_": _PACE,
    r"DOWNLOAD_TIMEOUT": "Set `timeout` in the site file",
    r"CLOSESPIDER_|DEPTH_": "Set `max_pages`, `max_time` or `max_depth` in the site file",
    r"ROBOTSTXT_": "robots.txt is always obeyed",
    r"LOG_": "Use --verbose",
    r"JOBDIR": "The same command resumes a crawl",
    r"FEED": "Use `crawl-and-count export`",
    r"COOKIES_": "Cookies are always kept, in one jar",
    r"RETRY_|REDIRECT_|METAREFRESH_": "The crawler does that itself; a `spider` of your own can set it",
}
_AS_WE_DO = {
    "ROBOTSTXT_OBEY": True,
    "COOKIES_ENABLED": True,
    "TELNETCONSOLE_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
}
_DEFAULTS: dict[str, Any] = {
    "HTTPCACHE_IGNORE_HTTP_CODES": [304, 401, 403, 408, 429, *range(500, 600)],
    "METAREFRESH_ENABLED": False,  # it would drop a thread that reloads itself
}
_STOCK = "scrapy.downloadermiddlewares."
# Scrapy's middleware for cookies would download the public suffix list, past the gate.
_NEVER = ("robotstxt.RobotsTxtMiddleware", "cookies.CookiesMiddleware")
_ONLY_FOR_A_SPIDER = {
    "redirect.MetaRefreshMiddleware": 580,
    "redirect.RedirectMiddleware": 600,
}
_OF_A_SPIDER = _ONLY_FOR_A_SPIDER | {"retry.RetryMiddleware": 550}


class _LoopGuard:
    def process_request(self, request: Request) -> None:
        passes = request.meta["crawl_and_count_passes"] = request.meta.get("crawl_and_count_passes", 0) + 1
        if passes > _MOST_PASSES:
            raise Barred(State.FAILED, f"a middleware has replaced its request {_MOST_PASSES} times over")

    def process_response(self, request: Request, response: Response) -> Response:
        request.meta.pop("crawl_and_count_passes", None)  # a spider may pass its `meta` on
        return response


def settings_for(theirs: Mapping[str, Any], is_for_a_spider: bool) -> Settings:
    for name, value in theirs.items():
        _check(name, value, is_for_a_spider)
    settings = Settings(_DEFAULTS | dict(theirs), "spider")
    stock = {"httpcache.HttpCacheMiddleware": 900} if theirs else {}
    stock |= _OF_A_SPIDER if is_for_a_spider else {}
    ours: dict[str, Any] = {
        "TWISTED_REACTOR_ENABLED": False,
        # Only so that Scrapy never holds a request back: the gate sets the real limits.
        "CONCURRENT_REQUESTS_PER_DOMAIN": 10_000,
        "DOWNLOAD_DELAY": 0,
    }
    settings.setdict(ours, "cmdline")
    # No consoles. Scope, robots.txt and decompression are ours: see docs/architecture.md.
    bases = ["EXTENSIONS_BASE", "DOWNLOADER_MIDDLEWARES_BASE", "DOWNLOAD_HANDLERS_BASE"]
    for name in bases if is_for_a_spider else [*bases, "SPIDER_MIDDLEWARES_BASE"]:
        settings.set(name, {}, "cmdline")
    settings["DOWNLOADER_MIDDLEWARES_BASE"].update({_STOCK + name: place for name, place in stock.items()})
    settings["DOWNLOADER_MIDDLEWARES_BASE"].update({_LoopGuard: -2} if theirs else {})
    return settings


def _check(name: str, value: Any, is_for_a_spider: bool) -> None:
    if name in ("DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "EXTENSIONS", "ITEM_PIPELINES"):
        _check_components(name, value, is_for_a_spider)
    if is_for_a_spider and name == "HTTPCACHE_ENABLED" and value:
        raise UsageError(f"{name} cannot be honoured for a spider: a cached login gives no session. Leave it out.")
    if _HONOURED.fullmatch(name) or (is_for_a_spider and _HONOURED_FOR_A_SPIDER.fullmatch(name)):
        return
    advice = next((text for start, text in _IN_ITS_PLACE.items() if re.match(start, name)), None)
    if (advice or hasattr(default_settings, name)) and _AS_WE_DO.get(name, object()) != value:
        raise UsageError(f"The Scrapy setting {name} cannot be honoured. {advice or 'Leave it out'}.")


def _check_components(setting: str, components: Any, is_for_a_spider: bool) -> None:
    if not isinstance(components, Mapping):
        raise UsageError(f"The Scrapy setting {setting} must be a dict of classes, each with its place in the order.")
    for component in (component for component, place in components.items() if place is not None):
        try:
            loaded = load_object(component)
        except Exception as error:
            raise UsageError(f"The Scrapy setting {setting} names {component}: {describe(error)}") from None
        name = f"{loaded.__module__}.{loaded.__qualname__}".removeprefix(_STOCK)
        if name in _NEVER or (name in _ONLY_FOR_A_SPIDER and not is_for_a_spider):
            raise UsageError(f"{setting} cannot have {loaded.__qualname__}, since the crawler does that itself.")
