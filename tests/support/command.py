import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("crawl-and-count"))


class Command:
    """Runs the installed program in a folder of the test's own."""

    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.env = {"XDG_STATE_HOME": str(folder / "state")}

    def start(self, *arguments, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [PROGRAM, *map(str, arguments)]
        return subprocess.Popen(command, cwd=self.folder, env=os.environ | self.env, **pipes | options)

    def __call__(self, *arguments, code=0, stdin=b"", **options):
        """Standard output and then standard error, as text."""
        return self.finish(self.start(*arguments, **options), code, stdin)

    def finish(self, process, code=0, stdin=b""):
        try:
            text = b"".join(process.communicate(stdin, timeout=600)).decode(errors="surrogateescape")
        finally:
            process.kill()
        assert process.returncode == code, text
        assert "\nTraceback (most recent" not in f"\n{text}", text
        return text

    def crawl(self, url, *arguments, **options):
        """The main job, at full speed, into `out`."""
        return self(url, "--out", self.out, "--delay", "0", *arguments, **options)

    def count_files(self, site, pages, *arguments, code=0):
        """Import pages, given as HTML by file name, and count them."""
        for name, html in pages.items():
            self.write(f"saved/{name}", html)
        self("import", site, "saved", "--out", self.out)
        return self("count", site, "--out", self.out, *arguments, code=code)

    def install(self, code):
        """Make this code an installed plugin."""
        self.write("lib/extra.py", f"from crawl_and_count import *\n{code}")
        self.write("lib/extra-2.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 2.0\n")
        self.write("lib/extra-2.0.dist-info/entry_points.txt", "[crawl_and_count]\nthing = extra\n")
        self.env["PYTHONPATH"] = str(self.folder / "lib")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(errors="surrogateescape") if isinstance(content, str) else content)
        return path

    def rows(self, extractor="comment-authors"):
        return [json.loads(line) for line in (self.out / "counts" / f"{extractor}.jsonl").read_bytes().splitlines()]

    def counts(self, extractor="comment-authors"):
        return {row["key"]: row["count"] for row in self.rows(extractor)}

    def records(self):
        return [json.loads(line) for line in (self.out / "records" / "comments.jsonl").read_bytes().splitlines()]

    def total(self):
        return sum(self.counts().values())

    def history(self):
        return [path.read_text() for path in self.out.glob("history/*.html")]

    def summary(self):
        return json.loads((self.out / "counts" / "summary.json").read_bytes())

    def reasons(self, outcome):
        return {each["reason"]: each["examples"] for each in self.summary()["reasons"] if each["outcome"] == outcome}

    def manifest(self):
        return [json.loads(line) for line in (self.out / "manifest.jsonl").read_bytes().splitlines()[1:]]

    def stored_bytes(self):
        return b"".join(path.read_bytes() for path in self.out.rglob("*") if path.is_file())

    def results(self):
        return {path: path.read_bytes() for name in ("counts", "report") for path in (self.out / name).iterdir()}


def report_of(folder):
    return "".join(file.read_text() for file in (folder / "report").iterdir())


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
