"""How many requests each way takes to the comments of a real WordPress."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sized
from pathlib import Path

from measure import Contender, run

from sites import ROOT

sys.path.append(str(ROOT / "tests"))
_ASKED = re.compile(r'"GET /(?:old/|robots)')  # and not what pywb asks of itself


def requests(folder: Path) -> None:
    from support.pywb import PROGRAMS as PYWB
    from support.pywb import replaying
    from support.wordpress import INSTALLATION, running_wordpress

    if not INSTALLATION.exists() or not shutil.which("mariadb-install-db"):
        return print("\nWordPress is left out. .ci/run names the packages that it needs.")
    with running_wordpress(posts=300) as blog:
        public, url = blog.public_ids(), blog.url
        (folder / "export.xml").write_text(blog.export(), encoding="utf-8")
        print(f"\nWordPress with 300 posts and {len(public):,} public comments")
        importing = f"crawl-and-count import {url} {folder}/export.xml --out out"
        ways = {
            "--source api": f"crawl-and-count {url} --out out --delay 0 --source api",
            "import of its export": f"{importing} && crawl-and-count count {url} --out out",
            "our crawl": f"crawl-and-count {url} --out out --delay 0",
        }
        peers = {
            "wget": f"wget --quiet --recursive --level inf {url}",
            "HTTrack": f"httrack {url} -O . -q -c4 -%c0 -A0 -p1 --disable-security-limits '-*' '+127.0.0.1*'",
        }

        def measure(name: str, command: str, requests_since: Callable[[], Sized] = blog.take_requests) -> None:
            (place := folder / name.replace(" ", "_").strip("-")).mkdir()
            blog.take_requests()
            seconds = run(Contender(name, command, codes=(0, 6, 8)), place).seconds
            print(
                f"  {name:<24} {len(requests_since()):6,} requests {seconds:7.1f} s  {_found(place, public)}",
                flush=True,
            )

        for name, command in ways.items():
            measure(name, command)
        if PYWB.exists():
            exporting = ["crawl-and-count", "export", url, "crawl.warc.gz", "--out", "our_crawl/out"]
            subprocess.run(exporting, cwd=folder, check=True, capture_output=True)
            with replaying(folder / "crawl.warc.gz") as archive:
                command = f"crawl-and-count {url} --out out --delay 0 --source wayback --archive {archive}"
                measure("--source wayback", command, lambda: _ASKED.findall((folder / "pywb.log").read_text()))
        for name, command in peers.items():
            measure(name, command)
    return None


def _found(place: Path, public: set[str]) -> str:
    from crawl_and_count import open_results

    if not (place / "out").exists():
        return ""
    ids = {comment.id for comment in open_results(place / "out").comments()}
    return f"{len(ids & public):,} of the comments, and {len(ids - public)} others"
