"""Recognises the pages with which a site asks a visitor to prove that it is a browser. We never try to pass one."""

import re
from itertools import islice

from crawl_and_count import Page

from .exchange import Reply

_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_TITLE = re.compile(
    r"(?i)\W*(?:just a moment|one moment,? please|please wait|attention required|checking your browser|ddos-guard"
    r"|(?:security|browser|bot|human) (?:check(?:point)?|verification|challenge)|challenge|captcha"
    r"|are you a (?:human|robot)|making sure you.re not a bot|pardon our interruption|access denied|verifying\b.*"
    r"|einen moment|un instant|un momento)\W*(?:[|-] .*)?"
)
_WORDING = re.compile(
    r"(?i)checking (?:your browser|if the site connection is secure)|(?:verify|verifying|confirm|prove) (?:that )?you"
    r"(?: are|.re) (?:a )?(?:human|not a (?:ro)?bot)|enable javascript and cookies to continue"
    r"|making sure you.re not a bot|complete the (?:security check|captcha)|unusual traffic from your"
)
_SOURCE = re.compile(
    rb"_cf_chl_opt|cf-browser-verification|id=.challenge-(?:form|running)|captcha-delivery\.com|px-captcha"
    rb"|sucuri_cloudproxy_js|Incapsula incident|anubis_challenge|/\.well-known/(?:sgcaptcha|ddos-guard)"
)
_WIDGETS = "[data-sitekey], [class*=captcha], [id*=captcha], .cf-turnstile"
_MOST_LINKS = 8
_LONGEST_TEXT = 1500
_LONGEST_TEXT_BY_TITLE = 300


def is_challenge(reply: Reply, page: Page) -> bool:
    """An article about challenges has menus, more text or comments, and is none."""
    if any(reply.header(name) in ("challenge", "captcha") for name in _HEADERS):
        return True
    if not page.body:
        return False
    if len(list(islice(page.dom.iter_elements("a"), _MOST_LINKS + 1))) > _MOST_LINKS:
        return _is_challenge_in_theme(page)
    title, body = page.dom.select_one("title"), page.dom.find("body")
    text = " ".join(body.to_text().split()) if body else ""
    named = title and _TITLE.fullmatch(title.text.strip())
    # A plain refusal says "Access denied" too.
    has_title = named and len(text) < _LONGEST_TEXT_BY_TITLE and "denied" not in named[0].lower()
    sets_cookie = len(text) < _LONGEST_TEXT_BY_TITLE and b"document.cookie" in page.body and b"location" in page.body
    return len(text) < _LONGEST_TEXT and bool(
        has_title or (sets_cookie and not page.dom.find("h1")) or _WORDING.search(text) or _SOURCE.search(page.body)
    )


def _is_challenge_in_theme(page: Page) -> bool:
    """A comment form has the same widgets, but also a place to write."""
    headings = " ".join([heading.text for heading in page.dom.iter_elements(("title", "h1", "h2"))])
    if not _WORDING.search(headings) or page.dom.find("textarea"):
        return False
    return any(mark in page.body for mark in (b"captcha", b"turnstile")) and page.dom.select_one(_WIDGETS) is not None
