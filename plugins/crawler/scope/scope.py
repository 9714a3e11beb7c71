"""Which URLs belong to the crawl. Every request is checked here, after a redirect too."""

import re
from urllib.parse import urlsplit

from crawl_and_count import SettingError, Site, normalise_url, origin_of, resolve_url
from crawl_and_count.settings import Secrets, without_tokens
from crawl_and_count.web import folder_of

from .filters import last_match, parse_filters
from .traps import url_trap

OTHER_HOST = "on another host (--host allows one)"
SECOND_VIEW = "a print view, search result or other copy of a thread (a + filter that names it allows it)"
OTHER_FOLDER = "outside the seed's folder (a + filter allows it)"

_COPY = re.compile(
    r"[?&](replytocom|like_comment|showComment|unapproved|moderation-hash|replyto|share(?==(?:"
    r"twitter|x|facebook|linkedin|reddit|email|pinterest|tumblr|pocket|telegram|skype|print|mastodon|threads"
    r"|bluesky|nextdoor|stumbleupon|digg|google-plus-1|(?:jetpack-)?whatsapp|press-this|custom-\d+)(?:&|$)))="
)
_SECOND_VIEW = re.compile(
    r"""(?ix) [?&;](?:view=print\w*|action=print(?:page|view)|print(?:able)?=(?:1|yes|true)|wap2|amp(?:=1)?)
              (?:[&;]|$)(?<!&amp;)
      | /(?:printthread|printview)\.php | /(?:archive|lofiversion)/index\.php[?/](?:t|thread|f|forum)-?\d
      | /search\.php\?(?:.*&)?(?:author_id|search_author|search_id|searchid|sr=posts|(?:action|do)=finduser)
      | [?;]action=profile;(?:.*;)?(?:area|sa)=showposts"""
)
# Following one of these could end the user's session or change something on the site.
_ACTION = re.compile(
    r"""(?ix) /(?:(?:log|sign)[-_]?(?:out|off)|wp-login|unsubscribe)(?:\.(?:php|aspx?|jsp|cgi|do))?/?(?:\?|$)
      | [?&;](?:action|mode|do|act|op|q|task)=(?:\w+[/.])?
        (?:log-?out|log-?off|sign-?out|delete\w*|trash|(?:un)?subscribe|markread)(?:[&;]|$)
      | [?&;](?:_wpnonce|csrfKey|add-to-cart|logout|logouthash)(?:=|$)"""
)
_LOGIN = re.compile(
    r"(?i)[/.=](?:(?:wp-)?log-?[io]n|sign[-_]?in|sso|"
    r"o?auth(?:\d|enticate|ori[sz]e)?|accounts?|consent)(?:[/.?&]|$)"
)


class Scope:
    def __init__(self, site: Site) -> None:
        self._keep, self._drop = set(site.keep_params), set(site.drop_params)
        self._filters = parse_filters(site.filters)
        self._hosts = [_host_pattern(host) for host in site.hosts]
        self._folders = list(map(_folder_of_seed, site.seeds))
        self._home = site.seeds[0] if site.seeds else ""
        self._seeds = set(site.seeds)
        self._starts = set(site.seeds)  # the seeds, and where they redirect to
        self._secrets = Secrets(site.secrets, site.headers, site.auth)
        self._origins = {origin_of(seed) for seed in site.seeds}
        # Old posts link to the http:// address of a site that has since moved.
        secure = (origin for origin in self._origins if re.fullmatch(r"https://[^:]+", origin))
        moved = {origin.replace("https", "http", 1): origin for origin in secure}
        self._moved = {old: new for old, new in moved.items() if old not in self._origins}
        # With or without www. it is one site, even where nothing redirects.
        twins = {_with_or_without_www(origin): origin for origin in self._origins}
        self._twins = {twin: origin for twin, origin in twins.items() if twin not in self._origins}

    def normalise(self, url: str) -> str:
        url = self._secrets.hide_text(normalise_url(url, self._keep, self._drop))
        if self._moved and (origin := origin_of(url)) in self._moved:
            return self._moved[origin] + url[len(origin) :]
        return url

    def follow_seed(self, seed: str, target: str) -> str | None:
        """Adjust to a seed's redirect within its own site. Gives the folder that the scope has moved to, if any."""
        if seed not in self._starts or not is_same_site(seed, target):
            return None
        if has_moved := origin_of(seed) != origin_of(target) and is_twin(seed, target):
            self._move(origin_of(seed), origin_of(target))
            seed = self.normalise(seed)
        self._starts.add(target)
        folder = _folder_of_seed(target)
        # A dead blog leads to the home page, and a members' blog to a login. Neither is where it went.
        is_wider = folder != folder_of(seed) and folder_of(seed).startswith(folder)
        if self._in_folder(target) or is_wider or _LOGIN.search(target):
            return _folder_of_seed(seed) if has_moved else None
        self._origins.add(origin_of(target))
        self._folders.append(folder)
        return folder

    def is_on_twin(self, url: str) -> bool:
        return origin_of(url) in self._twins

    def twin_of(self, url: str) -> str | None:
        origin = origin_of(url)
        twin = self._twins.get(origin) or next((twin for twin, own in self._twins.items() if own == origin), None)
        return twin and twin + url[len(origin) :]

    def _move(self, old: str, new: str) -> None:
        self._moved = {before: new if after == old else after for before, after in self._moved.items()}
        self._moved[old] = new
        self._moved.pop(new, None)
        self._origins.add(new)
        self._twins = {twin: new if own == old else own for twin, own in self._twins.items() if twin != new}
        self._folders = [self.normalise(folder) for folder in self._folders]
        self._seeds = {self.normalise(known) for known in self._seeds}
        self._starts = {self.normalise(known) for known in self._starts}

    def is_home(self, url: str) -> bool:
        """Whether the URL has the origin of the first seed."""
        return origin_of(url) == origin_of(self.normalise(self._home))

    def has_host(self, url: str) -> bool:
        origin = origin_of(url)
        return origin in self._origins or origin in self._twins or self._is_extra_host(origin)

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
        if exclusion := self.exclusion(url, any_folder):
            return exclusion
        if (view := _SECOND_VIEW.search(url)) and not self._is_asked_for(view[0], url):
            return SECOND_VIEW
        if _ACTION.search(url):
            return "a link that logs out or changes something"
        return url_trap(url)

    def exclusion(self, url: str, any_folder: bool = False) -> str | None:
        """Why the filters or the seed's folder leave out a URL of the site."""
        if rule := last_match(self._filters, url):
            return None if rule.admits else f"refused by the filter {rule.text}"
        is_inside = any_folder or url in self._seeds or self._in_folder(url) or self._is_extra_host(origin_of(url))
        return None if is_inside else OTHER_FOLDER

    def at_home(self, url: str) -> str:
        """Give a URL that an API or an archive names as it would be on the site today."""
        url = self.normalise(url)
        return url if self.has_host(url) else origin_of(self.normalise(self._home)) + url[len(origin_of(url)) :]

    def _is_asked_for(self, view: str, url: str) -> bool:
        """Whether the user's seed, filter or `keep_params` names this kind of view."""
        rule = last.text if (last := last_match(self._filters, url)) else ""
        word = re.findall(r"[a-z]+", view.lower())[0]
        is_seeded = any(_SECOND_VIEW.search(seed) or f"/{word}" in seed for seed in self._seeds)
        return is_seeded or word in self._keep or any(each in rule.lower() for each in (word, "print"))

    def _in_folder(self, url: str) -> bool:
        url = (self.is_on_twin(url) and self.twin_of(url)) or url
        return url.startswith(tuple(self._folders)) or url.partition("?")[0] + "/" in self._folders


def _folder_of_seed(seed: str) -> str:
    """`/blog` is a folder, and `/blog/2020.html` and `/blog/view?id=2` are pages in one."""
    path, _, query = without_tokens(seed).partition("?")
    name = path.rpartition("/")[2]
    return f"{path}/" if name and "." not in name and not query else folder_of(seed)


def _with_or_without_www(origin: str) -> str:
    return origin.replace("://www.", "://", 1) if "://www." in origin else origin.replace("://", "://www.", 1)


def is_same_site(url: str, target: str) -> bool:
    """Whether `target` is on the same host or one of its subdomains, and on the same port or over https."""
    old, new = urlsplit(url), urlsplit(target)
    if not f".{new.hostname}".endswith(f".{(old.hostname or '').removeprefix('www.')}"):
        return False
    return (old.scheme, new.scheme) == ("http", "https") or (old.scheme, old.port) == (new.scheme, new.port)


def is_twin(url: str, target: str) -> bool:
    """Whether `target` is the same host over https, or with or without www."""
    hosts = {(urlsplit(each).hostname or "").removeprefix("www.") for each in (url, target)}
    return len(hosts) == 1 and is_same_site(url, target)


def _host_pattern(typed: str) -> re.Pattern[str]:
    host = re.sub(r"(?i)^https?://", "", typed.strip()).rstrip("/")
    url = resolve_url("http://invalid/", f"http://{host.removeprefix('*.')}")
    if not url or re.search(r"[/*?#@]", host.removeprefix("*.")):
        raise SettingError("hosts", f"'{typed}' is not a host, such as forum.example.com or *.example.com.")
    subdomains = r"(?:[^/]+\.)?" if host.startswith("*.") else ""
    return re.compile(f"https?://{subdomains}{re.escape(urlsplit(url).netloc.removesuffix(':443'))}")
