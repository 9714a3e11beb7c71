"""Reads sitemaps: XML, RSS, Atom or plain text, gzipped or not."""

from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from crawl_and_count.web import BadBody, decompress

MAX_SITEMAP_BYTES = 50 * 2**20  # the protocol's own limit
_MOST_URLS = 500_000  # ten times the protocol's
_DEEPEST = 20


class _Locations:
    """A parser's target that builds no tree, so that a huge sitemap takes little memory."""

    def __init__(self) -> None:
        self.pages: list[str] = []
        self.sitemaps: list[str] = []
        self._path: list[str] = []
        self._text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._path.append(tag.rpartition("}")[2])
        self._text.clear()
        if self._path[-2:] == ["entry", "link"] and attributes.get("rel", "alternate") == "alternate":
            self.pages.append(attributes.get("href", ""))
        if len(self._path) > _DEEPEST or len(self.pages) + len(self.sitemaps) > _MOST_URLS:
            raise BadBody(f"a sitemap of more than {_MOST_URLS:,} URLs or {_DEEPEST} levels")

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, _: str) -> None:
        if self._path[-2:] in (["url", "loc"], ["item", "link"], ["sitemap", "loc"]):
            (self.sitemaps if self._path[-2] == "sitemap" else self.pages).append("".join(self._text).strip())
        self._path.pop()


def read_sitemap(body: bytes) -> tuple[list[str], list[str], bool]:
    """The pages and the further sitemaps that it lists, and whether it could be read to its end."""
    if body.startswith(b"\x1f\x8b"):
        body = decompress(body, "gzip", MAX_SITEMAP_BYTES)
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body[:4].lower() == b"http":
        lines = body.decode(errors="replace").split(maxsplit=_MOST_URLS)
        return lines[:_MOST_URLS], [], len(lines) <= _MOST_URLS
    found = _Locations()
    try:
        parser = XMLParser(target=found)
        parser.feed(body)
        parser.close()
    except (ParseError, DefusedXmlException, ValueError, LookupError):
        return found.pages, found.sitemaps, False
    return found.pages, found.sitemaps, True
