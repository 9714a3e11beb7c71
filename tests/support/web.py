"""A web server on loopback that does whatever a test tells it to."""

import random
import threading
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

_WORDS = [first + second for first in ("re", "un", "pre", "de", "mis", "out", "over") for second in "abcdefghijklmnop"]


@dataclass
class Answer:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    length: int | None = None  # more than the body's cuts the reply short


@dataclass
class Visit:
    path: str
    headers: object
    time: float
    status: int = 0


def redirect(location, status=302, **headers):
    return Answer(status=status, headers={"Location": location, **headers})


def comment(name, number=None, text="Well put."):
    number = zlib.crc32(name.encode()) if number is None else number
    return f'<li class="comment" id="comment-{number}"><cite class="fn">{escape(name)}</cite><p>{text}</p></li>'


def page(*names, links=(), head="", body=""):
    """A page with one comment by each name. A name's comment has the same id on every page."""
    anchors = "".join(f'<a href="{escape(link)}">link</a>' for link in links)
    return f"<!doctype html><head>{head}</head><body>{anchors}{body}<ol>{''.join(map(comment, names))}</ol>"


def article(number, names=("Ann", "Bob", "Cy"), footer=""):
    words = random.Random(number).sample(_WORDS, 40)
    said = "".join(
        comment(name, 100 * number + zlib.crc32(name.encode()) % 100, f"{name} on {number}.") for name in names
    )
    return f"<title>Post {number}</title><p>{' '.join(words)}</p><ol>{said}</ol><div>{footer}</div>"


def in_turn(*answers):
    """Each answer once, and the last one from then on."""
    waiting = list(answers)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        visit = Visit(self.path, self.headers, time.monotonic())
        site.visits.append(visit)
        answer = site.pages.get(self.path, None if self.path.endswith("/robots.txt") else site.otherwise)
        while callable(answer):
            answer = answer(visit)
        if not isinstance(answer, Answer):
            answer = Answer("Not found", 404) if answer is None else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        headers = {"Content-Type": "text/html; charset=utf-8", "ETag": f'"{zlib.crc32(body)}"'} | answer.headers
        is_fresh = answer.status == 200 and headers["ETag"] and self.headers["If-None-Match"] == headers["ETag"]
        visit.status = 304 if is_fresh else answer.status
        self.send_response(visit.status)
        for name, value in (headers | {"Content-Length": answer.length or len(body)}).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if visit.status == 304 else body)
        self.close_connection = bool(answer.length) or site.closing.is_set()

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *_):
        pass


class WebSite(ThreadingHTTPServer):
    """`pages` maps a path to HTML, an Answer, or a function of the Visit that gives one."""

    request_queue_size = 128

    def __init__(self, handler=Handler, tls=None, host="127.0.0.1"):
        super().__init__((host, 0), handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages, self.otherwise, self.visits = {}, None, []
        self.closing = threading.Event()
        self.host = f"{host}:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}/"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [visit.path for visit in self.visits if visit.path != "/robots.txt"]

    def gaps(self):
        return [later.time - earlier.time for earlier, later in zip(self.visits, self.visits[1:], strict=False)]

    def hang(self, _):
        self.closing.wait(300)

    def blog(self, posts):
        """An index and that many posts, and the counts that they should give."""
        self.pages |= {f"/{number}": page(f"Reader {number}") for number in range(posts)}
        self.pages["/"] = page(links=[f"/{number}" for number in range(posts)])
        return {f"Reader {number}": 1 for number in range(posts)}

    def articles(self, posts):
        """An index and that many posts, each with an article and three comments. Gives the comments' number."""
        self.pages |= {f"/{number}": article(number) for number in range(posts)}
        self.pages["/"] = page(links=[f"/{number}" for number in range(posts)])
        return 3 * posts

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class FolderHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass
