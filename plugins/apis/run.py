"""One run of `--source api`: asks for one answer after another, and stores the comments of each as a batch."""

import asyncio
import os
from contextlib import suppress

import msgspec

from crawl_and_count import Answer, Failure, Platform, Portion, Posted, Refused, UsageError, Workspace, origin_of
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
_INTERRUPTED = f"the reading of the API was stopped before its end; {_RESUMES}"


def read_api(workspace: Workspace) -> None:
    workspace.archive.use_account("api")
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
            run.stop(_INTERRUPTED, cut_short=True)
        raise


class _Run:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._site, self._archive = workspace, workspace.site, workspace.archive
        self.round = Round.resumed(workspace)
        self._last_ids: list[str] = []

    @property
    def done(self) -> str:
        return counted(self.round.comments, "comments")

    async def work(self, client: Client) -> None:
        try:
            async with asyncio.timeout(self._site.max_time or None):
                await self._begin(client)
                await self._read_all(client)
        except TimeoutError:
            if not self.round.batches:
                raise Refused("it gave no comment within --max-time") from None
            self.stop(f"{self._site.out_of_time}; {_RESUMES}")

    async def _begin(self, client: Client) -> None:
        if self.round.next:
            return self._workspace.console.say(f"Resuming the reading of the API, after {self.done}.")
        apis = []
        for seed in self._site.seeds:
            platform, first = await discover(self._workspace, client, seed)
            if platform.origin and (origin := self._workspace.options.api_origin):
                first = first.replace(platform.origin, origin.rstrip("/"), 1)
            apis.append((platform.name, first))
        (self.round.platform, self.round.next), *self.round.waiting = dict.fromkeys(apis)
        return None

    @property
    def _platform(self) -> Platform:
        return next(platform for platform in self._workspace.platforms if platform.name == self.round.platform)

    async def _ask(self, client: Client, url: str) -> Answer:
        platform = self._platform
        if platform.origin:
            client.allow(url)
        client.slow_down(url, platform.gap)
        key = {platform.key_parameter: self._key_for(platform)} if platform.key_parameter else {}
        answer = await client.get(with_query(url, **key) if key else url)
        answer.url = url
        return answer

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

    async def _read_all(self, client: Client) -> None:
        site, round_ = self._site, self.round
        while url := round_.next:
            if round_.batches and (limit := site.limit_reached(round_.requests, round_.size, "answers")):
                return self.stop(limit)
            answer = await self._ask(client, url)
            portion = _read(self._platform, answer, round_)
            if portion.next == url:
                raise Refused("its answer leads to itself")
            self._keep(client, url, portion.comments)
            if portion.shortfall:
                round_.coverage.add(Outcome.FAILED, f"{portion.shortfall}; {_CRAWLER}", url)
            round_.next, round_.requests, round_.size = (
                portion.next,
                round_.requests + 1,
                round_.size + len(answer.body),
            )
            if not round_.next and round_.waiting:
                (round_.platform, round_.next), round_.memo = round_.waiting.pop(0), {}
            self._workspace.console.progress(f"Reading the API: {self.done}")
            if round_.next and self._archive.is_checkpoint_due:
                self.stop(_INTERRUPTED, cut_short=True)
        return self._finish()

    def _keep(self, client: Client, url: str, comments: list[Posted]) -> None:
        """Store those that are in scope."""
        ids = [comment.id for comment in comments]
        # Pages can overlap by a comment, but no more.
        if len(ids) > 1 and ids == self._last_ids and all(ids):
            raise Refused("it gives the same answer again, as a cache that ignores the query does")
        self._last_ids, wanted = ids, []
        for comment in comments:
            comment.thread = first_page_of(client.normalise(comment.thread)) if "://" in comment.thread else url
            if reason := comment.thread != url and client.excludes(comment.thread):
                self.round.coverage.add(Outcome.SKIPPED, f"a comment whose thread is {reason}", comment.thread)
            else:
                wanted.append(comment)
        if (
            wanted
            and (guid := self._archive.add_comments(url, self.round.platform, wanted).guid) not in self.round.batches
        ):
            self.round.batches.append(guid)
            self.round.comments += len(wanted)

    def _finish(self) -> None:
        coverage, say = self.round.coverage, self._workspace.console.say
        skipped = coverage.total(Outcome.SKIPPED)
        outside = f"{counted(skipped, 'comments')} outside the seed's folder or the filters"
        if skipped and not self.round.batches:
            raise Failure(
                f"The API gives only {outside}. For them all, give {origin_of(self._site.seeds[0])}/ as SITE."
            )
        if not self.round.batches:
            raise Refused(next((each.reason for each in coverage.failures), "it gives no public comment"))
        if skipped:
            say(f"Left out {outside}.")
        if only_exported := retire_earlier_batches(self._archive, self.round.batches):
            say(f"{counted(only_exported, 'imported comments')} that the API lacks still count, in this store.")
        name, requests = self._platform.description or self._platform.name, counted(self.round.requests, "requests")
        self.stop(f"the API of {name} was read to its end, in {requests}")

    def stop(self, why: str, cut_short: bool = False) -> None:
        """Write the manifest first, so that the round never names a batch that the store lacks."""
        if not self.round.batches:
            return
        self._archive.coverage = msgspec.structs.replace(
            self.round.coverage, finished=Coverage.now(), ended=why, complete=not self.round.next, cut_short=cut_short
        )
        # No crawl can make up for what a widget's API has not given.
        self._archive.coverage.irreplaceable = self._platform.is_widget
        self._archive.save()
        self.round.save(self._workspace.state)


def _read(platform: Platform, answer: Answer, round_: Round) -> Portion:
    try:
        portion = platform.read(answer, round_.memo)
        portion.comments = msgspec.convert(msgspec.to_builtins(portion.comments), list[Posted])
    except (LookupError, TypeError, ValueError, AttributeError, msgspec.ValidationError) as error:
        raise Refused(f"its answer is not what the reader '{platform.name}' expects ({describe(error)})") from None
    return portion
