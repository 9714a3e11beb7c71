"""Ends a job on a cluster that is left running.

CancelSteps signals only the step's process, which is Hadoop's client, and the job runs on in YARN. So a further step
kills it there.
"""

import time
from collections.abc import Iterator
from typing import Any

from crawl_and_count import Console, Failure

from .api import Aws, calling
from .record import JobRecord

ENDED = ("COMPLETED", "CANCELLED", "FAILED", "INTERRUPTED")
_PATIENCE = 600
_KILL = (
    'listed=$(yarn application -list -appTags "$1") || exit; '
    'for each in $(echo "$listed" | grep -o "^application_[0-9_]*"); do yarn application -kill "$each" || exit; done'
)


def kill_on_yarn(aws: Aws, record: JobRecord, console: Console, pauses: Iterator[float]) -> None:
    """Return once no task of the job can write any more."""
    give_up = time.monotonic() + _PATIENCE

    def end_of(step_id: str) -> dict[str, Any]:
        while True:
            status = aws.emr.describe_step(ClusterId=record.cluster_id, StepId=step_id)["Step"]["Status"]
            if status["State"] in ENDED:
                return dict(status)
            if time.monotonic() > give_up:
                raise _may_run_on(record, "the cluster is busy with other steps")
            console.progress("Waiting for the cluster to kill the job; Ctrl-C stops waiting")
            time.sleep(next(pauses))

    with calling(f"kill {record.id}; try `crawl-and-count jobs cancel {record.id}`"):
        # The client has to end first, or it could still submit the job.
        has_begun = "StartDateTime" in end_of(record.step_id).get("Timeline", {}) or record.state == "RUNNING"
        state = aws.emr.describe_cluster(ClusterId=record.cluster_id)["Cluster"]["Status"]["State"]
        if not has_begun or state.startswith("TERMINAT"):
            return
        if not record.kill_step_id:
            command: Any = {
                "Jar": "command-runner.jar",
                "Args": ["bash", "-c", _KILL, "kill", record.id],
            }
            step: Any = {"Name": f"kill {record.id}", "ActionOnFailure": "CONTINUE", "HadoopJarStep": command}
            record.kill_step_id = aws.emr.add_job_flow_steps(JobFlowId=record.cluster_id, Steps=[step])["StepIds"][0]
            record.save()
        if end_of(record.kill_step_id)["State"] != "COMPLETED":
            record.kill_step_id = ""
            record.save()
            raise _may_run_on(record, "the step that kills it has failed")


def _may_run_on(record: JobRecord, cause: str) -> Failure:
    return Failure(
        f"{record.id} may still be running, since {cause}. Its time limit holds, and its output is left alone. "
        f"Run `crawl-and-count jobs cancel {record.id}` again later."
    )
