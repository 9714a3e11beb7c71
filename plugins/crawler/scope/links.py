"""The links on a page, as a browser would follow them."""

import re
from collections.abc import Iterator

from crawl_and_count import Page, origin_of
from crawl_and_count.web import folder_of

_OTHER_LINKS = (
    "area[href], frame[src], iframe[src], link[rel~=next i], link[rel~=prev i], link[rel~=previous i], "
    "meta[name=robots i], meta[name=crawl-and-count i], meta[http-equiv=refresh i]"
)
_REFRESH = re.compile(r"""(?is)\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))""")
_NOFOLLOW = re.compile(r"(?i)(?:^|[,\s]|count:)(?:nofollow|none)\s*(?:[,\s]|$)")
_OTHER_ROBOT = re.compile(r"(?i)\s*(?!crawl-and-count|max-|unavailable_after)[\w-]+\s*:")
_REMEMBERED_LINKS = 200_000


def says_nofollow(robots_headers: list[str]) -> bool:
    return any(_NOFOLLOW.search(header) for header in robots_headers if not _OTHER_ROBOT.match(header))


def hrefs_on(page: Page, refresh_header: str) -> tuple[list[str], bool]:
    """The distinct links in the page's order, and whether the page allows following them."""
    hrefs = [anchor.attr("href") for anchor in page.dom.select("a[href]")]
    directives: list[str] = []
    refreshes = [refresh_header]
    # By tag first, which is quicker than matching every element against the whole selector.
    rare = page.dom.iter_elements(("area", "frame", "iframe", "link", "meta"))
    for element in (element for element in rare if element.matches(_OTHER_LINKS)):
        if element.tag != "meta":
            hrefs.append(element.attr("src" if element.tag.endswith("frame") else "href"))
        else:
            (refreshes if element.attr("http-equiv") else directives).append(element.attr("content") or "")
    hrefs += [found[1] or found[2] or found[3] for found in map(_REFRESH.match, refreshes) if found]
    distinct = dict.fromkeys([href.partition("#")[0] if "#" in href else href for href in hrefs if href])
    return list(distinct), not any(map(_NOFOLLOW.search, directives))


class SeenLinks:
    """Most links of a page stood on earlier pages too. They are dropped before any work on URLs."""

    def __init__(self) -> None:
        self._known: dict[str, set[str]] = {}
        self._size = 0

    def new_hrefs(self, page: Page, hrefs: list[str]) -> Iterator[str]:
        if self._size > _REMEMBERED_LINKS:
            self._known, self._size = {}, 0
        base = page.base_url
        rooted = self._known.setdefault(origin_of(base), set())
        relative = self._known.setdefault(folder_of(base), set())
        for href in [href for href in hrefs if href not in rooted and href not in relative]:
            yield href
            if href.isascii():  # the others depend on the page's encoding
                if href.startswith(("/", "http://", "https://")):
                    rooted.add(href)
                elif href[:1].isalnum() or href.startswith("."):
                    relative.add(href)
                self._size += 1
