"""Stands between the product and an S3 server, and spoils what a test tells it to."""

import http.client
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.requests.append(self)
        if (fault := self.server.fault(self)) and fault != "cut":
            status, headers, body = fault[0], [], f"<Error><Code>{fault[1]}</Code></Error>".encode()
        else:
            upstream = http.client.HTTPConnection(self.server.upstream)
            upstream.request(self.command, self.path, body, dict(self.headers))
            reply = upstream.getresponse()
            status, headers, body = reply.status, reply.getheaders(), reply.read()
        self.send_response_only(status)
        for name, value in (pair for pair in headers if pair[0].lower() not in ("content-length", "transfer-encoding")):
            self.send_header(name, value)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    do_GET = do_PUT = do_POST = do_DELETE = relay


class FaultyS3(ThreadingHTTPServer):
    """`fault` takes each request, and gives a status and a code, "cut", or None."""

    request_queue_size = 128

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), Handler)
        self.upstream, self.url = upstream.removeprefix("http://"), f"http://127.0.0.1:{self.server_port}"
        self.requests, self.fault = [], lambda request: None
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
