"""Servers on loopback: nginx for a site, and a slow S3."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NGINX = """daemon off; pid {folder}/nginx.pid; events {{}}
http {{
  access_log off; sendfile on; keepalive_requests 1000000;
  types {{ text/html html htm; text/plain txt; application/xml xml; }}
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  server {{ listen 127.0.0.1:{port}; root {root}; location ~ bomb {{ add_header Content-Encoding gzip; }} }}
}}"""


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _serving(command: list[str], port: int) -> Iterator[str]:
    with subprocess.Popen(command) as server:
        try:
            for _ in range(200):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def nginx(root: Path):
    port, folder = _free_port(), root.with_name(f"{root.name}-nginx")
    folder.mkdir(exist_ok=True)
    (folder / "nginx.conf").write_text(_NGINX.format(folder=folder, port=port, root=root))
    return _serving(["nginx", "-e", str(folder / "log"), "-c", str(folder / "nginx.conf")], port)


@contextmanager
def slow_s3() -> Iterator[None]:
    port = _free_port()
    with _serving([sys.executable, str(Path(__file__).with_name("slow_s3.py")), str(port)], port) as url:
        os.environ |= {"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy", "AWS_ENDPOINT_URL": url}
        os.environ |= {"AWS_EC2_METADATA_DISABLED": "true", "AWS_DEFAULT_REGION": "us-east-1"}
        yield
