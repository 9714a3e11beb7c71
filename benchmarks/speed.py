"""Us beside the scripts that we replace."""

import json
import random
import subprocess
import sys
from collections import Counter
from itertools import accumulate
from pathlib import Path

from blog import write_blog
from measure import Contender, compare, counts_are, expect, leader_is, profile, total_is
from servers import nginx, slow_s3

from sites import Sample, generated, real

PEERS = Path(__file__).resolve().parent / "peers"
FULL_SPEED = "--out out --delay 0 --concurrency 8"
_RUN = "import crawl_and_count, sys; crawl_and_count.run(sys.argv[1], out='out', delay=0, concurrency=8)"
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
            Contender("crawl_and_count.run", [sys.executable, "-c", _RUN, url], counts_are(truth), runs=3),
            Contender("Scrapy CrawlSpider", f"python {PEERS}/crawl_spider.py {url}", saved, runs=1),
            Contender("Crawlee", f"python {PEERS}/crawlee_mirror.py {url}", saved, runs=1),
            Contender("HTTrack", f"httrack {url} -O . -q -c8 -%c0 -A0 -p1 --disable-security-limits", saved, runs=1),
            Contender("wget", f"wget --quiet --recursive --level inf {url}", saved, codes=(0, 8)),
        )
        command = f"crawl-and-count {url} {FULL_SPEED}"
        subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
        profile(Contender("a refresh", f"cd {folder} && {command}", counts_are(truth, str(folder / "out"))))


def s3(folder: Path) -> None:
    check = counts_are(write_blog(folder / "site", 2100))
    with nginx(folder / "site") as url, slow_s3():
        command = f"crawl-and-count {url} {FULL_SPEED}"
        compare(
            "Crawl, count and report 2,100 pages, with 30 ms added to every S3 request",
            Contender("on S3", f"{command} --store s3://bucket/run-$$", check),
            Contender("on disk", command, check),
        )


def _compare_counts(site: Sample, regex: str, *others: Contender) -> None:
    cat, found = f"find {site.store}/pages -type f -exec cat {{}} +", []
    pipeline = f"{cat} | ruby {PEERS}/authors.rb '{regex}' | LC_ALL=C sort | uniq -c"
    compare(
        f"Count {site.name}",
        Contender("crawl-and-count", site.command("count"), counts_are(site.truth)),
        Contender("cat, Ruby regex, sort, uniq -c", pipeline, lambda folder: found.append(_printed_total(folder))),
        *others,
        Contender("parsing alone", f"python {PEERS}/parse_only.py {site.store}/pages"),
    )
    print(f"  There are {site.truth.total():,} comments. We count that many, and the pipeline {found[0]:,}.")


def _printed_total(folder: Path) -> int:
    return sum(int(line.split()[0]) for line in (folder / "stdout").read_bytes().splitlines())


def count(folder: Path) -> None:
    site = generated(folder, 10_500)

    def check(run: Path) -> None:
        expect(_printed_total(run) == site.truth.total(), "parsel's total")

    _compare_counts(
        site, WORDPRESS_REGEX, Contender("parsel", f"python {PEERS}/parsel_records.py {site.store}/pages", check)
    )
    _recount(site)


def _recount(site: Sample) -> None:
    earlier = site.store.with_name(f"{site.store.name}-counted")
    subprocess.run(site.command("count", out=earlier), shell=True, check=True, capture_output=True)
    records = map(json.loads, (earlier / "records/comments.jsonl").read_bytes().splitlines())
    since = counts_are(Counter(record["author"] for record in records if record["time"] >= "2014"))
    compare(
        f"Count {site.name} again with --since",
        Contender("again", f"cp -al {earlier} out && {site.command('count', '--since 2014')}", since, runs=3),
        Contender("the first count", site.command("count"), counts_are(site.truth), runs=3),
    )


def corpus(folder: Path) -> None:
    for site in real(folder, "legendofrandom"):
        _compare_counts(site, WORDPRESS_REGEX)
        with nginx(site.mirror) as url:
            compare(
                "Crawl, count and report legendofrandom; the peers only save what they reach",
                Contender("crawl-and-count", f"crawl-and-count {url} {FULL_SPEED}", total_is(880)),
                Contender("Scrapy CrawlSpider", f"python {PEERS}/crawl_spider.py {url}", _saved(100), runs=1),
                Contender("wget", f"wget --quiet --recursive --level inf {url}", _saved(100), codes=(0, 8)),
            )
    for site in real(folder, "openenergymonitor"):
        _compare_counts(site, "Submitted by (?:<a [^>]*>)?([^<]+?)(?:</a>)? on ")
        _recount(site)


def words(folder: Path) -> None:
    for site in real(folder, "openenergymonitor"):
        authors = Contender("our comment-authors", site.command("count"), counts_are(site.truth), runs=3)
        compare(
            f"Count the words of {site.name}",
            Contender("words", site.command("count", "--extract words"), leader_is("words", "emoncms"), runs=3),
            authors,
            Contender("trafilatura", f"python {PEERS}/trafilatura_words.py {site.store}/pages", runs=1),
        )
        compare(
            f"Count the n-grams of {site.name}",
            Contender("ngrams", site.command("count", "--extract ngrams"), leader_is("ngrams", "emoncms org"), runs=3),
            authors,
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
