"""Us beside the scripts that we replace."""

import json
import os
import random
import subprocess
import sys
import tarfile
from collections import Counter
from itertools import accumulate
from pathlib import Path

from blog import write_blog
from measure import Contender, compare, counts_are, expect
from servers import nginx, slow_s3

PEERS = Path(__file__).resolve().parent / "peers"
CORPUS = Path(os.environ.get("CRAWL_AND_COUNT_SHARED") or PEERS.parents[2] / "shared") / "corpus" / "sites"
FULL_SPEED = "--out out --delay 0 --concurrency 8"
SITE = "http://blog.test/"
WORDPRESS_REGEX = '<cite(?: class="fn")?>(?:<a [^>]*>)?([^<]+)'


def help_text(_: Path) -> None:
    compare(
        "--help",
        Contender("crawl-and-count", ["crawl-and-count", "--help"], runs=30),
        Contender("python -c pass", [sys.executable, "-c", "pass"], runs=30),
    )


def _saved(pages: int):
    return lambda folder: expect(len(list(folder.rglob("*.html"))) >= pages, "a peer missed pages")


def crawl(folder: Path) -> None:
    truth, saved = write_blog(folder / "site", 2100), _saved(2100)
    with nginx(folder / "site") as url:
        compare(
            "Crawl, count and report 2,100 pages; the peers only save them",
            Contender("crawl-and-count", f"crawl-and-count {url} {FULL_SPEED}", counts_are(truth)),
            Contender("Scrapy CrawlSpider", f"python {PEERS}/crawl_spider.py {url}", saved, runs=1),
            Contender("Crawlee", f"python {PEERS}/crawlee_mirror.py {url}", saved, runs=1),
            Contender("HTTrack", f"httrack {url} -O . -q -c8 -%c0 -A0 -p1 --disable-security-limits", saved, runs=1),
            Contender("wget", f"wget --quiet --recursive --level inf {url}", saved, codes=(0, 8)),
        )


def s3(folder: Path) -> None:
    check = counts_are(write_blog(folder / "site", 2100))
    with nginx(folder / "site") as url, slow_s3():
        command = f"crawl-and-count {url} {FULL_SPEED}"
        compare(
            "Crawl, count and report 2,100 pages, with 30 ms added to every S3 request",
            Contender("on S3", f"{command} --store s3://bucket/run-$$", check),
            Contender("on disk", command, check),
        )


def _compare_counts(title: str, pages: Path, truth: dict[str, int], regex: str, runs: int = 5) -> None:
    store = pages.with_name(f"{pages.name}-store")
    subprocess.run(["crawl-and-count", "import", SITE, pages, "--out", store], check=True, capture_output=True)
    cat, found = f"find {store}/pages -type f -exec cat {{}} +", []
    ours = f"crawl-and-count count {SITE} --store {store} --out out"
    pipeline = f"{cat} | ruby {PEERS}/authors.rb '{regex}' | LC_ALL=C sort | uniq -c"

    def tally(folder: Path) -> None:
        found.append(sum(int(line.split()[0]) for line in (folder / "stdout").read_bytes().splitlines()))

    compare(
        title,
        Contender("crawl-and-count", ours, counts_are(truth), runs),
        Contender("cat, Ruby regex, sort, uniq -c", pipeline, tally, runs),
        Contender("parsing alone", f"python {PEERS}/parse_only.py {store}/pages", runs=runs),
        Contender("cat alone", f"{cat} > /dev/null"),
    )
    print(f"  There are {sum(truth.values()):,} comments. We count that many, and the pipeline {found[0]:,}.")


def count(folder: Path) -> None:
    truth = write_blog(folder / "site", 10_500)
    size = sum(file.stat().st_size for file in folder.rglob("*.html")) / 1e6
    _compare_counts(f"Count 10,500 pages, {size:.0f} MB", folder / "site", truth, WORDPRESS_REGEX, runs=21)


def corpus(folder: Path) -> None:
    if not CORPUS.exists():
        return print(f"\nThe real corpus is not in {CORPUS}, so it is left out.")
    regexes = {
        "legendofrandom": WORDPRESS_REGEX,
        "openenergymonitor": "Submitted by (?:<a [^>]*>)?([^<]+?)(?:</a>)? on ",
    }
    for name, regex in regexes.items():
        with tarfile.open(CORPUS / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
        truth = json.loads((CORPUS / f"{name}.truth.json").read_bytes())["authors"]
        if (openers := CORPUS / f"{name}.openers.json").exists():
            truth = Counter(truth) + Counter(json.loads(openers.read_bytes())["authors"])
        _compare_counts(f"Count {name}", folder / name, truth, regex)

    def check(run: Path) -> None:
        expect(json.loads((run / "out/counts/summary.json").read_bytes())["extractors"][0]["total"] == 880, "not 880")

    with nginx(folder / "legendofrandom") as url:
        return compare(
            "Crawl, count and report legendofrandom; the peers only save what they reach",
            Contender("crawl-and-count", f"crawl-and-count {url} {FULL_SPEED}", check),
            Contender("Scrapy CrawlSpider", f"python {PEERS}/crawl_spider.py {url}", _saved(100), runs=1),
            Contender("wget", f"wget --quiet --recursive --level inf {url}", _saved(100), codes=(0, 8)),
        )


def stream(folder: Path) -> None:
    pick, truth = random.Random(1), Counter()
    words = [f"{pick.getrandbits(24):x}" for _ in range(100_000)]
    weights = list(accumulate(1 / (rank + 1) for rank in range(len(words))))
    with (folder / "words.txt").open("w") as file:
        for _ in range(1_000_000):
            line = pick.choices(words, cum_weights=weights, k=10)
            truth.update(line)
            file.write(" ".join(line) + "\n")

    def holds(name: str):
        def check(run: Path) -> None:
            pairs = (line.removeprefix("LongValueSum:").split("\t") for line in (run / name).read_text().splitlines())
            expect({word: int(total) for word, total in pairs} == truth, "the words' counts")

        return check

    mapper, source = f"ruby {PEERS}/words.rb", folder / "words.txt"
    summing = """awk -F'\t' '$1 != k {if (NR > 1) print k "\t" n; k = $1; n = 0} {n += $2} END {print k "\t" n}'"""
    ours = f"crawl-and-count stream --input {source} --output out --mapper '{mapper}' --reducer aggregate"
    compare(
        "stream with aggregate, 10 million records",
        Contender("crawl-and-count", ours, holds("out/part-00000"), runs=3),
        Contender("mapper, sort, awk", f"{mapper} < {source} | LC_ALL=C sort | {summing}", holds("stdout"), runs=3),
    )
