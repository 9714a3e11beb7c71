"""Each feature's time and memory, through the command and through the library."""

import sys
from collections.abc import Iterator
from pathlib import Path

from measure import Contender, counts_are, profile

from sites import URL, Sample, generated, real

_EXTRACTORS = ("threads", "replies", "mentions", "comment-words", "words", "ngrams", "char-ngrams", "link-texts")
_FORMATS = ("csv", "xlsx", "jsonl", "sqlite", "parquet", "gexf", "warc.gz")


def _python(code: str) -> list[str]:
    return [sys.executable, "-c", f"import crawl_and_count\n{code}"]


def of_results(site: Sample, out: Path, formats: tuple[str, ...] = _FORMATS) -> Iterator[Contender]:
    """Count into `out`, and then use what is there."""
    yield Contender("count", site.command("count", out=out), counts_are(site.truth, str(out)))
    yield Contender("report", site.command("report", out=out))
    for ending in formats:
        yield Contender(f"export .{ending}", site.command("export", f"comments.{ending}", out))


def _features(site: Sample, out: Path) -> Iterator[Contender]:
    yield Contender("import", f"crawl-and-count import {URL} {site.mirror} --out out")
    yield Contender("try, with the survey", site.command("try"))
    yield from of_results(site, out)
    yield Contender("compare", f"cp -al {out} twin && crawl-and-count compare {out} twin --out both")
    yield Contender("keywords", site.command("keywords", "--by year", out))
    reading = f"sum(1 for _ in crawl_and_count.open_results('{out}').comments())"
    yield Contender("open_results, every comment", _python(f"assert {reading} == {site.truth.total()}"))
    for name in (*_EXTRACTORS, "link-domains"):
        yield Contender(f"count {name}", site.command("count", f"--extract {name}"))


def features(folder: Path) -> None:
    samples = real(folder, "legendofrandom", "legendofrandom_forum", "openenergymonitor")
    for site in (*samples, generated(folder, 1050), generated(folder, 10_500)):
        print(f"\n{site.name}")
        for feature in _features(site, folder / f"{site.mirror.name}-out"):
            profile(feature)
