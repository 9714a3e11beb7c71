"""Time and memory at one and at ten times the size."""

import json
import shutil
from pathlib import Path

from features import of_results
from measure import Contender, expect, profile
from servers import nginx
from speed import FULL_SPEED

from sites import generated

_MANY = """
from crawl_and_count import Extractor, Hit, hookimpl

@hookimpl
def register_extractors():
    def names(page):
        return (f"{page.body.decode()[3:]}-{number}" for number in range(1000))
    return [Extractor("keys", lambda page: map(Hit, names(page))),
            Extractor("ids", lambda page: (Hit("Ann", name) for name in names(page)))]
"""


def pages(folder: Path) -> None:
    for size in (10_000, 100_000):
        site = generated(folder, size)
        print(f"\n{site.name}, with {site.truth.total():,} comments")
        with nginx(site.mirror) as url:
            crawling = f"crawl-and-count crawl {url} {FULL_SPEED} --store {folder}/blog-{size}-store"
            profile(Contender("crawl", crawling))
        shutil.rmtree(site.mirror)
        site.url = url
        for feature in of_results(site, folder / f"out-{size}", ("csv", "sqlite", "parquet")):
            profile(feature)


def keys(folder: Path) -> None:
    print("\nCount")
    (folder / "many.py").write_text(_MANY)
    (folder / "pages").mkdir()
    for size in (1_000_000, 10_000_000):
        for number in range(size // 1000):
            (folder / "pages" / f"{number}.html").write_text(f"<p>{number}")
        site = f"{folder}/many.py --store {folder}/store --out out"
        profile(Contender(f"(import of {size // 1000:,} pages)", f"crawl-and-count import {site} {folder}/pages"))
        for name, rows in (("keys", size), ("ids", 1)):

            def check(run: Path, expected: tuple[int, int] = (size, rows)) -> None:
                (section,) = json.loads((run / "out/counts/summary.json").read_bytes())["extractors"]
                expect((section["total"], section["rows"]) == expected, "the total or the number of rows")

            profile(Contender(f"{size:,} distinct {name}", f"crawl-and-count count {site} --extract {name}", check))


def stream(folder: Path) -> None:
    print("\nstream, with lines of 100 bytes whose keys all differ")
    for lines in (2_000_000, 20_000_000):
        with (folder / "input").open("w") as file:
            file.writelines(f"LongValueSum:{number * 7919 % lines:084}\t1\n" for number in range(lines))
        for reducer, size in (("cat", 100), ("aggregate", 87)):

            def check(run: Path, expected: int = size * lines) -> None:
                expect((run / "out" / "part-00000").stat().st_size == expected, "the output's size")

            command = f"crawl-and-count stream --input {folder}/input --output out --mapper cat --reducer {reducer}"
            profile(Contender(f"{lines / 1e7:g} GB of map output, reducer {reducer}", command, check))
