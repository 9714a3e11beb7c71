"""Pages that show again what a thread's own page shows: print views, archive modes, AMP copies and search results."""

import re
from collections.abc import Sequence

from crawl_and_count import Page
from crawl_and_count.web import original_of

_MARKUP = "body > #container > #fullversion, body > .pagebody > #navbar + .largefont"
_MAY_BE_A_NAME = re.compile(r"[/-](?:amp|print)(?:/|/index\.html|\.html?)?$(?<!view-print\.html)")
_THREAD_NUMBER = re.compile(r"(?i)(?:[?&;/-](?:t|tid|topic|showtopic|threads?|threadid)[-=/,]?|\.php\?)(\d+)")


def is_second_view(page: Page) -> bool:
    if page.canonical_url == page.url and not page.is_amp:
        return False
    if _MAY_BE_A_NAME.search(page.url):  # an article can be called "amp"
        return bool(page.canonical_url) or page.is_amp
    return page.is_print_view or page.dom.select_one(page.shortened(_MARKUP)) is not None or is_search_result(page)


def is_search_result(page: Page) -> bool:
    return bool(page.select("div.search.post"))


def only_copies(urls: Sequence[str]) -> set[str] | None:
    """Give the second views whose thread is not stored, or None where URLs do not tell which thread a view is of."""
    originals = {url: original_of(url) for url in urls}
    if not any(originals.values()):
        return None
    stored = {_thread_of(url) for url, original in originals.items() if original is None}
    views = {url: _thread_of(original) in stored for url, original in originals.items() if original}
    return {url for url, is_copy in views.items() if not is_copy} if any(views.values()) else None


def _thread_of(url: str) -> str:
    number = _THREAD_NUMBER.search(url)
    return number[1] if number else re.sub(r"(?:/?index)?(?:\.html?)?/?$", "", url, count=1)
