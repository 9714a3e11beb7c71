"""A real web archive on loopback."""

import subprocess
from contextlib import contextmanager

from .command import free_port, is_listening, wait_until
from .needs import ROOT

PROGRAMS = ROOT / ".pywb" / "bin"


@contextmanager
def replaying(warc):
    """Give the archive's address. It logs each request to `pywb.log`, beside the WARC."""
    folder, port = warc.parent, free_port()
    for command in (["init", "old"], ["add", "old", warc.name]):
        subprocess.run([PROGRAMS / "wb-manager", *command], cwd=folder, check=True, capture_output=True)
    command = [PROGRAMS / "wayback", "-b", "127.0.0.1", "-p", str(port)]
    with (
        (folder / "pywb.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stdout=log, stderr=log) as server,
    ):
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/old/"
        finally:
            server.kill()
