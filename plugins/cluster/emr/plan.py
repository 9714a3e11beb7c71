"""The cluster that the options ask for, and the request that starts the job on it."""

from __future__ import annotations

import math
import re
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

from msgspec.structs import replace

from crawl_and_count import UsageError
from crawl_and_count.registry import Context
from crawl_and_count.streaming import InputFile, StreamJob, stage_files

from ..options import EmrOptions
from ..submission import input_layout, streaming_arguments
from .network import MANAGED_TAG

_NEW_CLUSTER_ONLY = (
    *("release", "instance_type", "num_instances", "spot", "subnet"),
    *("service_role", "instance_profile", "log_uri", "bootstrap"),
)
_LONGEST_STEP = 10_240
_MOST_BOOTSTRAP_ACTIONS = 16
_IDLE_SECONDS = 900
GRACE_MINUTES = 15  # for the logs to be uploaded
_SPOT_MINUTES = 20
_TAGS = "mapreduce.job.tags"
_HERE = Path(__file__).parent


def checked_options(context: Context, staging: str | None) -> EmrOptions:
    """`staging` is the default for that option."""
    options = context.options_as(EmrOptions)
    for name in _NEW_CLUSTER_ONLY if options.cluster_id else ():
        if context.options.get(name):
            raise UsageError(
                f"--{name.replace('_', '-')} cannot change a running cluster. Leave it or --cluster-id out."
            )
    staging = (options.staging or staging or "").rstrip("/")
    for option, location in (("--staging", staging), ("--log-uri", options.log_uri or staging)):
        if not re.fullmatch(r"s3://[\w.-]+(/[\w./=@+-]*)?", location, re.ASCII):
            raise UsageError(f"EMR needs {option} s3://bucket/prefix, with no spaces or special characters.")
    if options.subnet and not re.fullmatch(r"subnet-[0-9a-f]{8}([0-9a-f]{9})?", options.subnet):
        raise UsageError(f"--subnet: '{options.subnet}' is not an id such as subnet-0123456789abcdef0.")
    if len(options.bootstrap or ()) >= _MOST_BOOTSTRAP_ACTIONS:
        raise UsageError(f"EMR has room for {_MOST_BOOTSTRAP_ACTIONS - 1} --bootstrap scripts. Join some.")
    return replace(options, staging=staging, log_uri=(options.log_uri or f"{staging}/logs").rstrip("/") + "/")


def cpu_of(instance_type: str) -> str:
    """Graviton types have a g after the generation, as in m7g and c7gn."""
    return "aarch64" if re.match(r"a1\.|[a-z]+\d+g", instance_type) else "x86_64"


@dataclass
class Plan:
    """A request, and the local files that must be on S3 before it is sent."""

    name: str
    options: EmrOptions
    scratch: Path
    uploads: dict[str, Path] = field(default_factory=dict)  # by name below `folder`

    @property
    def folder(self) -> str:
        return f"{self.options.staging}/jobs/{self.name}"

    def request(self, jobs: list[StreamJob], local_inputs: list[InputFile]) -> dict[str, Any]:
        """A step for each job, of which the first has the local inputs. The time limit runs from now.

        Made again, it differs in nothing else.
        """
        self.uploads.clear()
        shutil.rmtree(self.scratch / "staged", ignore_errors=True)
        names = [self.name, *(f"{self.name}-{number}" for number in range(2, len(jobs) + 1))]
        steps = [self._step(name, job, local_inputs * (job is jobs[0])) for name, job in zip(names, jobs, strict=True)]
        if self.options.cluster_id:
            return {
                "JobFlowId": self.options.cluster_id,
                "Steps": [step | {"ActionOnFailure": "CONTINUE"} for step in steps],
            }
        return self._cluster() | {"Steps": [step | {"ActionOnFailure": "TERMINATE_CLUSTER"} for step in steps]}

    def _upload(self, path: Path) -> str:
        fresh = f"files/{len(self.uploads)}/{re.sub(r'[^0-9A-Za-z._-]', '_', path.name)}"
        name = next((name for name, known in self.uploads.items() if known == path), fresh)
        self.uploads[name] = path
        return f"{self.folder}/{quote(name)}"

    def _step(self, step_name: str, job: StreamJob, local_inputs: list[InputFile]) -> dict[str, Any]:
        deadline = str(math.ceil(time.time() + 3600 * self.options.max_hours))

        def limited(command: list[str]) -> list[str]:
            return command and ["sh", "time-limit.sh", deadline, *command]

        files = stage_files(
            job.files | {"time-limit.sh": str(_HERE / "time-limit.sh")}, self.scratch / "staged" / step_name
        )
        staged = replace(
            job,
            inputs=[
                *([f"{self.folder}/input/*"] if local_inputs else []),
                *(path for path in job.inputs if "://" in path),
            ],
            # By this tag the job is found on YARN, if it has to be killed.
            properties=job.properties | {_TAGS: ",".join(filter(None, [self.name, job.properties.get(_TAGS)]))},
            mapper=limited(job.mapper),
            combiner=limited(job.combiner),
            reducer=limited(job.reducer),
            files={name: self._upload(path) for name, path in files.items()},
            archives={name: self._upload(Path(path)) for name, path in job.archives.items()},
        )
        self.uploads |= {f"input/{name}": Path(file.location) for name, file in input_layout(local_inputs).items()}
        jar, arguments = "command-runner.jar", ["hadoop-streaming", *streaming_arguments(staged)]
        if (length := sum(map(len, [jar, *arguments]))) > _LONGEST_STEP:
            raise UsageError(
                f"The step has {length:,} characters, and EMR takes {_LONGEST_STEP:,}. "
                "Name inputs with a glob, and move long values into a --file."
            )
        return {"Name": step_name, "HadoopJarStep": {"Jar": jar, "Args": arguments}}

    def _cluster(self) -> dict[str, Any]:
        options = self.options
        minutes = math.ceil(60 * options.max_hours) + GRACE_MINUTES
        scripts = [(str(_HERE / "power-off.sh"), [str(minutes)]), *((path, []) for path in options.bootstrap or ())]
        return {
            "Name": self.name,
            "ReleaseLabel": options.release,
            "Applications": [{"Name": "Hadoop"}],
            "LogUri": options.log_uri,
            "ServiceRole": options.service_role,
            "JobFlowRole": options.instance_profile,
            "Tags": [
                {"Key": MANAGED_TAG, "Value": "true"},
                {"Key": "crawl-and-count", "Value": self.name},
            ],
            "AutoTerminationPolicy": {"IdleTimeout": _IDLE_SECONDS},
            "Instances": {
                "InstanceFleets": self._fleets(),
                "KeepJobFlowAliveWhenNoSteps": False,
                "TerminationProtected": False,
            }
            | ({"Ec2SubnetIds": [options.subnet]} if options.subnet else {}),
            "BootstrapActions": [self._bootstrap_action(*script) for script in scripts],
        }

    def _fleets(self) -> list[dict[str, Any]]:
        """Unlike a group of instances, a fleet can give up waiting for spot capacity."""
        options = self.options
        fleets: list[dict[str, Any]] = [
            {"InstanceFleetType": role, "InstanceTypeConfigs": [{"InstanceType": options.instance_type}]}
            | {"TargetOnDemandCapacity": count}
            for role, count in (("MASTER", 1), ("CORE", options.num_instances - 1))
            if count
        ]
        if options.spot:  # not the primary node, whose loss would end the job, unless it is alone
            waiting = {"TimeoutDurationMinutes": _SPOT_MINUTES, "TimeoutAction": "TERMINATE_CLUSTER"}
            fleets[-1]["TargetSpotCapacity"] = fleets[-1].pop("TargetOnDemandCapacity")
            fleets[-1]["LaunchSpecifications"] = {"SpotSpecification": waiting}
        return fleets

    def _bootstrap_action(self, script: str, arguments: list[str]) -> dict[str, Any]:
        name = Path(script).name
        if not script.startswith("s3://"):
            if not Path(script).is_file():
                raise UsageError(f"--bootstrap: there is no file at {script}.")
            script = self._upload(
                stage_files({name: script}, self.scratch / "staged" / f"bootstrap-{len(self.uploads)}")[name]
            )
        return {"Name": name[:256], "ScriptBootstrapAction": {"Path": script, "Args": arguments}}

    def announcement(self, region: str) -> str:
        options = self.options
        limit = f"The job is ended after {options.max_hours:g} hours at most (--max-hours)."
        if options.cluster_id:
            return f"a step on the cluster {options.cluster_id} in {region}, which is left running. {limit}"
        market = "with spot workers" if options.spot else "on demand"
        return (
            f"a cluster of {options.num_instances} × {options.instance_type}, {market}, with {options.release} "
            f"in {region}. AWS bills it until it ends with the job. {limit}"
        )
