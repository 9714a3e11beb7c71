"""A stand-in for EMR on loopback. It checks requests against botocore's model, and runs steps on real Hadoop."""

import gzip
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import boto3
import botocore.session

MODEL = botocore.session.get_session().get_service_model("emr")
INSTANCE_TYPES = ("m5.xlarge", "m7g.xlarge")
MANAGED_TAG = {"Key": "for-use-with-amazon-emr-managed-policies", "Value": "true"}
CORE_SITE = {
    "fs.s3.impl": "org.apache.hadoop.fs.s3a.S3AFileSystem",  # as on EMR from 7.10
    "fs.s3a.path.style.access": "true",
    "fs.s3a.endpoint.region": "us-east-1",
    "fs.s3a.connection.ssl.enabled": "false",
    "fs.s3a.access.key": "testing",
    "fs.s3a.secret.key": "testing-secret",
    "fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
}


class Refusal(Exception):
    def __init__(self, code, message="", status=400):
        self.code, self.message, self.status = code, message, status


def validate(value, shape, place):
    """botocore's own validation skips maximum lengths, enums and patterns."""
    limits, kind = shape.metadata, shape.type_name
    if kind == "structure":
        if wrong := (value.keys() - shape.members.keys()) | (set(shape.required_members) - value.keys()):
            raise Refusal("ValidationException", f"{place}: unknown or missing {wrong}")
        for name, member in value.items():
            validate(member, shape.members[name], f"{place}.{name}")
    elif kind == "list":
        for member in value:
            validate(member, shape.member, place)
    size = len(value) if kind in ("string", "list") else value if kind in ("integer", "long") else None
    if size is not None and not limits.get("min", size) <= size <= limits.get("max", size):
        raise Refusal("ValidationException", f"{place} is out of range")
    if kind == "string" and (
        value not in limits.get("enum", [value]) or re.search("[\0-\x08\x0b\x0c\x0e-\x1f]", value)
    ):
        raise Refusal("ValidationException", f"{place} is not allowed")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        emr, operation = self.server, self.headers["X-Amz-Target"].partition(".")[2]
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        emr.region = self.headers["Authorization"].split("/")[2]
        emr.calls.append((operation, request, time.monotonic()))
        fault = emr.faults[operation].pop(0) if emr.faults.get(operation) else None
        try:
            validate(request, MODEL.operation_model(operation).input_shape, operation)
            if fault == "throttled":
                raise Refusal("ThrottlingException")
            status, reply = 200, None if fault == "lost before" else getattr(emr, operation)(**request)
            if fault == "throttled after":
                raise Refusal("ThrottlingException")
        except Refusal as refusal:
            status, reply = refusal.status, {"__type": refusal.code, "message": refusal.message}
        if fault not in ("lost before", "lost after"):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


class Emr(ThreadingHTTPServer):
    """`faults` lists, by operation, what goes wrong with its next calls. Steps wait while `go` is clear."""

    def __init__(self, s3_endpoint, hadoop_home, env):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.faults, self.clusters, self.steps = [], {}, {}, {}
        self.has_spot_capacity, self.spot_minutes_pass = True, threading.Event()
        self.yarn = None  # the folder of a YARN cluster's settings. Otherwise steps use Hadoop's local runner
        self.go = threading.Event()
        self.go.set()
        self._s3_endpoint, self._hadoop_home, self._env = s3_endpoint, hadoop_home, env
        self._s3 = boto3.client("s3", endpoint_url=s3_endpoint)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.TerminateJobFlows(list(self.clusters))
        self.go.set()
        self.shutdown()
        self.server_close()

    def requests(self, operation):
        return [request for name, request, _ in self.calls if name == operation]

    def states(self):
        return [cluster["Status"]["State"] for cluster in self.clusters.values()]

    def add_cluster(self, state="WAITING", **request):
        cluster = {"Id": f"j-{len(self.clusters):013}", "Name": "theirs", "ReleaseLabel": "emr-7.13.0", **request}
        self.clusters[cluster["Id"]] = cluster | {"Status": {"State": state}}
        return cluster["Id"]

    def RunJobFlow(self, Steps, **request):
        self.DescribeReleaseLabel(request["ReleaseLabel"])
        if (
            not 60 <= request["AutoTerminationPolicy"]["IdleTimeout"] <= 604_800
            or len(request["BootstrapActions"]) > 16
        ):
            raise Refusal("ValidationException", "a limit is exceeded")
        if "Ec2SubnetId" in request["Instances"] and "InstanceFleets" in request["Instances"]:
            raise Refusal("ValidationException", "fleets take Ec2SubnetIds")
        cluster_id = self.add_cluster("STARTING", **request)
        self.clusters[cluster_id]["may_launch"] = self._policy_allows(request)
        self.AddJobFlowSteps(cluster_id, Steps)
        return {"JobFlowId": cluster_id}

    def _policy_allows(self, request):
        """As AmazonEMRServicePolicy_v2 has it. The request itself succeeds either way."""
        ec2 = boto3.client("ec2", self.region, endpoint_url=self._s3_endpoint)
        if not (named := request["Instances"].get("Ec2SubnetIds")):
            return False
        (subnet,) = ec2.describe_subnets(SubnetIds=named)["Subnets"]
        groups = ec2.describe_security_groups(Filters=[{"Name": "vpc-id", "Values": [subnet["VpcId"]]}])
        managed = [each for each in groups["SecurityGroups"] if each["GroupName"].startswith("ElasticMapReduce-")]
        vpcs = ec2.describe_vpcs(VpcIds=[subnet["VpcId"]])["Vpcs"] if len(managed) < 2 else []
        return all(MANAGED_TAG in each.get("Tags", ()) for each in (request, subnet, *managed, *vpcs))

    def _gets_nodes(self, cluster):
        """Without spot capacity it waits for ever, unless its fleet has a time-out."""
        spot = [each for each in cluster["Instances"]["InstanceFleets"] if each.get("TargetSpotCapacity")]
        if not cluster["may_launch"]:
            self._end(cluster, "TERMINATED_WITH_ERRORS", "VALIDATION_ERROR")
        elif self.has_spot_capacity or not spot:
            return True
        elif waiting := spot[0].get("LaunchSpecifications", {}).get("SpotSpecification"):
            assert 5 <= waiting["TimeoutDurationMinutes"] <= 1440
            if self.spot_minutes_pass.wait(300):
                self._end(cluster, "TERMINATED_WITH_ERRORS", "INSTANCE_FLEET_TIMEOUT")
        return False

    def AddJobFlowSteps(self, JobFlowId, Steps):
        cluster = self._cluster(JobFlowId)
        for step in Steps:
            if sum(map(len, [step["HadoopJarStep"]["Jar"], *step["HadoopJarStep"]["Args"]])) > 10_240:
                raise Refusal("ValidationException", "the step is too long")
            step |= {"Id": f"s-{len(self.steps):013}", "Status": {"State": "PENDING"}, "cluster": cluster}
            self.steps[step["Id"]] = step
        for queue in [[step] for step in Steps] if cluster.get("StepConcurrencyLevel", 1) > 1 else [Steps]:
            threading.Thread(
                target=lambda queue=queue: [self._live(cluster, step) for step in queue], daemon=True
            ).start()
        return {"StepIds": [step["Id"] for step in Steps]}

    def DescribeReleaseLabel(self, ReleaseLabel):
        if not re.fullmatch(r"emr-(6\.15|7\.\d|7\.1[0-4])\.0", ReleaseLabel):
            raise Refusal("InvalidRequestException", "no such release")
        return {"ReleaseLabel": ReleaseLabel}

    def ListSupportedInstanceTypes(self, ReleaseLabel, Marker="0"):
        page = {"SupportedInstanceTypes": [{"Type": INSTANCE_TYPES[int(Marker)]}]}
        return page | ({"Marker": "1"} if Marker == "0" else {})

    def ListInstanceGroups(self, ClusterId):
        return {"InstanceGroups": [{"InstanceGroupType": "CORE", "InstanceType": "m5.xlarge"}]}

    def ListClusters(self, CreatedAfter):
        return {"Clusters": list(self.clusters.values())}

    def DescribeCluster(self, ClusterId):
        return {"Cluster": self._cluster(ClusterId)}

    def ListSteps(self, ClusterId):
        ours = [step["Id"] for step in self.steps.values() if step["cluster"]["Id"] == ClusterId]
        return {"Steps": [self.DescribeStep(ClusterId, step)["Step"] for step in reversed(ours)]}

    def DescribeStep(self, ClusterId, StepId):
        self._cluster(ClusterId)
        step = self.steps[StepId]
        timeline = {"StartDateTime": 1} if "process" in step else {}
        return {"Step": {"Id": StepId, "Name": step["Name"], "Status": step["Status"] | {"Timeline": timeline}}}

    def CancelSteps(self, ClusterId, StepIds, stop=lambda pid: os.kill(pid, signal.SIGINT)):
        """Only the step's own process gets a signal."""
        for step in map(self.steps.get, StepIds):
            if step["Status"]["State"] in ("PENDING", "RUNNING"):
                step["Status"] = {"State": "CANCELLED"}
                with suppress(KeyError, ProcessLookupError):
                    stop(step["process"].pid)
        return {}

    def TerminateJobFlows(self, JobFlowIds):
        for cluster_id in JobFlowIds:
            self._end(self._cluster(cluster_id), "TERMINATED", "USER_REQUEST")
        return {}

    def _cluster(self, cluster_id):
        if cluster_id not in self.clusters:
            raise Refusal("InvalidRequestException", f"Cluster id '{cluster_id}' is not valid.")
        return self.clusters[cluster_id]

    def _end(self, cluster, state, code):
        cluster["Status"] = {"State": "TERMINATING", "StateChangeReason": {"Code": code}}
        steps = [step["Id"] for step in self.steps.values() if step["cluster"] is cluster]
        self.CancelSteps(cluster["Id"], steps, stop=lambda pid: os.killpg(pid, signal.SIGKILL))
        cluster["Status"]["State"] = state

    def _live(self, cluster, step):
        self.go.wait()
        if step["Status"]["State"] != "PENDING":
            return None
        if cluster["Status"]["State"] == "STARTING":
            if not self._gets_nodes(cluster):
                return None
            cluster["Status"] = {"State": "BOOTSTRAPPING"}
            if not self._bootstrap(cluster):
                return self._end(cluster, "TERMINATED_WITH_ERRORS", "BOOTSTRAP_FAILURE")
        cluster["Status"], step["Status"] = {"State": "RUNNING"}, {"State": "RUNNING"}
        succeeded = self._run(cluster, step)
        if step["Status"]["State"] != "RUNNING":
            return None
        step["Status"] = {"State": "COMPLETED" if succeeded else "FAILED"}
        if not succeeded and step["ActionOnFailure"] == "TERMINATE_CLUSTER":
            return self._end(cluster, "TERMINATED_WITH_ERRORS", "STEP_FAILURE")
        if any(each["cluster"] is cluster and each["Status"]["State"] == "PENDING" for each in self.steps.values()):
            return None
        if cluster.get("Instances", {}).get("KeepJobFlowAliveWhenNoSteps", True):
            cluster["Status"] = {"State": "WAITING"}
            return None
        return self._end(cluster, "TERMINATED", "ALL_STEPS_COMPLETED")

    def _bootstrap(self, cluster):
        """Scripts are meant for a node, so they are fetched and checked for syntax, and never run."""
        for number, action in enumerate(cluster["BootstrapActions"], 1):
            bucket, _, key = action["ScriptBootstrapAction"]["Path"].removeprefix("s3://").partition("/")
            script = self._s3.get_object(Bucket=bucket, Key=key)["Body"].read()
            checked = subprocess.run(["sh", "-n"], input=script, capture_output=True)
            self._log(cluster, f"node/i-1/bootstrap-actions/{number}/stderr.gz", checked.stderr)
            if checked.returncode:
                return False
        return True

    def _run(self, cluster, step):
        first, *arguments = step["HadoopJarStep"]["Args"]
        assert step["HadoopJarStep"]["Jar"] == "command-runner.jar"
        jar = next(self._hadoop_home.glob("share/hadoop/tools/lib/*.jar"))
        program = ["hadoop", "jar", jar] if first == "hadoop-streaming" else [first]
        path = f"{self._hadoop_home}/bin:{self._env['PATH']}"
        with tempfile.TemporaryDirectory() as node:
            settings = CORE_SITE | {"fs.s3a.endpoint": self._s3_endpoint, "hadoop.tmp.dir": node}
            properties = "".join(
                f"<property><name>{k}</name><value>{v}</value></property>" for k, v in settings.items()
            )
            others = (self.yarn / "core-site.xml").read_text() if self.yarn else "<configuration></configuration>"
            for name in ("core", "yarn", "mapred"):
                Path(node, f"{name}-site.xml").write_text(
                    others.replace("</configuration>", f"{properties}</configuration>")
                )
            step["process"] = subprocess.Popen(
                [*program, *arguments],
                cwd=node,
                env=os.environ | self._env | {"HADOOP_CONF_DIR": node, "PATH": path},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            log = step["process"].communicate()[0]
        # The local runner logs everything in one place. EMR keeps a task's stderr apart from the step's log.
        is_java = re.compile(rb"\d{4}-\d\d-\d\d |\t|java\.|org\.|Caused by").match
        lines = log.splitlines(keepends=True)
        syslog = b"2026-01-01 00:00:00,000 INFO Submitted application application_1_0001\n"
        self._log(cluster, f"steps/{step['Id']}/syslog.gz", syslog + b"".join(filter(is_java, lines)))
        printed = b"".join(line for line in lines if not is_java(line))
        self._log(cluster, "containers/application_1_0001/container_1_0001_01_000002/stderr.gz", printed)
        return step["process"].returncode == 0

    def _log(self, cluster, name, text):
        if "LogUri" in cluster:
            bucket, _, prefix = cluster["LogUri"].partition("://")[2].partition("/")
            self._s3.put_object(Bucket=bucket, Key=f"{prefix}{cluster['Id']}/{name}", Body=gzip.compress(text))
