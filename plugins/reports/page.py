"""Renders the HTML report."""

import base64
import hashlib
from importlib.resources import files
from pathlib import Path

import jinja2
from jinja2 import nodes

from crawl_and_count import Results, UsageError
from crawl_and_count.messages import counted, number, suggest
from crawl_and_count.results import Comparison

from .charts import Timeline
from .community import community_of
from .sections import sections_of
from .selection import link_or_nothing, shortened, size_in_page

_BYTES_FOR_DATA = 4_200_000
_BYTES_FOR_PEOPLE = 1_900_000


def render_html(results: Results, folder: Path) -> None:
    community = community_of(results)
    share = _BYTES_FOR_PEOPLE if len(results.summary.extractors) < 3 else _BYTES_FOR_PEOPLE * 3 // 4
    people = community.people.as_data(community.pairs, results.keywords, share) if community else None
    sections = sections_of(results, _BYTES_FOR_DATA - size_in_page(people))
    years = sorted({month[:4] for section in results.summary.extractors for month in section.timeline})
    environment = _environment(results.template)
    try:
        if results.template:
            template = environment.from_string(source := results.template.read_text(encoding="utf-8-sig"))
            _check_blocks(source, environment)
        else:
            template = environment.get_template("report.html")
        page = template.render(
            summary=results.summary, sections=sections, community=community, people=people, years=years
        )
    except (jinja2.TemplateError, UnicodeError) as error:
        if not results.template:
            raise
        line = f", line {error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise UsageError(f"{results.template}{line}: {type(error).__name__}: {error}") from None
    (folder / "index.html").write_text(page, encoding="utf-8", newline="\n")


def _check_blocks(source: str, environment: jinja2.Environment) -> set[str]:
    """Jinja ignores a block that the parent lacks. Give the names of all that this template and its parents have."""
    tree = environment.parse(source)
    own = {block.name for block in tree.find_all(nodes.Block)}
    parent = tree.find(nodes.Extends)
    if not (parent and isinstance(parent.template, nodes.Const) and environment.loader):
        return own
    known = _check_blocks(environment.loader.get_source(environment, parent.template.value)[0], environment)
    for block in (node for node in tree.body if isinstance(node, nodes.Block) and node.name not in known):
        raise jinja2.TemplateSyntaxError(
            f"there is no block '{block.name}'. {suggest(block.name, known)}", block.lineno
        )
    return own | known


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
