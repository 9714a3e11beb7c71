"""A web archive's index of captures and its replay, in the Wayback Machine's form and in pywb's."""

import asyncio
import re
from datetime import datetime, timedelta
from time import monotonic
from typing import NamedTuple
from urllib.parse import urlencode

import msgspec

from crawl_and_count import Answer, Refused, origin_of
from crawl_and_count.registry import Client

# The Wayback Machine allows 30 index and 600 replay requests a minute, and asks clients to keep to four fifths.
_INDEX_GAP = 2.5
_REPLAY_GAP = 0.125
_PAUSE_AFTER_429 = 60
_ROWS = 25_000
_STAMP = "%Y%m%d%H%M%S"
_FIRST = "19900101000000"
_EXCLUSIONS = (b"AdministrativeAccessControlException", b"RobotAccessControlException")


class Capture(NamedTuple):
    url: str
    timestamp: str
    kind: str  # its MIME type
    status: str
    digest: str
    length: int

    @property
    def time(self) -> str:
        return "{}{}-{}-{}T{}:{}:{}Z".format(*re.findall("..", self.timestamp.ljust(14, "0")))


class Query(msgspec.Struct, frozen=True):
    url: str
    match: str
    until: str  # 14 digits
    since: str = _FIRST
    resume_key: str = ""


class WebArchive:
    def __init__(self, address: str, client: Client, known_layout: tuple[str, str] | None) -> None:
        self._client, origin, root = client, origin_of(address), address.rstrip("/")
        pywb, wayback = (f"{root}/cdx", root), (f"{origin}/cdx/search/cdx", f"{origin}/web")
        self._layouts = [wayback, pywb] if root in (origin, f"{origin}/web") else [pywb]
        self._layouts = [known_layout] if known_layout else self._layouts
        self._asked_at = -_INDEX_GAP
        client.allow(address)
        if self._layouts[0] == wayback:
            client.slow_down(address, _REPLAY_GAP, _PAUSE_AFTER_429)

    @property
    def layout(self) -> tuple[str, str]:
        """The URLs of the index and of the replay."""
        return self._layouts[0]

    async def captures(self, query: Query) -> tuple[list[Capture], list[Query]]:
        """Give some of the captures, and the queries for the rest."""
        body = (await self._ask(query)).body.strip()
        try:
            if body.startswith(b"["):
                return _read_table(body, query)
            captures = [_from_pywb(row) for row in msgspec.json.Decoder(dict[str, object]).decode_lines(body)]
        except (msgspec.DecodeError, LookupError, ValueError):
            raise Refused(f"{self.layout[0]} does not answer as a CDX index does; check --archive") from None
        return (captures, []) if len(captures) < _ROWS else ([], _halves(query))

    async def _ask(self, query: Query) -> Answer:
        fields = {"url": query.url, "matchType": query.match, "from": query.since, "to": query.until, "limit": _ROWS}
        fields |= {"output": "json", "showResumeKey": "true"}
        # The key comes encoded already.
        resuming = f"&resumeKey={query.resume_key}" if query.resume_key else ""
        if self.layout[0].endswith("/cdx/search/cdx"):
            await asyncio.sleep(self._asked_at + _INDEX_GAP - monotonic())
        answer = await self._client.get(f"{self.layout[0]}?{urlencode(fields)}{resuming}", limit=2**26)
        self._asked_at = monotonic()
        if any(name in answer.body[:5000] for name in _EXCLUSIONS) and answer.status != 200:
            raise Refused("the archive has excluded this site, as its owner asked")
        if answer.status in (400, 404) and len(self._layouts) > 1:
            del self._layouts[0]
            return await self._ask(query)
        if answer.status != 200:
            raise Refused(f"{self.layout[0]} answers with HTTP {answer.status}")
        return answer

    async def replay(self, capture: Capture) -> Answer:
        """Give the bytes as they were captured. The archive may lead to another date."""
        return await self._client.get(f"{self.layout[1]}/{capture.timestamp}id_/{capture.url}")


def _read_table(body: bytes, query: Query) -> tuple[list[Capture], list[Query]]:
    """A row of names, the captures, and then an empty row and a key if there are more."""
    names, *rows = msgspec.json.decode(body, type=list[list[str | None]]) or [[]]
    has_more = len(rows) > 1 and not rows[-2]
    named = (dict(zip(names, row, strict=True)) for row in (rows[:-2] if has_more else rows) if row)
    captures = [
        _capture(row["original"], row["timestamp"], row["mimetype"], row["statuscode"], row["digest"], row["length"])
        for row in named
    ]
    key = str(rows[-1][0]) if has_more else ""
    return captures, [msgspec.structs.replace(query, resume_key=key)] if key not in ("", query.resume_key) else []


def _from_pywb(row: dict[str, object]) -> Capture:
    return _capture(row["url"], row["timestamp"], *map(row.get, ("mime", "status", "digest", "length")))


def _capture(*fields: object) -> Capture:
    url, timestamp, kind, status, digest, length = (str(field or "-") for field in fields)
    return Capture(url, timestamp, kind, status, digest.removeprefix("sha1:"), int(length) if length.isdecimal() else 0)


def _halves(query: Query) -> list[Query]:
    """pywb cannot resume a list, so a long one is asked for in two spans of time."""
    since, until = datetime.strptime(query.since, _STAMP), datetime.strptime(query.until, _STAMP)
    if (until - since).total_seconds() < 1:
        raise Refused(f"it has over {_ROWS:,} captures of one second")
    middle = since + timedelta(seconds=(until - since).total_seconds() // 2)
    return [
        msgspec.structs.replace(query, until=middle.strftime(_STAMP)),
        msgspec.structs.replace(query, since=(middle + timedelta(seconds=1)).strftime(_STAMP)),
    ]
