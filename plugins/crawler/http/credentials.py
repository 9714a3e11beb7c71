"""Headers, cookies and the proxy of each request. Secrets go to the site's own origin alone."""

import base64
import re
import time
import urllib.request
from collections.abc import Mapping
from email.message import Message
from http.cookiejar import Cookie, CookieJar
from importlib.metadata import version
from itertools import filterfalse
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from crawl_and_count import SettingError, Site, origin_of
from crawl_and_count.settings import Secrets, expanded

ROBOT_NAME = "crawl-and-count"
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_COOKIE_LINE = re.compile(r"(?i)(\S+)\s+(TRUE|FALSE)\s+(\S+)\s+(TRUE|FALSE)\s+(-?\d*)\S*\s+(\S+)(?:\s+(.*))?")


class Credentials:
    def __init__(self, site: Site, secrets: Secrets, scrapy_settings: Mapping[str, Any]) -> None:
        self.common_headers = {
            "User-Agent": f"{ROBOT_NAME}/{version(ROBOT_NAME)}",
            "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
            "Accept-Encoding": "gzip",
        }
        self._private = {name.strip().title(): _header(name, value) for name, value in site.headers.items()}
        if site.auth:
            login = expanded(site.auth, "auth")
            if ":" not in login:
                raise SettingError("auth", "write it as user:password.")
            self._private["Authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
        defaults = scrapy_settings.get("DEFAULT_REQUEST_HEADERS") or {}
        self.common_headers |= {name.title(): str(value) for name, value in defaults.items()}
        if agent := self._private.pop("User-Agent", None) or scrapy_settings.get("USER_AGENT"):
            self.common_headers["User-Agent"] = agent
        self.has_secrets = bool(site.cookies or self._private.keys() - {"Accept", "Accept-Language"})
        home = origin_of(site.seeds[0])
        self._own_origins = {home, home.replace("http:", "https:", 1)}
        self._own_jar = _read_cookie_file(Path(site.cookies)) if site.cookies else CookieJar()
        # A cookie that the site sets for a member is as secret as the one that was given.
        self._other_jar = CookieJar() if self.has_secrets else self._own_jar
        for name, value in site.secrets.items():
            expanded(value, f"secrets.{name}")
        secrets.add_cookies({cookie.name: cookie.value or "" for cookie in self._own_jar})
        self.secrets = secrets
        self._seed_hosts = set(map(_bare_host, site.seeds))
        self._proxy = _checked_proxy(site.proxy) if site.proxy else None
        self._proxies: dict[str, str | None] = {}

    def is_own(self, url: str) -> bool:
        return origin_of(url) in self._own_origins

    def has_cookie_for(self, url: str) -> bool:
        """Whether any would be sent to some path of its site."""
        return any("Cookie" in self.headers_for(origin_of(url) + each.path, {}) for each in list(self._own_jar))

    def address_for(self, url: str) -> str:
        """The URL with its tokens put back, if it is on the site that they were given for."""
        return self.secrets.reveal(url) if self.secrets and _bare_host(url) in self._seed_hosts else url

    def headers_for(self, url: str, given: dict[str, str]) -> dict[str, str]:
        """`given` are the request's own, which a middleware or a spider may have set."""
        own = self.is_own(url)
        chosen = {name: value for name, value in given.items() if value != self.common_headers.get(name)}
        headers = self.common_headers | (self._private if own else {}) | chosen
        cookies = [self._private.get("Cookie") if own else None]
        if jar := self._own_jar if own else self._other_jar:
            request = urllib.request.Request(url)
            jar.add_cookie_header(request)
            cookies.append(request.get_header("Cookie"))
        if ours := "; ".join(filter(None, cookies)):
            theirs = list(filter(None, given.get("Cookie", "").split("; ")))
            names = {cookie.partition("=")[0] for cookie in theirs}
            headers["Cookie"] = "; ".join(
                [*(each for each in ours.split("; ") if each.partition("=")[0] not in names), *theirs]
            )
        return (
            headers
            if own or not self.secrets
            else {name: self.secrets.hide_text(text) for name, text in headers.items()}
        )

    def take_cookies(self, url: str, set_cookies: list[str]) -> bool:
        """Keep a response's cookies. True if one of them is new."""
        jar = self._own_jar if self.is_own(url) else self._other_jar
        known, headers = len(jar), Message()
        for value in filterfalse(_CONTROL.search, set_cookies):  # no request could carry those
            headers["Set-Cookie"] = value
        response: Any = SimpleNamespace(info=lambda: headers)
        jar.extract_cookies(response, urllib.request.Request(url))
        if self.secrets or self.has_secrets:
            for cookie in self._own_jar:
                self.secrets.renew_cookie(cookie.name, cookie.value or "")
        return len(jar) > known

    def proxy_for(self, url: str) -> str | None:
        origin = origin_of(url)
        if origin not in self._proxies:
            scheme, _, host = origin.partition("://")
            usual = None if urllib.request.proxy_bypass(host) else urllib.request.getproxies().get(scheme)
            self._proxies[origin] = self._proxy or usual
        return self._proxies[origin]


def _bare_host(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def _header(name: str, value: str) -> str:
    value = expanded(value, f"headers.{name}").strip()
    if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name.strip(), re.ASCII) or not value.isprintable():
        raise SettingError("headers", f"{name[:40]!r} must be a header's name, with a value on one line.")
    return value


def _checked_proxy(typed: str) -> str:
    proxy = expanded(typed, "proxy")
    proxy = proxy if "://" in proxy else f"http://{proxy}"
    try:
        parts = urlsplit(proxy)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return proxy
    except ValueError:
        pass
    raise SettingError("proxy", "write it as http://host:port or http://user:password@host:port.")


def _read_cookie_file(path: Path) -> CookieJar:
    """MozillaCookieJar would drop session cookies, and quote secrets in its errors."""
    if "=" in path.name and not path.exists():
        raise SettingError("cookies", "this takes a file. To send one cookie, use --header 'Cookie: name=value'.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise SettingError("cookies", f"cannot read {path}: {cause}.") from None
    jar = CookieJar()
    for number, line in enumerate(lines, 1):
        line = line.strip().removeprefix("#HttpOnly_")
        if not line or line.startswith("#"):
            continue
        if not (fields := _COOKIE_LINE.fullmatch(line)) or not line.expandtabs().isprintable():
            raise SettingError(
                "cookies",
                f"line {number} of {path} is not a cookie. Export the file in Netscape format "
                "(cookies.txt), which has seven tab-separated fields to a line.",
            )
        if not 0 < int(fields[5] or 0) < time.time():
            jar.set_cookie(_cookie(*fields.groups("")))
    if not jar:
        raise SettingError("cookies", f"{path} holds no cookie that is still valid. Log in and export it again.")
    return jar


def _cookie(domain: str, shared: str, path: str, secure: str, _: str, name: str, value: str) -> Cookie:
    domain = domain.lower() if "." in domain.lstrip(".") else f"{domain.lstrip('.')}.local"  # as CookieJar does
    return Cookie(
        version=0,
        name=name,
        value=value,
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=shared.upper() == "TRUE",
        domain_initial_dot=domain.startswith("."),
        path=path,
        path_specified=True,
        secure=secure.upper() == "TRUE",
        expires=None,
        discard=True,
        comment=None,
        comment_url=None,
        rest={},
    )
