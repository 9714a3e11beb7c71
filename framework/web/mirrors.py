"""Tools that save a site point a page's canonical link at their own file, under a name that the site never had."""

import re

from .urls import folder_of

_WGET_QUERY = re.compile(r"(?:%3F|@)(?=\w+=)")
_HTTRACK_DIGEST = re.compile(r"[0-9a-f]{4}$")  # of the query


def as_on_the_site(link: str, page_url: str) -> str:
    """Give the URL that a relative link stood for. The page's own shows how the site ends its names."""
    path, _, query = link.partition("?")
    own_name = page_url.partition("?")[0].rpartition("/")[2]
    if link == folder_of(page_url) and not own_name.startswith("index."):  # an exporter wrote "./" for each page
        return page_url if own_name else link
    if not path.endswith(".html") or own_name.endswith(".html"):
        return link
    folder, _, name = path.removesuffix(".html").rpartition("/")
    if query:
        name = _HTTRACK_DIGEST.sub("", name)
    elif len(split := _WGET_QUERY.split(name, maxsplit=1)) > 1:
        name, query = split[0].removesuffix(".html"), split[1]
    name = own_name if name == own_name.rpartition(".")[0] else "" if name == "index" else name
    return f"{folder}/{name}{'?' * bool(query)}{query}"
