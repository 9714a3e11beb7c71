"""How many requests each way takes to the comments of a real WordPress."""

import shutil
import sys
from pathlib import Path

from measure import Contender, run

from sites import ROOT

sys.path.append(str(ROOT / "tests"))


def requests(folder: Path) -> None:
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
            "wget": f"wget --quiet --recursive --level inf {url}",
            "HTTrack": f"httrack {url} -O . -q -c4 -%c0 -A0 -p1 --disable-security-limits '-*' '+127.0.0.1*'",
        }
        for number, (name, command) in enumerate(ways.items()):
            (place := folder / str(number)).mkdir()
            blog.take_requests()
            seconds = run(Contender(name, command, codes=(0, 6, 8)), place).seconds
            print(f"  {name:<24} {len(blog.take_requests()):6,} requests {seconds:7.1f} s  {_found(place, public)}")
    return None


def _found(place: Path, public: set[str]) -> str:
    from crawl_and_count import open_results

    if not (place / "out").exists():
        return ""
    ids = {comment.id for comment in open_results(place / "out").comments()}
    return f"{len(ids & public):,} of the comments, and {len(ids - public)} others"
