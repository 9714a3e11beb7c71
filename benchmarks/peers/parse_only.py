"""The floor under `count`: parses each file of a folder on every core, and finds nothing."""

import multiprocessing
import sys
from pathlib import Path

import turbohtml


def parse(path: str) -> None:
    turbohtml.parse(Path(path).read_bytes(), positions=False)


with multiprocessing.get_context("fork").Pool() as pool:
    pool.map(parse, list(map(str, Path(sys.argv[1]).iterdir())), chunksize=64)
