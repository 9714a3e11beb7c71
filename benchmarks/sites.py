"""The sites that are measured, each with its true counts."""

import json
import os
import shutil
import subprocess
import tarfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from blog import write_blog

ROOT = Path(__file__).resolve().parents[1]
CORPUS = Path(os.environ.get("CRAWL_AND_COUNT_SHARED") or ROOT.parent / "shared") / "corpus" / "sites"
URL = "http://blog.test/"


@dataclass
class Sample:
    name: str
    mirror: Path
    truth: Counter[str]
    url: str = URL

    @property
    def store(self) -> Path:
        store = self.mirror.with_name(f"{self.mirror.name}-store")
        if not store.exists():
            command = ["crawl-and-count", "import", URL, self.mirror, "--out", store]
            subprocess.run(command, check=True, capture_output=True)
        return store

    def command(self, name: str, rest: str = "", out: Path | str = "out") -> str:
        return f"crawl-and-count {name} {self.url} --store {self.store} --out {out} {rest}"


def generated(folder: Path, pages: int) -> Sample:
    mirror = folder / f"blog-{pages}"
    return Sample(f"{pages:,} generated pages", mirror, write_blog(mirror, pages))


def unlabelled(folder: Path, mirror: Path) -> Sample:
    """Nobody knows its true counts, so the later ones are checked against the first."""
    site = Sample(mirror.name, shutil.copytree(mirror, folder / "saved"), Counter())
    subprocess.run(site.command("count", out=folder / "first"), shell=True, check=True, capture_output=True)
    rows = map(json.loads, (folder / "first/counts/comment-authors.jsonl").read_bytes().splitlines())
    site.truth.update({row["key"]: row["count"] for row in rows})
    return site


def real(folder: Path, *names: str) -> list[Sample]:
    if not CORPUS.exists():
        print(f"\nThe real corpus is not in {CORPUS}, so it is left out.")
        return []
    return [_unpacked(folder, name) for name in names]


def _unpacked(folder: Path, name: str) -> Sample:
    with tarfile.open(CORPUS / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    truth = Counter[str]()
    for file in (CORPUS / f"{name}.truth.json", CORPUS / f"{name}.openers.json"):
        truth.update(json.loads(file.read_bytes())["authors"] if file.exists() else {})
    return Sample(name, folder / name, truth)
