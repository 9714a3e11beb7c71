"""One request over the network, with aiohttp, which Scrapy itself uses when it runs without a reactor."""

import ssl
from dataclasses import dataclass
from functools import cached_property

import aiohttp
from scrapy.http import Headers
from yarl import URL

from crawl_and_count.web import BadBody, decompress, read_content_type, too_large

from .exchange import Fault, Order

_DRAINED_BYTES = 2**16  # reading an unwanted body this small is cheaper than a new connection
_EXPLANATIONS: dict[type[Exception], str] = {
    aiohttp.ClientConnectorDNSError: "the host's name was not found",
    aiohttp.ClientConnectorError: "the connection was refused",
    aiohttp.ClientPayloadError: "the reply was cut short",
    aiohttp.ClientError: "the connection broke, or the reply was not valid HTTP",
}


@dataclass(slots=True)
class Outgoing:
    method: str
    url: str
    headers: dict[str, str]
    body: bytes
    proxy: str | None


class Wire:
    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),  # `Pace` sets the limits
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            skip_auto_headers=("Content-Type",),
            # aiohttp's own limits are 8 kB and 128 headers, which real sites pass.
            max_line_size=2**17,
            max_field_size=2**17,
            max_headers=2000,
        )

    async def send(self, request: Outgoing, order: Order) -> tuple[int, Headers, bytes]:
        """Give the status, the headers and the decompressed body, or raise a `Fault`."""
        for_proxy = request.headers.pop("Proxy-Authorization", None)
        if for_proxy and request.proxy and request.url.startswith("http:"):  # there is no CONNECT to carry it
            request.headers["Proxy-Authorization"] = for_proxy
        try:
            async with self._session.request(
                request.method,
                URL(request.url, encoded=True),
                data=request.body or None,
                headers=request.headers,
                timeout=aiohttp.ClientTimeout(total=order.timeout),
                allow_redirects=False,
                proxy=request.proxy and (request.proxy if "://" in request.proxy else f"http://{request.proxy}"),
                proxy_headers={"Proxy-Authorization": for_proxy} if for_proxy else None,
            ) as response:
                headers = Headers(list(response.raw_headers))
                body = await _body_of(response, order)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise _explained(error, order, bool(request.proxy)) from None
        headers.pop("Content-Encoding", None)
        return response.status, headers, body

    async def close(self) -> None:
        if "_session" in vars(self):
            await self._session.close()


async def _body_of(response: aiohttp.ClientResponse, order: Order) -> bytes:
    stated = response.headers.get("Content-Length", "")
    length = int(stated) if stated.isdecimal() and response.status != 304 else None
    if order.html_only and read_content_type(response.headers.get("Content-Type", ""))[0] is False:
        if length is not None and length <= _DRAINED_BYTES:
            await response.read()
        return b""
    try:
        blocks, size = [], 0
        while max(size, length or 0) <= order.limit and (block := await response.content.readany()):
            blocks.append(block)
            size += len(block)
        if max(size, length or 0) > order.limit:
            raise too_large(order.limit)
        return decompress(b"".join(blocks), response.headers.get("Content-Encoding", ""), order.limit) if size else b""
    except BadBody as error:
        if 200 <= response.status < 300:
            raise Fault(str(error)) from None
        return b""


def _explained(error: Exception, order: Order, has_proxy: bool) -> Fault:
    through = " (through the proxy)" if has_proxy else ""
    if isinstance(certificate := getattr(error, "certificate_error", None), ssl.SSLCertVerificationError):
        trust = "if you trust it, name its authority's file in SSL_CERT_FILE"
        return Fault(f"its certificate is not valid ({certificate.verify_message}); {trust}")
    if isinstance(error, ssl.SSLError):
        return Fault("the TLS handshake failed; if the site has no HTTPS, write its URL with http://")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Fault(f"the proxy refused with HTTP {error.status}")
    if isinstance(error, TimeoutError):
        return Fault(f"timed out after {order.timeout:g} s{through}", is_transient=True, timed_out=True)
    if isinstance(error, ValueError):
        return Fault(f"the request is not valid ({type(error).__name__})")
    explanation = next(text for kind, text in _EXPLANATIONS.items() if isinstance(error, kind))
    return Fault(explanation + through, is_transient=True)
