"""Runs us and the peers side by side, checks our counts, and prints the figures."""

import os
import platform
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import extremes
import features
import requests_made
import scale
import speed

QUICK = {
    "help": speed.help_text,
    "count": speed.count,
    "stream": speed.stream,
    "crawl": speed.crawl,
    "s3": speed.s3,
    "corpus": speed.corpus,
    "words": speed.words,
    "extremes": extremes.pages,
}
SLOW = {"features": features.features, "library": features.library, "requests": requests_made.requests}
SCALE = {"scale-pages": scale.pages, "scale-keys": scale.keys, "scale-stream": scale.stream}
DEBIAN_PACKAGES = {"nginx": "nginx-light", "httrack": "httrack", "wget": "wget", "ruby": "ruby"}


def main() -> None:
    names = [each for name in sys.argv[1:] or QUICK for each in (SCALE if name == "scale" else [name])]
    benchmarks = {name: partial(features.features_of, Path(name).resolve()) for name in names if Path(name).is_dir()}
    benchmarks |= QUICK | SLOW | SCALE
    if unknown := set(names) - benchmarks.keys():
        choices = ", ".join([*QUICK, *SLOW, "scale", *SCALE])
        sys.exit(f"No benchmark is named {unknown.pop()}. Give a folder of saved pages, or one of: {choices}.")
    os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}:/usr/sbin"
    if missing := [package for program, package in DEBIAN_PACKAGES.items() if not shutil.which(program)]:
        sys.exit(f"Install the peers first: apt-get install {' '.join(missing)}")
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        del os.environ[name]
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names:
        with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
            Path(folder).chmod(0o755)  # for nginx's workers
            benchmarks[name](Path(folder))


if __name__ == "__main__":
    main()
