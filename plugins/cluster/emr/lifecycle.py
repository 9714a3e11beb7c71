"""A submitted job's life: started once, watched, and then collected or cancelled."""

from __future__ import annotations

import random
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from crawl_and_count import Failure, UsageError
from crawl_and_count.messages import suggest
from crawl_and_count.registry import Context, JobStatus
from crawl_and_count.streaming import JobOutput

from .api import Aws, AwsError, calling
from .killing import ENDED, kill_on_yarn
from .logs import read_logs
from .plan import GRACE_MINUTES
from .record import JobRecord

_LAUNCH_TRIES = 4
_SECONDS_TO_APPEAR = 300  # after which a request with no reply is taken to have started nothing
_SECONDS_FOR_LOGS = 400  # EMR copies them every five minutes
_SECONDS_OUT_OF_REACH = 900
_SECONDS_TO_START = 2700
_LISTED_JOBS = 20


def _pauses() -> Iterator[float]:
    """DescribeStep's quota refills at one call in two seconds, for the whole account."""
    pause = 2.0
    while True:
        yield pause * random.uniform(1, 1.2)
        pause = min(pause * 1.4, 25)


class EmrJob:
    def __init__(self, record: JobRecord, context: Context) -> None:
        self.record = record
        self._context, self._console = context, context.console
        self._aws = Aws(record.region)

    @classmethod
    def recent(cls, context: Context) -> list[EmrJob]:
        records = [record for place, record in enumerate(JobRecord.all()) if place < _LISTED_JOBS or not record.closed]
        return [cls(record, context) for record in records]

    @classmethod
    def named(cls, job_id: str, context: Context) -> EmrJob:
        records = {record.id: record for record in JobRecord.all()}
        if job_id not in records:
            raise UsageError(f"This machine started no job '{job_id}'. {suggest(job_id, islice(records, 5))}")
        return cls(records[job_id], context)

    def start(self, request: dict[str, Any]) -> None:
        record, emr = self.record, self._aws.emr_once
        for tried in range(1, _LAUNCH_TRIES + 1):
            record.sent, record.resent = time.time(), tried > 1
            record.save()  # first, so that no crash can leave a cluster that nobody knows of
            try:
                with calling("start the job"):
                    if record.owns_cluster:
                        record.cluster_id = emr.run_job_flow(**request)["JobFlowId"]
                    else:
                        record.step_id = emr.add_job_flow_steps(**request)["StepIds"][0]
                return record.save()
            except AwsError as error:
                # Even a throttled request can have taken effect.
                if not error.is_refusal and self._appears(looks=2 if error.is_throttling else 4):
                    return None
                if error.is_refusal or (error.is_throttling and tried == _LAUNCH_TRIES):
                    self._close("REFUSED")
                    raise
                if not error.is_throttling:
                    raise Failure(f"{error}\n{self._unknown_fate()}") from None
        return None

    def _appears(self, looks: int) -> bool:
        for pause in islice(_pauses(), looks):
            time.sleep(pause)
            if self._locate():
                return True
        return False

    def _unknown_fate(self) -> str:
        return (
            f"It is not known whether {self.record.id} was started, so it is not sent again. Run the same command "
            f"in {_SECONDS_TO_APPEAR // 60} minutes: it reattaches if the job has appeared, and starts it if not."
        )

    def _locate(self) -> bool:
        """Look up by name whichever ids the record lacks. False if EMR knows no such job."""
        record = self.record
        with calling("look for the job"):
            record.cluster_id = record.cluster_id or next(self._clusters_of_its_name(), "")
            if record.cluster_id and not record.step_id:
                record.step_id = self._step_ids().get(record.step_name, "")
        record.save()
        return bool(record.cluster_id if record.owns_cluster else record.step_id)

    def _step_ids(self) -> dict[str, str]:
        pages = self._aws.emr.get_paginator("list_steps").paginate(ClusterId=self.record.cluster_id)
        return {each["Name"]: each["Id"] for page in pages for each in page["Steps"]}

    def _clusters_of_its_name(self) -> Iterator[str]:
        since = datetime.fromtimestamp(self.record.sent - 86400, UTC)  # generous, since clocks differ
        pages = self._aws.emr.get_paginator("list_clusters").paginate(CreatedAfter=since)
        return (each["Id"] for page in pages for each in page["Clusters"] if each["Name"] == self.record.id)

    def _end_twins(self) -> None:
        """A throttled request may show its cluster only after it has been sent again."""
        if self.record.resent and self.record.owns_cluster:
            with calling("end a second cluster of this job"):
                if twins := set(self._clusters_of_its_name()) - {self.record.cluster_id}:
                    self._aws.emr.terminate_job_flows(JobFlowIds=sorted(twins))
                    self.record.resent = False

    def _is_between_steps(self) -> bool:
        return bool(self.record.held_back) and self.record.step_name != self.record.id

    def was_started(self) -> bool:
        """For a job that an earlier command left behind."""
        if self.record.step_id or self._is_between_steps() or self._locate():
            return True
        if time.time() - self.record.sent < _SECONDS_TO_APPEAR:
            raise Failure(self._unknown_fate())
        self._close("NOT STARTED")
        return False

    def _refresh(self) -> str:
        """Update the state, and give EMR's own account of a failure."""
        record = self.record
        if not record.step_id and not (self._locate() and record.step_id):
            return ""
        with calling("ask for the job's state"):
            status = self._aws.emr.describe_step(ClusterId=record.cluster_id, StepId=record.step_id)["Step"]["Status"]
        record.state = status["State"]
        if record.state == "COMPLETED" and len(record.steps) > 1:
            record.steps, record.step_id, record.state = record.steps[1:], "", "PENDING"
            return self._refresh()
        record.save()
        details = status.get("FailureDetails", {})
        return " ".join(filter(None, [details.get("Reason"), details.get("Message")]))

    def _cluster_state(self) -> tuple[str, str]:
        with calling("ask for the cluster's state"):
            status = self._aws.emr.describe_cluster(ClusterId=self.record.cluster_id)["Cluster"]["Status"]
        reason = status.get("StateChangeReason", {})
        return status["State"], ": ".join(filter(None, [reason.get("Code"), reason.get("Message")]))

    def status(self) -> JobStatus:
        record = self.record
        if not record.closed and record.state not in ENDED:
            try:
                self._refresh()
            except AwsError as error:
                self._console.say(f"Warning: the state of {record.id} is the last one known. {error}")
        submitted = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(record.sent))
        state = "COLLECTED" if record.closed and record.state == "COMPLETED" else record.state
        return JobStatus(record.id, f"{record.title} {record.cluster_id}", submitted, state, record.count)

    def wait(self) -> None:
        """Return once the job has succeeded, or raise its failure."""
        record = self.record
        if record.closed and record.state != "COMPLETED":
            raise Failure(f"The job {record.id} has ended as {record.state}, and has no output.")
        if not (record.cluster_id if record.owns_cluster else record.step_id) and not self.was_started():
            raise Failure(f"The job {record.id} was never started. Run its command again.")
        details = self._poll() if record.state != "COMPLETED" else ""
        self._end_cluster()
        if record.state != "COMPLETED":
            message = self._diagnosis(details)
            if record.state != "FAILED":  # someone else has cancelled the step
                self._kill_on_yarn()
            self._discard_output()
            self._close(record.state)
            raise Failure(message)

    def _poll(self) -> str:
        record, reached, shown = self.record, time.monotonic(), ""
        for pause in _pauses():
            try:
                self._end_twins()
                details = self._refresh()
                if self._is_between_steps():
                    request, record.held_back = record.held_back, None
                    self.start(request or {})
                if record.state in ENDED:
                    return details
                cluster = self._cluster_state()[0]
                if cluster.startswith("TERMINATED"):  # the step may have ended since it was asked for
                    details = self._refresh()
                    record.state = record.state if record.state in ENDED else "CANCELLED"
                    return details
                self._end_if_overdue(cluster)
                reached = time.monotonic()
                if (line := f"Cluster {record.cluster_id}: {cluster}. Step: {record.state}.") != shown:
                    self._console.say(shown := line)
            except AwsError as error:
                if error.code == "InvalidRequestException":
                    raise Failure(
                        f"{error}\nEMR does not know the job. Check AWS_PROFILE, or forget the job with "
                        f"`crawl-and-count jobs cancel {record.id}`."
                    ) from None
                if error.is_refusal or time.monotonic() - reached > _SECONDS_OUT_OF_REACH:
                    raise Failure(
                        f"{error}\nThe job goes on within its time limit. The same command reattaches."
                    ) from None
            time.sleep(pause)
        raise AssertionError

    def _end_if_overdue(self, cluster: str) -> None:
        """The other time limits run on the nodes, so they cannot end a cluster that never gets any."""
        record, now = self.record, time.time()
        grace = 60 * GRACE_MINUTES * (record.state == "RUNNING")
        has_no_nodes = record.owns_cluster and cluster == "STARTING"
        if (has_no_nodes and now > record.sent + _SECONDS_TO_START) or 0 < record.deadline < now - grace:
            self.cancel(even_if_done=False)
            if has_no_nodes:
                raise Failure("The cluster did not get its nodes in time. Try another --instance-type, or no --spot.")
            raise Failure("The job has reached its time limit. Give it a larger --max-hours, or more nodes.")

    def _diagnosis(self, details: str) -> str:
        record = self.record
        state, reason = self._cluster_state()
        lines = [f"The EMR job {record.id} ended as {record.state}. {details}".strip()]
        if state.startswith("TERMINAT") and reason:
            lines.append(f"The cluster ended with {reason}")
        if not record.log_uri:
            return "\n".join([*lines, "The cluster keeps no logs, since it has no log URI."])
        logs = self._context.catalog.open_store(f"{record.log_uri.rstrip('/')}/{record.cluster_id}")
        give_up, cause, printed = time.monotonic() + _SECONDS_FOR_LOGS, "", ""
        with suppress(Failure, KeyboardInterrupt):
            for pause in _pauses():
                cause, printed = read_logs(logs, record.step_id)
                is_final = state.startswith("TERMINATED") or (record.state != "FAILED" and "BOOTSTRAP" not in reason)
                if printed or (cause and "subprocess failed" not in cause) or is_final or time.monotonic() > give_up:
                    break
                self._console.progress("The job failed. Waiting for EMR to copy its logs; Ctrl-C skips this")
                time.sleep(pause)
                state = self._cluster_state()[0]
        lines += [f"Probable cause: {cause}"] if cause else []
        lines += [f"The script printed:{printed}"] if printed else []
        return "\n".join([*lines, f"The logs are in {logs.location}/"])

    def _end_cluster(self) -> None:
        """EMR ends it anyway. This is for the day that it does not."""
        record = self.record
        if record.owns_cluster and record.cluster_id and not record.closed:
            try:
                with calling(f"end the cluster {record.cluster_id}"):
                    if not self._cluster_state()[0].startswith("TERMINAT"):
                        self._aws.emr.terminate_job_flows(JobFlowIds=[record.cluster_id])
            except AwsError as error:
                self._console.say(f"Warning: {error}\nIt should end by itself. Check it in the EMR console.")

    def cancel(self, even_if_done: bool) -> None:
        record, say = self.record, self._console.say
        if record.closed:
            return say(f"The job {record.id} has ended already.")
        try:
            if not (record.step_id or self._is_between_steps() or self._locate() or self._appears(looks=3)):
                return say(self._unknown_fate())
            self._refresh()
        except AwsError as error:
            if error.code == "InvalidRequestException":
                self._close("UNKNOWN")
                return say(f"EMR does not know {record.id} in this account, so it is forgotten here.")
        if record.state == "COMPLETED":
            self._end_cluster()
            if even_if_done:
                self._close("DISCARDED")
                return say(f"The job was done, and will not be collected. Its output stays in {record.output}")
            return say(f"The job is done already. Next: crawl-and-count jobs collect {record.id}")
        self._stop()
        self._kill_on_yarn()
        self._discard_output()
        self._close("CANCELLED")
        fate = "is being terminated" if record.owns_cluster else "is left running"
        return say(f"Cancelled {record.id}. The cluster {record.cluster_id} {fate}.")

    def _stop(self) -> None:
        record, emr = self.record, self._aws.emr
        with calling(f"cancel {record.id} on {record.cluster_id}; try `crawl-and-count jobs cancel {record.id}`"):
            if record.owns_cluster:
                emr.terminate_job_flows(JobFlowIds=[record.cluster_id])
                self._end_twins()
            elif record.state not in ENDED and not self._is_between_steps():
                later = [known for name, known in self._step_ids().items() if name in record.steps[1:]]
                reply = emr.cancel_steps(ClusterId=record.cluster_id, StepIds=[*later, record.step_id])
                for refused in (each for each in reply.get("CancelStepsInfoList", ()) if each["Status"] == "FAILED"):
                    raise Failure(f"EMR did not cancel {record.id}: {refused.get('Reason')}. Its time limit holds.")

    def _kill_on_yarn(self) -> None:
        if not self.record.owns_cluster and self.record.step_id:
            kill_on_yarn(self._aws, self.record, self._console, _pauses())

    def _discard_output(self) -> None:
        """So that it does not block the next run. A whole output is somebody's result, and stays."""
        with suppress(Failure):
            if not (output := JobOutput(self.record.output, self._context.catalog.open_store)).has_succeeded():
                output.discard()

    def collect(self) -> Iterator[bytes]:
        record, catalog = self.record, self._context.catalog
        output = JobOutput(record.output, catalog.open_store)
        if not output.has_succeeded():
            self._close("FAILED")
            raise Failure(f"The step completed, but {record.output} has no _SUCCESS. Run the job again.")
        if record.count:
            yield from output.lines()
            yield from JobOutput(record.kept, catalog.open_store).lines()
        elif record.deliver_to:
            with JobOutput(record.deliver_to, catalog.open_store).writing() as parts:
                output.download(parts)
        self._close("COMPLETED")

    def _close(self, state: str) -> None:
        self.record.state, self.record.closed = state, True
        self.record.save()
