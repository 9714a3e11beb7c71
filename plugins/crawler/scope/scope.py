"""Which URLs belong to the crawl. Every request is checked here, after a redirect too."""

import re
from urllib.parse import urlsplit

from crawl_and_count import SettingError, Site, normalise_url, origin_of, resolve_url
from crawl_and_count.web import folder_of

from .filters import last_match, parse_filters
from .traps import url_trap

OTHER_HOST = "on another host (--host allows one)"
OTHER_FOLDER = "outside the seed's folder (a + filter allows it)"

_COPY = re.compile(
    r"[?&](replytocom|like_comment|showComment|unapproved|moderation-hash|replyto|share(?==(?:"
    r"twitter|x|facebook|linkedin|reddit|email|pinterest|tumblr|pocket|telegram|skype|print|mastodon|threads"
    r"|bluesky|nextdoor|stumbleupon|digg|google-plus-1|(?:jetpack-)?whatsapp|press-this|custom-\d+)(?:&|$)))="
)
# Following one of these could end the user's session or change something on the site.
_ACTION = re.compile(
    r"""(?ix) /(?:(?:log|sign)[-_]?(?:out|off)|wp-login|unsubscribe)(?:\.(?:php|aspx?|jsp|cgi|do))?/?(?:\?|$)
      | [?&;](?:action|mode|do|act|op|q|task)=(?:\w+[/.])?
        (?:log-?out|log-?off|sign-?out|delete\w*|trash|(?:un)?subscribe|markread)(?:[&;]|$)
      | [?&;](?:_wpnonce|csrfKey|add-to-cart|logout|logouthash)(?:=|$)"""
)


class Scope:
    def __init__(self, site: Site) -> None:
        self._keep, self._drop = set(site.keep_params), set(site.drop_params)
        self._filters = parse_filters(site.filters)
        self._hosts = [_host_pattern(host) for host in site.hosts]
        self._folders = [folder_of(seed) for seed in site.seeds]
        self._home = site.seeds[0] if site.seeds else ""
        self._seeds = set(site.seeds)
        self._origins = {origin_of(seed) for seed in site.seeds}
        # Old posts link to the http:// address of a site that has since moved.
        secure = (origin for origin in self._origins if re.fullmatch(r"https://[^:]+", origin))
        moved = {origin.replace("https", "http", 1): origin for origin in secure}
        self._moved = {old: new for old, new in moved.items() if old not in self._origins}

    def normalise(self, url: str) -> str:
        url = normalise_url(url, self._keep, self._drop)
        if self._moved and (origin := origin_of(url)) in self._moved:
            return self._moved[origin] + url[len(origin) :]
        return url

    def follow_seed(self, seed: str, target: str) -> bool:
        """Adjust to a seed's redirect to https, to or from www, or to its own folder. True if it did."""
        if seed not in self._seeds:
            return False
        if has_moved := origin_of(seed) != origin_of(target) and is_twin(seed, target):
            self._move(origin_of(seed), origin_of(target))
            seed = self.normalise(seed)
        narrow, wide = seed.partition("?")[0] + "/", folder_of(seed)
        if is_folder := target.startswith(narrow) and wide in self._folders:
            self._folders[self._folders.index(wide)] = narrow
            self._seeds.add(target)
        return has_moved or is_folder

    def _move(self, old: str, new: str) -> None:
        self._moved = {before: new if after == old else after for before, after in self._moved.items()}
        self._moved[old] = new
        self._moved.pop(new, None)
        self._origins.add(new)
        self._folders = [self.normalise(folder) for folder in self._folders]
        self._seeds = {self.normalise(known) for known in self._seeds}

    def is_home(self, url: str) -> bool:
        """Whether the URL has the origin of the first seed."""
        return origin_of(url) == origin_of(self.normalise(self._home))

    def has_host(self, url: str) -> bool:
        origin = origin_of(url)
        return origin in self._origins or self._is_extra_host(origin)

    def _is_extra_host(self, origin: str) -> bool:
        return any(host.fullmatch(origin) for host in self._hosts)

    def refusal(self, url: str, *, any_folder: bool = False) -> str | None:
        """Why a normalised URL may not be fetched, or None if it may."""
        if url in self._seeds:
            return None
        if not self.has_host(url):
            return OTHER_HOST
        if "?" in url and (copy := _COPY.search(url)) and copy[1] not in self._keep:
            return "a reply or share copy of another page"
        if rule := last_match(self._filters, url):
            if not rule.admits:
                return f"refused by the filter {rule.text}"
        elif not (any_folder or self._in_folder(url) or self._is_extra_host(origin_of(url))):
            return OTHER_FOLDER
        if _ACTION.search(url):
            return "a link that logs out or changes something"
        return url_trap(url)

    def _in_folder(self, url: str) -> bool:
        return url.startswith(tuple(self._folders)) or url.partition("?")[0] + "/" in self._folders


def is_twin(url: str, target: str) -> bool:
    """Whether `target` is the same host over https, or with or without www."""
    old, new = urlsplit(url), urlsplit(target)
    if (old.hostname or "").removeprefix("www.") != (new.hostname or "").removeprefix("www."):
        return False
    return (old.scheme, new.scheme) == ("http", "https") or (old.scheme, old.port) == (new.scheme, new.port)


def _host_pattern(typed: str) -> re.Pattern[str]:
    host = re.sub(r"(?i)^https?://", "", typed.strip()).rstrip("/")
    url = resolve_url("http://invalid/", f"http://{host.removeprefix('*.')}")
    if not url or re.search(r"[/*?#@]", host.removeprefix("*.")):
        raise SettingError("hosts", f"'{typed}' is not a host, such as forum.example.com or *.example.com.")
    subdomains = r"(?:[^/]+\.)?" if host.startswith("*.") else ""
    return re.compile(f"https?://{subdomains}{re.escape(urlsplit(url).netloc.removesuffix(':443'))}")
