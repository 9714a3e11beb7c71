"""One run of `--source api`: asks for one answer after another, and stores the comments of each as a batch."""

import asyncio
import os
from contextlib import suppress
from time import monotonic

import msgspec

from crawl_and_count import Answer, Failure, Platform, Portion, Posted, Refused, UsageError, Workspace
from crawl_and_count.messages import counted, describe
from crawl_and_count.registry import Client
from crawl_and_count.settings import expanded
from crawl_and_count.storage import Coverage, Outcome
from crawl_and_count.web import first_page_of

from .discovery import discover
from .paging import with_query
from .rounds import Round, retire_earlier_batches

_CRAWLER = "--source crawler reads the pages instead"
_RESUMES = "the same command resumes it"
_MOST_REPEATS = 5


def read_api(workspace: Workspace) -> None:
    run = _Run(workspace)
    try:
        workspace.fetch(run.work)
    except Refused as refusal:
        where = f"The API at {run.round.next.partition('?')[0]}" if run.round.next else "The site's API"
        if not run.round.batches:
            raise Failure(f"{where} cannot be read: {refusal}. The store is unchanged. {_CRAWLER}.") from None
        run.stop(f"the API stopped after {run.done}, since {refusal}; {_RESUMES}, and {_CRAWLER}", cut_short=True)
    except KeyboardInterrupt:
        with suppress(Failure):
            run.stop(f"the reading of the API was stopped before its end; {_RESUMES}", cut_short=True)
        raise


class _Run:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._site, self._archive = workspace, workspace.site, workspace.archive
        self.round = Round.resumed(workspace)
        self._key = ""
        self._next_checkpoint = 0.0

    @property
    def done(self) -> str:
        return counted(self.round.comments, "comments")

    async def work(self, client: Client) -> None:
        try:
            async with asyncio.timeout(self._site.max_time or None):
                await self._read_all(client, await self._platform(client))
        except TimeoutError:
            if not self.round.batches:
                raise Refused("it gave no comment within --max-time") from None
            self.stop(f"reached the limit of {self._site.max_time:g} s (--max-time); {_RESUMES}")

    async def _platform(self, client: Client) -> Platform:
        known = {platform.name: platform for platform in self._workspace.platforms}
        if platform := known.get(self.round.platform):
            self._workspace.console.say(f"Resuming the reading of the API, after {self.done}.")
        else:
            platform, first = await discover(self._workspace, client)
            if platform.origin and (origin := self._workspace.options.api_origin):
                first = first.replace(platform.origin, origin.rstrip("/"), 1)
            self.round.platform, self.round.next = platform.name, first
        assert self.round.next
        if platform.origin:
            client.allow(self.round.next)
        client.slow_down(self.round.next, platform.gap)
        if platform.key_parameter:
            self._key = self._key_for(platform)
        return platform

    def _key_for(self, platform: Platform) -> str:
        variable = f"{platform.name.upper()}_API_KEY"
        key = expanded(self._workspace.options.api_key, "sources.api.api_key") or os.environ.get(variable, "")
        if not key.strip():
            raise UsageError(
                f"This site's comments are at {platform.description or platform.name}, whose API takes a key of your "
                f"own. Put it in {variable} or --api-key, or import an export. --platform chooses another API."
            )
        self._archive.secrets.add("api-key", key.strip())
        return key.strip()

    async def _read_all(self, client: Client, platform: Platform) -> None:
        repeats, shortfall = 0, ""
        while url := self.round.next:
            if self._site.max_pages and self.round.requests >= self._site.max_pages and self.round.batches:
                return self.stop(f"reached the limit of {self._site.max_pages:,} answers (--max-pages)")
            answer = await client.get(with_query(url, **{platform.key_parameter: self._key}) if self._key else url)
            answer.url = url
            portion = _read(platform, answer, self.round)
            is_new = self._keep(client, url, portion.comments)
            repeats = 0 if is_new or (portion.next != url and not portion.comments) else repeats + 1
            if repeats > _MOST_REPEATS:
                raise Refused("it gives the same answer again and again, as a cache that ignores the query does")
            self.round.next, shortfall = portion.next, portion.shortfall or shortfall
            self.round.requests += 1
            self._workspace.console.progress(f"Reading the API: {self.done}")
            if portion.next and self.round.batches and monotonic() > self._next_checkpoint:
                started = monotonic()
                self.stop(f"the reading of the API was stopped before its end; {_RESUMES}", cut_short=True)
                self._next_checkpoint = monotonic() + 10 * (monotonic() - started)  # a large manifest takes a while
        return self._finish(platform, shortfall)

    def _keep(self, client: Client, url: str, comments: list[Posted]) -> bool:
        """Store those that are in scope. This gives False if they have all come before."""
        wanted = []
        for comment in comments:
            comment.thread = first_page_of(client.normalise(comment.thread)) if "://" in comment.thread else url
            if reason := comment.thread != url and client.excludes(comment.thread):
                self.round.coverage.add(Outcome.SKIPPED, f"a comment whose thread is {reason}", comment.thread)
            else:
                wanted.append(comment)
        if not wanted:
            return bool(comments)
        entry = self._archive.add_comments(url, self.round.platform, wanted)
        if is_new := entry.guid not in self.round.batches:
            self.round.batches.append(entry.guid)
            self.round.comments += len(wanted)
        return is_new

    def _finish(self, platform: Platform, shortfall: str) -> None:
        coverage, skipped = self.round.coverage, self.round.coverage.total(Outcome.SKIPPED)
        outside = f"{counted(skipped, 'comments')} outside the seed's folder or the filters"
        if not self.round.batches:
            raise Refused(f"it gives only {outside}" if skipped else shortfall or "it gives no public comment")
        if skipped:
            self._workspace.console.say(f"Left out {outside}.")
        if shortfall:
            coverage.add(Outcome.FAILED, f"{shortfall}; {_CRAWLER}", self._site.seeds[0])
        retire_earlier_batches(self._archive, self.round.batches)
        requests = counted(self.round.requests, "requests")
        self.stop(f"the API of {platform.description or platform.name} was read to its end, in {requests}")

    def stop(self, why: str, cut_short: bool = False) -> None:
        """Write the manifest first, so that the round never names a batch that the store lacks."""
        if not self.round.batches:
            return
        self._archive.coverage = msgspec.structs.replace(
            self.round.coverage, finished=Coverage.now(), ended=why, complete=not self.round.next, cut_short=cut_short
        )
        self._archive.save()
        self.round.save(self._workspace.state)


def _read(platform: Platform, answer: Answer, round_: Round) -> Portion:
    try:
        portion = platform.read(answer, round_.memo)
        portion.comments = msgspec.convert(msgspec.to_builtins(portion.comments), list[Posted])
    except (LookupError, TypeError, ValueError, AttributeError, msgspec.ValidationError) as error:
        raise Refused(f"its answer is not what the reader '{platform.name}' expects ({describe(error)})") from None
    return portion
