"""Keeps passwords and tokens out of everything but the requests that need them.

A secret is swapped for a stand-in as soon as it is seen, in a seed, a URL or a page, and back as a request is sent.
"""

import os
import re
from collections.abc import Mapping
from urllib.parse import quote, quote_plus, unquote

from ..messages.errors import SettingError

STAND_IN = "hidden-"
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&]((?:[\w.-]*[_.-])?(?:(?:access|auth|api|id|session|private|secret|license)?(?:token|key)|secret"
    r"|pass(?:word|wd|code)?|pwd|auth|authorization|jwt|sig|signature|credential))=)([^&#]+)"
)
_AMBIGUOUS_NAME = re.compile(r"(?i)(?:(?!api|access|auth|secret|private)\w+[_.-])?(?:key|pass|sig)|auth")
_PUBLIC_HEADER = re.compile(
    r"(?i)accept.*|user-agent|referer|origin|host|from|dnt|cache-control|pragma|connection|content-type|sec-.*"
    r"|x-requested-with|x-forwarded-.*|upgrade-insecure-requests"
)
_SHORTEST = 4


def expanded(text: str, key: str) -> str:
    """Replace each `${NAME}` with that environment variable. `key` is the setting to blame if it is not set."""
    try:
        return _VARIABLE.sub(lambda variable: os.environ[variable[1]], text)
    except KeyError as missing:
        raise SettingError(key, f"the environment variable {missing.args[0]} is not set.") from None


def take_secrets(seed: str, secrets: dict[str, str]) -> str:
    """Give the seed with a stand-in for each token in its query, and add those to `secrets`."""

    def take(parameter: re.Match[str]) -> str:
        value = unquote(parameter[3])
        if value.startswith(STAND_IN) or not _is_secret(parameter):
            return parameter[0]
        name = _label(parameter[2])
        while secrets.setdefault(name, value) != value:
            name += "2"
        return f"{parameter[1]}{STAND_IN}{name}"

    return _SECRET_PARAMETER.sub(take, seed)


def without_tokens(url: str) -> str:
    """Give a URL without the parameters that look secret."""
    path, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair and not _is_secret(_SECRET_PARAMETER.match(f"?{pair}"))]
    return f"{path}?{'&'.join(kept)}" if kept else path


def _is_secret(parameter: re.Match[str] | None) -> bool:
    """A `key` is as often the name of a page, so there the value has to look like one too."""
    if not parameter or len(value := parameter[3]) < _SHORTEST:
        return False
    return not _AMBIGUOUS_NAME.fullmatch(parameter[2]) or len(value) >= 16 or value.startswith(STAND_IN)


def _label(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def _is_token(value: str) -> bool:
    """Whether it is no word or name, so that nothing else on a page can be spelt the same."""
    is_plain = re.fullmatch(r"[^\W\d]+(?:[ .][^\W\d]+)*|[\d./: -]+", value)
    return len(value) >= (16 if is_plain else 6)


class Secrets:
    """These are a site's secret values, each with its stand-in."""

    def __init__(self, secrets: Mapping[str, str], headers: Mapping[str, str], auth: str | None) -> None:
        self._stand_ins: dict[bytes, bytes] = {}  # by each way that a secret may be spelt
        self._values: dict[str, str] = {}
        self._patterns: list[bytes] = []
        for name, value in secrets.items():
            self.add(name, value)
        for name, value in ((name.strip(), value.strip()) for name, value in headers.items()):
            if name.lower() == "cookie":
                self.add_cookies(dict(re.findall(r"([^;=\s]+)=([^;]+)", _set_variables(value))))
            elif not _PUBLIC_HEADER.fullmatch(name):
                self.add(name, _set_variables(value).rpartition(" ")[2])
        self.add("password", _set_variables(auth or "").partition(":")[2])

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, name: str, value: str) -> None:
        value = _set_variables(value)
        if len(value) < _SHORTEST or value.encode() in self._stand_ins:
            return
        stand_in = STAND_IN + _label(name)
        while self._values.setdefault(stand_in, value) != value:
            stand_in += "2"
        for spelling in {each.encode() for each in (value, quote(value, safe=""), quote_plus(value), quote(value))}:
            self._stand_ins[spelling] = stand_in.encode()
            # A plain word may be someone's name too, so it is hidden only as the value of a parameter.
            exact = re.escape(spelling)
            self._patterns.append(exact if _is_token(value) else rb"(?<==)%b(?![\w.%%-])" % exact)
        self._patterns.sort(key=len, reverse=True)
        self._pattern = re.compile(b"|".join(self._patterns))

    def add_cookies(self, cookies: Mapping[str, str]) -> None:
        """Most cookies hold settings, so only those that look like tokens are taken."""
        for name, value in cookies.items():
            if len(value) >= 16 and re.search(r"\d", value) and "://" not in unquote(value):
                self.add(name, value)

    def hide(self, data: bytes) -> bytes:
        if not any(spelling in data for spelling in self._stand_ins):
            return data
        return self._pattern.sub(lambda found: self._stand_ins[found[0]], data)

    def hide_text(self, text: str) -> str:
        return self.hide(text.encode(errors="surrogatepass")).decode(errors="surrogatepass") if self else text

    def reveal(self, url: str) -> str:
        """Give the URL to send."""
        for stand_in in sorted(self._values, key=len, reverse=True) if STAND_IN in url else ():
            url = url.replace(stand_in, quote(self._values[stand_in], safe=""))
        return url


def _set_variables(text: str) -> str:
    """Only a crawl needs the variables, and it reports one that is not set."""
    return _VARIABLE.sub(lambda variable: os.environ.get(variable[1], ""), text)
