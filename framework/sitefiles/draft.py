"""Writes the site file that `new` starts a user with."""

import json
import textwrap
from collections import Counter
from contextlib import suppress

from ..catalog import Catalog
from ..counting.guard import Guard, PageFailure
from ..extraction import Hit, clean_text
from ..page import Page
from ..site import Site
from ..wording import counted
from .choice import DEFAULT_EXTRACTOR

SAMPLED_PAGES = 20

_TEMPLATE = """\
{findings}
#
#   crawl-and-count try {name}    shows what the extractors find
#   crawl-and-count {name}        crawls, counts and reports

title = {title}
seeds = {seeds}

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
aliases = {{}}  # such as {{ "Ann Lee" = ["ann", "A. Lee"] }}

# An extractor of your own, by CSS or XPath. Add its name to `extract`.
# [extractors.commenters]
# item = "li.comment"
# key = ".author"
# id = "@id"  # so that each counts once, however many pages show it
# date = "time@datetime"
"""


def draft_site_file(site: Site, pages: list[Page], catalog: Catalog) -> tuple[str, list[str]]:
    """The file's text, and sentences on what the pages hold."""
    findings = _findings(pages, catalog)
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
        extractor=DEFAULT_EXTRACTOR,
        findings="\n".join(f"# {line}" for line in textwrap.wrap(clean_text(" ".join(findings)), 100)),
        **{key: json.dumps(value, ensure_ascii=False) for key, value in values.items()},
    )
    return text, findings


def _findings(pages: list[Page], catalog: Catalog) -> list[str]:
    comments: dict[object, Hit] = {}
    notes: set[str] = set()
    for page in pages:
        with suppress(PageFailure):  # the real count will report it
            hits, page_notes = Guard().run(catalog.extractors[DEFAULT_EXTRACTOR], page)
            comments |= {hit.identity: hit for hit in hits}
            notes.update(page_notes)
    if not comments:
        advice = "If deeper pages have some, `try` one of them. If that finds none, write your own extractor."
        return [f"No comments were found on a sample of {counted(len(pages), 'pages')}.", *(sorted(notes) or [advice])]
    rules = ", ".join(sorted({hit.rule for hit in comments.values()}))
    leaders = ", ".join(name for name, _ in Counter(hit.key for hit in comments.values()).most_common(3))
    found = f"{counted(len(comments), 'comments')} on {counted(len(pages), 'pages')}"
    return [
        f"The rule {rules} found {found}, most by {leaders}.",
        *sorted(notes),
    ]
