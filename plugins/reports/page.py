"""Renders the HTML report."""

import base64
import hashlib
import math
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from crawl_and_count import Results, Section, UsageError
from crawl_and_count.messages import counted, number
from crawl_and_count.results import Comparison

from .charts import HeatMap, Timeline
from .selection import Selection, link_or_nothing, select_rows, shortened

_BYTES_FOR_ROWS = 2_500_000


@dataclass
class SectionView:
    counts: Section
    selection: Selection
    timeline: Timeline | None
    heat_map: HeatMap | None

    @property
    def data(self) -> dict[str, Any]:
        months = {shortened(group): counts for group, counts in self.counts.group_timelines.items()}
        return self.selection.as_data() | {"total": self.counts.total, "unit": self.counts.unit, "months": months}

    def size_of(self, count: float) -> int:
        """From 0 to 20. The area of a letter follows the count."""
        return round(20 * math.sqrt(count / self.selection.words[0][1]))


def render_html(results: Results, folder: Path) -> None:
    sections = [
        SectionView(
            section,
            select_rows(section, results.rows(section.name), _BYTES_FOR_ROWS // len(results.summary.extractors)),
            Timeline.of(section.timeline),
            HeatMap.of(section.group_timelines),
        )
        for section in results.summary.extractors
    ]
    environment = _environment(results.template)
    try:
        if results.template:
            template = environment.from_string(results.template.read_text(encoding="utf-8-sig"))
        else:
            template = environment.get_template("report.html")
        page = template.render(summary=results.summary, sections=sections)
    except (jinja2.TemplateError, UnicodeError) as error:
        if not results.template:
            raise
        line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise UsageError(f"{results.template}{line}: {type(error).__name__}: {error}") from None
    (folder / "index.html").write_text(page, encoding="utf-8", newline="\n")


def compare_in_html(comparison: Comparison, folder: Path) -> None:
    timelines = [site.section.timeline for site in comparison.sites]
    every_month = {month: 0 for timeline in timelines for month in timeline}
    lines = [Timeline.of(every_month | timeline) if timeline else None for timeline in timelines]  # on one axis
    page = _environment(None).get_template("compare.html").render(comparison=comparison, timelines=lines)
    (folder / "index.html").write_text(page, encoding="utf-8", newline="\n")


def _environment(own_template: Path | None) -> jinja2.Environment:
    bundled = files("crawl_and_count.templates")
    loaders: list[jinja2.BaseLoader] = [
        jinja2.DictLoader({file.name: file.read_text(encoding="utf-8") for file in bundled.iterdir() if file.is_file()})
    ]
    if own_template:
        loaders.append(jinja2.FileSystemLoader(own_template.parent, encoding="utf-8-sig"))
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {
        "number": number,
        "share": _share,
        "counted": counted,
        "link": link_or_nothing,
        "shortened": shortened,
        "moment": lambda stamp: f"{stamp[:10]} {stamp[11:16]} UTC",
        "csp_hash": lambda text: base64.b64encode(hashlib.sha256(text.encode()).digest()).decode(),
    }
    return environment


def _share(count: float, total: float) -> str:
    if total <= 0:
        return ""
    return "<0.1%" if 0 < count / total < 0.001 else f"{count / total:.1%}"
