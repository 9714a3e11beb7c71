"""Writes the site file that `new` starts a user with."""

import json
import textwrap
from typing import Any

from msgspec.structs import replace

from ..counting.in_process import count_pages
from ..extraction.extractor import COMMENT_FINDER
from ..messages.wording import counted
from ..registry.catalog import Catalog
from ..registry.choice import choose_extractors, surveyed_on
from ..settings.site import Site
from ..web.page import Page
from ..web.text import clean_text

SAMPLED_PAGES = 20

_TEMPLATE = """\
{findings}
#
#   crawl-and-count try {name}    shows what the extractors find
#   crawl-and-count {name}        crawls, counts and reports

title = {title}
seeds = {seeds}
{secrets}
# More hosts to crawl, and HTTrack's + and - rules, of which the last match wins.
hosts = {hosts}
filters = {filters}  # such as ["-*/tag/*"]

# Seconds between requests, and a limit for a first trial.
delay = {delay}
# max_pages = 200

# For a members' site. ${{NAME}} is read from the environment, which keeps secrets out of this file.
# cookies = "cookies.txt"
# auth = "me:${{BLOG_PASSWORD}}"

# What to count. `crawl-and-count list` shows the choices.
extract = ["{extractor}"]

# Names to leave out, and names that are one person.
ignore = []  # such as ["Anonymous"]
# aliases = {{ "Ann Lee" = ["ann", "A. Lee"] }}

# How comments are found, as learnt from those pages. What you write here comes before what each count learns.
{profile}
# An extractor of your own, by CSS or XPath. Add its name to `extract`.
# [extractors.commenters]
# item = "li.comment"
# key = ".author"
# id = "@id"  # so that each counts once, however many pages show it
# date = "time@datetime"
"""
_OWN_TEMPLATE = {"item": "li.comment", "author": [".author"], "date": ["time"], "text": ".comment-body"}
_LEARNT_ANEW = ("templates", "skip_second_views", "only_copies", "usual", "name_frames", "theme_lines")


def draft_site_file(site: Site, pages: list[Page], catalog: Catalog) -> tuple[str, list[str]]:
    """The file's text, and sentences on what the pages hold."""
    site = surveyed_on(replace(site, extract=[COMMENT_FINDER]), catalog, pages)
    findings = _findings(site, pages, catalog)
    title = pages[0].dom.select_one("title")
    values = {
        "title": clean_text(title.text)[:100] if title else site.name,
        "seeds": site.seeds,
        "hosts": site.hosts,
        "filters": site.filters,
        "delay": site.delay,
    }
    text = _TEMPLATE.format(
        name=site.name,
        extractor=COMMENT_FINDER,
        profile=_profile(site.options.get(COMMENT_FINDER, {})),
        secrets="".join(f'secrets.{name} = "${{{_variable(name)}}}"\n' for name in site.secrets),
        findings="\n".join(f"# {line}" for line in textwrap.wrap(clean_text(" ".join(findings)), 100)),
        **{key: json.dumps(value, ensure_ascii=False) for key, value in values.items()},
    )
    return text, [
        *findings,
        *(f"Set {_variable(name)} in the environment to the seed's {name}." for name in site.secrets),
    ]


def _profile(learnt: dict[str, Any]) -> str:
    """In dotted keys, so that no table is left open at the end of the file."""
    key = f"options.{COMMENT_FINDER}"
    lines = [f"{key}.{line}" for line in _assignments({k: v for k, v in learnt.items() if k not in _LEARNT_ANEW})]
    tables = [f"  {{ {', '.join(_assignments(each))} }}," for each in learnt.get("templates") or [_OWN_TEMPLATE]]
    lines += [f"{key}.templates = [", *tables, "]"]
    # A known platform needs none of it.
    return "".join(f"{line}\n" if "templates" in learnt else f"# {line}\n" for line in lines)


def _assignments(table: dict[str, Any]) -> list[str]:
    keys = sorted(table, key=lambda key: key != "item")
    return [f"{key} = {json.dumps(table[key], ensure_ascii=False)}" for key in keys]


def _variable(secret: str) -> str:
    return secret.upper().replace("-", "_")


def _findings(site: Site, pages: list[Page], catalog: Catalog) -> list[str]:
    extractors, finder = choose_extractors(site, catalog)
    with count_pages(site, extractors, finder, pages) as results:
        (section,) = results.summary.extractors
    notes = [note.text for note in section.notes]
    if not section.total:
        advice = "If deeper pages have some, `try` one of them. If that finds none, write your own extractor."
        return [f"No comments were found on a sample of {counted(len(pages), 'pages')}.", *(notes or [advice])]
    leaders = ", ".join(leader.key for leader in section.leaders[:3])
    found = f"{counted(section.total, 'comments')} on {counted(len(pages), 'pages')}"
    return [f"The rule {', '.join(section.rules)} found {found}, most by {leaders}.", *notes]
