"""A plugin package with a site, an extractor and a report."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from crawl_and_count import Extractor, Hit, Page, Report, Results, Site, hookimpl

INGREDIENT = re.compile(r"\b(flour|honey|starter|water)\b")


def ingredients(page: Page) -> Iterator[Hit]:
    for comment in page.soup.select("li.comment[id]"):
        for name in INGREDIENT.findall(comment.get_text(" ").lower()):
            # With the comment's id as its identity, a comment counts once however many pages show it.
            yield Hit(name, identity=str(comment["id"]), anchor=str(comment["id"]))


def write_top_three(results: Results, folder: Path) -> None:
    for section in results.summary.extractors:
        lines = [f"{row.key}: {row.count}\n" for row in islice(results.rows(section.name), 3)]
        (folder / f"{section.name}-top.txt").write_text("".join(lines), encoding="utf-8")


@hookimpl
def register_sites() -> list[Site]:
    return [Site(name="recipes", seeds=["http://demo.localhost/"], delay=0, extract=["ingredients"])]


@hookimpl
def register_extractors() -> list[Extractor]:
    return [Extractor("ingredients", ingredients, "Ingredients that comments name", unit="mentions")]


@hookimpl
def register_reports() -> list[Report]:
    return [Report("top-three", write_top_three, "The first three rows, as text")]
