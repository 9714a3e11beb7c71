"""Keeps passwords and tokens out of everything but the requests that need them.

A secret is swapped for a stand-in as soon as it is seen, in a seed, a URL or a page, and back as a request is sent.
"""

import os
import re
from base64 import b64encode
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..messages.errors import SettingError

STAND_IN = "hidden-"
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&]([\w.-]*(?:token|secret|password)|(?:[\w.-]*[_.-])?(?:(?:access|auth|api|id|session|private|secret"
    r"|license)?key|pass(?:wd|code)?|pwd|auth|authorization|jwt|sig|signature|credential))=)([^&#]+)"
)
_AMBIGUOUS_NAME = re.compile(r"(?i)(?:(?!api|access|auth|secret|private)\w+[_.-])?(?:key|pass|sig)|auth")
_PUBLIC_HEADER = re.compile(
    r"(?i)accept.*|user-agent|referer|origin|host|from|dnt|cache-control|pragma|connection|content-type|sec-.*"
    r"|x-requested-with|x-forwarded-.*|upgrade-insecure-requests"
)
_SECRET_HEADER = re.compile(r"(?i)auth|token|key|secret|session|pass|sig|credential|access")
_HEADER_PART = re.compile(r"""=\s*["']?([^\s"',;=][^\s"',;]*)""")
_SESSION_COOKIE = re.compile(r"(?i)sess|(?<![a-z])sid|auth(?!or)|logged")  # no token: a form sends that back
_RANDOM = re.compile(r"(?<![^\W_])(?=[A-Za-z]*\d)[A-Za-z\d]{16}")
_SHORTEST = 4
_MOST_RENEWALS = 32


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


def _any_spelling(value: str) -> bytes:
    """A pattern for the value with any of its signs escaped, once or several times over."""
    signs = {ord(" "): rb"|\+", ord("&"): b"|&amp;", ord("/"): rb"|\\/"}
    return b"".join(
        char
        if (char := bytes([byte])).isalnum()
        else b"(?:(?i:%%(?:25)*%02x)%b|%b)" % (byte, signs.get(byte, b""), re.escape(char))
        for byte in value.encode()
    )


class _Spelling(NamedTuple):
    stand_in: bytes
    plain_part: bytes  # which every spelling has
    pattern: re.Pattern[bytes]


class _Session(NamedTuple):
    stand_in: str
    values: list[str]  # that the site has given it, the latest last


class Secrets:
    """These are a site's secret values, each with its stand-in."""

    def __init__(self, secrets: Mapping[str, str], headers: Mapping[str, str], auth: str | None) -> None:
        self._values: dict[str, str] = {}  # by stand-in
        self._spellings: dict[str, _Spelling] = {}  # by value, the longest first
        self._sessions: dict[str, _Session] = {}  # by cookie
        for name, value in secrets.items():
            self.add(name, value)
        for name, value in ((name.strip(), value.strip()) for name, value in headers.items()):
            if name.lower() == "cookie":
                self.add_cookies(dict(re.findall(r"([^;=\s]+)=([^;]+)", _set_variables(value))))
            elif not _PUBLIC_HEADER.fullmatch(name):
                self._add_header(name, _set_variables(value))
        if ":" in (login := _set_variables(auth or "")):
            self.add("password", login.partition(":")[2])
            self.add("login", b64encode(login.encode(errors="replace")).decode())  # as it is sent

    def __bool__(self) -> bool:
        return bool(self._values)

    @property
    def stand_ins(self) -> list[str]:
        return sorted(self._values)

    def _add_header(self, name: str, value: str) -> None:
        """One whose name does not speak of secrets may be a mere label, such as a version."""
        is_named_secret = bool(_SECRET_HEADER.search(name))
        for part in (value.rpartition(" ")[2], *_HEADER_PART.findall(value)):
            self.add(name, part, anywhere=is_named_secret or len(part) >= 10)

    def add(self, name: str, value: str, anywhere: bool = True) -> None:
        value = _set_variables(value)
        if len(value) >= _SHORTEST and value not in self._spellings:
            self._spell(value, self._new_stand_in(name), anywhere)

    def _new_stand_in(self, name: str) -> str:
        stand_in = STAND_IN + _label(name)
        while stand_in in self._values:
            stand_in += "2"
        return stand_in

    def _spell(self, value: str, stand_in: str, anywhere: bool = True) -> None:
        self._values[stand_in] = value
        pattern = _any_spelling(value)
        if not (anywhere and _is_token(value)):  # it may be someone's name too
            pattern = rb"(?:(?<==)|(?<=%%3[Dd]))%b(?![\w.-]|%%(?!26))" % pattern
        plain_part = max(re.split(rb"[^A-Za-z0-9]", value.encode()), key=len)
        spellings = self._spellings | {value: _Spelling(stand_in.encode(), plain_part, re.compile(pattern))}
        self._spellings = dict(sorted(spellings.items(), key=lambda pair: -len(pair[0])))

    def add_cookies(self, cookies: Mapping[str, str]) -> None:
        """Most cookies hold settings, so only those that look like tokens are taken."""
        for name, value in cookies.items():
            if len(value) >= 16 and re.search(r"\d", value) and "://" not in unquote(value):
                self.add(name, value)
                if _RANDOM.search(value) and (spelling := self._spellings.get(value)):
                    self._sessions[name] = _Session(spelling.stand_in.decode(), [])

    def renew_cookie(self, name: str, value: str) -> None:
        """Take one that the site has set. A session keeps its stand-in, so that a link with it stays one link."""
        if value in self._spellings or not _RANDOM.search(value):
            return
        if name not in self._sessions and _SESSION_COOKIE.search(name):
            self._sessions[name] = _Session(self._new_stand_in("session"), [])
        if session := self._sessions.get(name):
            session.values.append(value)
            if len(session.values) > _MOST_RENEWALS:  # some sites renew it with every page
                del self._spellings[session.values.pop(0)]
            self._spell(value, session.stand_in)

    def hide(self, data: bytes) -> bytes:
        for stand_in, plain_part, pattern in self._spellings.values():
            if plain_part in data:
                data = pattern.sub(stand_in, data)
        return data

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
