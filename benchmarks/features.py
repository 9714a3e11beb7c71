"""Each feature's time and memory, through the command and through the library."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import Contender, compare, counts_are, profile
from servers import nginx
from speed import FULL_SPEED

from sites import URL, Sample, generated, real, unlabelled

_EXTRACTORS = ("threads", "replies", "mentions", "comment-words", "words", "ngrams", "char-ngrams")
_EXTRACTORS += ("link-texts", "link-domains")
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
    for name in _EXTRACTORS:
        yield Contender(f"count {name}", site.command("count", f"--extract {name}"))


def _each_feature(folder: Path, sites: Iterable[Sample]) -> None:
    for site in sites:
        print(f"\n{site.name}, with {site.truth.total():,} comments")
        for feature in _features(site, folder / f"{site.mirror.name}-out"):
            profile(feature)


def features(folder: Path) -> None:
    samples = real(folder, "legendofrandom", "legendofrandom_forum", "openenergymonitor")
    _each_feature(folder, (*samples, generated(folder, 1050), generated(folder, 10_500)))


def features_of(mirror: Path, folder: Path) -> None:
    """For any folder of saved pages."""
    _each_feature(folder, [unlabelled(folder, mirror)])


def library(folder: Path) -> None:
    """`run` always starts from the site, so the command does here too."""
    for site in (*real(folder, "legendofrandom"), generated(folder, 1050)):
        with nginx(site.mirror) as url:
            for name in ("comment-authors", *_EXTRACTORS):
                call = f"run('{url}', out='out', delay=0, concurrency=8, extract=['{name}'])"
                compare(
                    f"Crawl {site.name}, count {name} and report",
                    Contender("the library", _python(f"list(crawl_and_count.{call}.rows('{name}'))"), runs=1),
                    Contender("the command", f"crawl-and-count {url} {FULL_SPEED} --extract {name}", runs=1),
                )
