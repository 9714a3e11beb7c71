"""Tools that save a site point a page's canonical link at their own file, under a name that the site never had."""

import re

from .urls import folder_of

_HTTRACK_STAMP = b" by HTTrack Website Copier"
_HTTRACK_DIGEST = re.compile(r"[0-9a-f]{4}$")  # of the query
_WGET_NAME = re.compile(r"(.*?)(?:index\.html)?(?:%3F|@)(\w{1,50}=[^/]{0,250})\.html")


def as_on_the_site(href: str, link: str, page_url: str, body: bytes) -> str:
    """Give the URL that an imported page's canonical link stood for. `link` is where its `href` leads now."""
    if href.lstrip().startswith("/"):  # a mirror's links are relative
        return link
    own_name = page_url.partition("?")[0].rpartition("/")[2]
    if link == folder_of(page_url) and own_name.endswith(".html") and own_name != "index.html":
        return page_url  # an exporter wrote "./" on every page
    if _HTTRACK_STAMP in body and not own_name.endswith(".html"):
        return _before_httrack(link, own_name)
    if saved := _WGET_NAME.fullmatch(link):
        return f"{saved[1]}?{saved[2]}"
    # WordPress redirects a post's trackback address to the post, and wget then takes the two for one.
    return folder_of(link.replace("/trackback/index.html", "/")) if link.endswith("/index.html") else link


def _before_httrack(link: str, own_name: str) -> str:
    """The page's own name shows how the site ends its names."""
    path, question, query = link.partition("?")
    folder, _, name = path.removesuffix(".html").rpartition("/")
    if query and path.endswith(".html"):
        name = _HTTRACK_DIGEST.sub("", name)
    name = own_name if name == own_name.rpartition(".")[0] else "" if name == "index" else name
    return f"{folder}/{name}{question}{query}"
