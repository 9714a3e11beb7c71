"""Stores what a site's own spider fetches, and keeps the account of what it could not."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from scrapy import Request
from scrapy.http import Response

from crawl_and_count import Entry, Failure, Page, Workspace
from crawl_and_count.storage import Coverage, Outcome
from crawl_and_count.web import digest, looks_like_html, read_content_type

from .http.challenges import is_challenge
from .http.engine import failed
from .http.exchange import Reply
from .platforms import PlatformSpotter
from .session import Session
from .state.statuses import CHALLENGED, KINDS, REFUSALS, SUCCESSES, State, problem_of_status

_PASSWORD = re.compile(r"(?i)passw|pwd|^pass$|secret")
_CHANGES_EACH_TIME = re.compile(r"(?i)token|csrf|nonce|viewstate|eventvalidation|sess|^sid$|^_$|signature")


class Recorder:
    def __init__(self, workspace: Workspace, session: Session) -> None:
        self._site, self._archive, self._console = workspace.site, workspace.archive, workspace.console
        self._scope, self._spotter = session.scope, PlatformSpotter(workspace, session.gate)
        self._coverage = Coverage(started=Coverage.now())
        self._bodies = defaultdict[tuple[str, str], list[str]](list)  # the digests of what each request has given
        self._pages = self._bytes = 0

    def note_passwords(self, request: Request) -> None:
        for name, value in (*_form_of(request), *_json_fields_of(request), *parse_qsl(request.url.partition("?")[2])):
            if _PASSWORD.search(name):
                self._archive.secrets.add(name, value)

    def take(self, request: Request, response: Response) -> str | None:
        """Give the limit that has been reached, if one has."""
        reply, url = Reply(response.status, response.headers, response.body), self._scope.normalise(response.url)
        is_html, charset = read_content_type(reply.header("Content-Type"))
        page = self._archive.page(request.meta.get("store_as") or url, reply.body, charset)
        if reply.status < 400 and not (reply.status in SUCCESSES and request.meta.get("store_as", True)):
            return None
        if is_html is not False and is_challenge(reply, page) and not self._archive.has_comments(page):
            self._coverage.add(Outcome.FAILED, CHALLENGED, url, KINDS[CHALLENGED])
        elif reply.status >= 400:
            self._coverage.add(Outcome(REFUSALS.get(reply.status, State.FAILED)), problem_of_status(reply.status), url)
        elif not (reply.body and (is_html or (is_html is None and looks_like_html(reply.body)))):
            self._coverage.add(Outcome.SKIPPED, "not HTML", url)
        else:
            self._spotter.look_at(url, reply)
            return self._store(page, _variant_of(request, url, page.url))
        return None

    def take_page(self, page: Page, response: Response | None) -> str | None:
        """For one that the spider has made itself, as from JSON."""
        request = response.request if response else None
        return self._store(page, _variant_of(request, self._scope.normalise(request.url), "") if request else "")

    def _store(self, page: Page, variant: str) -> str | None:
        """One request can give several pages in a run, as "next" does where the server keeps the place."""
        url, body = self._scope.normalise(page.url), page.body.encode() if isinstance(page.body, str) else page.body
        seen = self._bodies[url, variant]
        if (mark := Entry.digest_of(body)) in seen:
            return None
        seen.append(mark)
        self._archive.add(url, body, charset=page.charset, variant=f"{variant}-{len(seen)}" if seen[1:] else variant)
        self._pages, self._bytes = self._pages + 1, self._bytes + len(body)
        self._console.progress(f"The spider has given {self._pages:,} pages, {self._bytes / 1e6:,.1f} MB")
        if self._archive.is_checkpoint_due:
            self._save("the spider was stopped before its end", is_cut_short=True)
        return self._site.limit_reached(self._pages, self._bytes)

    def note_failure(self, url: str, error: Exception) -> None:
        reply, hide = failed(error), self._archive.secrets.hide_text
        self._coverage.add(Outcome(reply.state), hide(reply.error), hide(url))

    def fail(self, reason: str, url: str) -> None:
        hide = self._archive.secrets.hide_text
        self._coverage.add(Outcome.FAILED, hide(reason)[:500], hide(url))

    def finish(self, why: str, is_cut_short: bool, error: BaseException | None) -> None:
        """`why` is empty if the spider came to its end."""
        if self._pages and not isinstance(error, Failure):
            self._save(why, is_cut_short)
        if error:
            raise error
        if not self._pages:
            causes = [why, *(f"{reason.examples[0]}: {reason.reason}" for reason in self._coverage.reasons[:3])]
            cause = "; ".join(filter(None, causes)) or "it made no request that gave HTML"
            raise Failure(f"The spider gave no page: {cause}. The store is unchanged.")

    def _save(self, why: str, is_cut_short: bool) -> None:
        coverage = self._archive.coverage = self._coverage
        coverage.finished, coverage.ended = Coverage.now(), why or "the spider came to its end"
        coverage.complete, coverage.cut_short = not why, is_cut_short
        self._archive.save()


def _form_of(request: Request) -> list[tuple[str, str]]:
    is_form = b"urlencoded" in (request.headers.get("Content-Type") or b"")
    return parse_qsl(request.body.decode(errors="replace"), keep_blank_values=True) if is_form else []


def _json_fields_of(request: Request) -> list[tuple[str, str]]:
    """Give its texts by their names, at any depth."""
    fields: list[tuple[str, Any]] = []
    if b"json" in (request.headers.get("Content-Type") or b""):
        with suppress(ValueError):
            json.loads(request.body, object_pairs_hook=fields.extend)
    return [(name, value) for name, value in fields if isinstance(value, str)]


def _variant_of(request: Request, url: str, stored_as: str) -> str:
    """Tell apart the answers that share a URL, by what stays the same from run to run."""
    if request.method == "GET" and url == stored_as:
        return ""
    form = _form_of(request)
    fields = [field for field in form if not (_CHANGES_EACH_TIME.search(field[0]) or _PASSWORD.search(field[0]))]
    return digest(ascii((url, sorted(fields) if form else request.body)))
