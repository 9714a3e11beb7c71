"""Against the stand-in in support/emr.py. Nothing here reaches AWS."""

import json
import os
import signal
import subprocess
from contextlib import suppress

import boto3
import pytest

from support.command import wait_until
from support.emr import MANAGED_TAG, Emr
from support.examples import run_example

WORDS = "#!/bin/sh\r\nfor word in $(cat); do printf 'LongValueSum:%s\\t1\\n' $word; done\r\n"
COUNTED = b"be\t2\nnot\t1\nor\t1\nto\t2\n"


def tagged_subnet(moto, region):
    ec2 = boto3.client("ec2", region, endpoint_url=moto)
    subnet = min(ec2.describe_subnets()["Subnets"], key=lambda subnet: subnet["SubnetId"])
    ec2.create_tags(Resources=[subnet["SubnetId"], subnet["VpcId"]], Tags=[MANAGED_TAG])
    return subnet


@pytest.fixture
def emr(cli, bucket, moto, hadoop):
    iam = boto3.client("iam", endpoint_url=moto)
    with suppress(iam.exceptions.EntityAlreadyExistsException):
        iam.create_role(RoleName="EMR_DefaultRole_V2", AssumeRolePolicyDocument="{}")
        iam.create_instance_profile(InstanceProfileName="EMR_EC2_DefaultRole")
    tagged_subnet(moto, "us-east-1")
    server = Emr(moto, hadoop, cli.env)
    cli.env["AWS_ENDPOINT_URL_EMR"] = server.url
    yield server
    server.close()


@pytest.fixture
def job(cli, bucket):
    bucket.put("in/hamlet.txt", b"to be or not to be\n")
    cli.write("words.sh", WORDS)
    places = ["--input", f"{bucket.url}/in", "--output", f"{bucket.url}/result"]
    return ["stream", "--executor", "emr", *places, "--mapper", "words.sh", "--reducer", "aggregate"]


def started(cli, emr, *arguments):
    """The command, once it is polling a job that the stand-in holds back."""
    emr.go.clear()
    process = cli.start(*arguments)
    wait_until(lambda: (emr.requests("DescribeCluster") and emr.requests("DescribeStep")) or process.poll() is not None)
    return process


@pytest.mark.parametrize("store", ["disk", "s3"])
def test_a_count_gives_the_local_counts(cli, emr, bucket, store):
    places = ["--out", cli.out, *(["--store", f"{bucket.url}/demo"] if store == "s3" else [])]
    cli("demo", *places)
    local = cli.rows(), cli.records()
    staging = ["--staging", f"{bucket.url}/work"] if store == "disk" else []
    said = cli("count", "demo", *places, "--executor", "emr", "--pages-per-task", "60", *staging)
    assert (cli.rows(), cli.records()) == local
    assert "3 × m5.xlarge" in said
    assert emr.states() == ["TERMINATED"]


@pytest.mark.parametrize("concurrency", [1, 5])
def test_the_second_pass_waits_for_the_first_on_a_running_cluster(cli, emr, bucket, site, concurrency):
    expected, cluster = site.blog(2), emr.add_cluster(StepConcurrencyLevel=concurrency)
    cli.crawl(site.url, "--executor", "emr", "--staging", bucket.url, "--cluster-id", cluster)
    assert cli.counts() == expected
    assert [step["Status"]["State"] for step in emr.steps.values()] == ["COMPLETED"] * 2


def test_ctrl_c_cancels_both_passes_on_a_running_cluster(cli, emr, bucket, site):
    site.blog(1)
    process = started(
        cli, emr, site.url, "--executor", "emr", "--staging", bucket.url, "--cluster-id", emr.add_cluster()
    )
    process.send_signal(signal.SIGINT)
    cli.finish(process, code=130)
    assert [step["Status"]["State"] for step in emr.steps.values()] == ["CANCELLED"] * 2


def test_a_stream_job_survives_throttling_and_polls_within_the_quota(cli, emr, bucket, job):
    emr.faults = {"RunJobFlow": ["throttled"], "DescribeCluster": ["throttled"] * 2}
    cli(*job)
    assert bucket.get("result/part-00000") == COUNTED
    assert emr.states() == ["TERMINATED"]
    polls = [when for operation, _, when in emr.calls if operation == "DescribeStep"]
    assert polls[-1] - polls[0] >= 2 * (len(polls) - 2)


def test_an_example_with_local_files_and_a_bootstrap_script(cli, emr, bucket):
    options = f"--executor emr --staging {bucket.url}/work --bootstrap install-r.sh"
    assert run_example("bigrams", cli.folder / "emr", options, cli.env) == run_example("bigrams", cli.folder / "local")


def test_a_dry_run_prints_the_request_and_starts_and_uploads_nothing(cli, emr, bucket, job):
    options = ["--num-instances", "5", "--spot", "--max-hours", "2"]
    process = cli.start(*job, *options, "--dry-run")
    request = json.loads(process.communicate()[0])
    primary, workers = request["Instances"]["InstanceFleets"]
    assert (primary["TargetOnDemandCapacity"], workers["TargetSpotCapacity"]) == (1, 4)
    assert request["Instances"]["KeepJobFlowAliveWhenNoSteps"] is False
    assert request["Steps"][0]["ActionOnFailure"] == "TERMINATE_CLUSTER"
    assert request["BootstrapActions"][0]["ScriptBootstrapAction"]["Args"] == ["135"]
    assert emr.clusters == {}
    assert bucket.names() == ["in/hamlet.txt"]


@pytest.mark.parametrize(
    ("typo", "code", "message"),
    [
        (["--input", "s3://no-such-bucket/in"], 1, "no-such-bucket"),
        (["--input", "{url}/inn"], 1, "does not exist"),
        (["--output", "{url}/in"], 1, "already exists"),
        (["--log-uri", "s3://no-such-bucket/logs"], 1, "no-such-bucket"),
        (["--release", "emr-7.31.0"], 2, "emr-7.31.0"),
        (["--instance-type", "m5.xlarg"], 2, "Did you mean 'm5.xlarge'"),
        (["--service-role", "Typo"], 2, "'Typo' does not exist"),
        (["--instance-profile", "Typo"], 2, "'Typo' does not exist"),
        (["--bootstrap", "{url}/typo.sh"], 2, "typo.sh"),
        (["-D", "big=" + "x" * 11_000], 2, "10,240"),
        (["--mapper", "cat"], 1, "nothing was started"),
        (["--subnet", "subnet-0123abcd"], 2, "there is no subnet-0123abcd"),
        (["--cluster-id", "j-TYPO"], 1, "j-TYPO"),
        (["--cluster-id", "j-1", "--spot"], 2, "--spot"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_typo_starts_nothing(cli, emr, bucket, job, typo, code, message):
    assert message in cli(*job, *(word.format(url=bucket.url) for word in typo), code=code)
    assert emr.clusters == {}


def test_a_failure_shows_the_traceback_ends_the_cluster_and_blocks_no_rerun(cli, emr, bucket, job):
    cli.write("bad.py", "#!/usr/bin/env python3\ninput()\n{}['missing']\n")
    said = cli(*job, "--mapper", "bad.py", "--skip-sample", code=1)
    assert "Probable cause" in said
    assert "KeyError: 'missing'" in said
    assert emr.states() == ["TERMINATED_WITH_ERRORS"]
    assert bucket.names("result/") == []


def test_a_broken_bootstrap_script_is_named(cli, emr, job):
    said = cli(*job, "--bootstrap", cli.write("setup.sh", "#!/bin/sh\nif then\n"), code=1)
    assert "BOOTSTRAP_FAILURE" in said
    assert "syntax error" in said.lower()


@pytest.mark.parametrize("fault", ["lost after", "throttled after"])
def test_a_lost_reply_never_launches_twice(cli, emr, bucket, job, fault):
    emr.faults = {"RunJobFlow": [fault]}
    cli(*job)
    assert len(emr.requests("RunJobFlow")) == 1
    assert bucket.get("result/part-00000") == COUNTED


def test_a_request_of_unknown_fate_is_not_sent_again(cli, emr, job):
    emr.faults = {"RunJobFlow": ["lost before"]}
    for _ in range(2):
        assert "not known whether" in cli(*job, code=1)
    assert len(emr.requests("RunJobFlow")) == 1


def test_ctrl_c_ends_our_cluster(cli, emr, job):
    process = started(cli, emr, *job)
    process.send_signal(signal.SIGINT)
    cli.finish(process, code=130)
    assert emr.states() == ["TERMINATED"]


def test_a_cluster_that_we_did_not_start_is_never_ended(cli, emr, bucket, job):
    job += ["--cluster-id", emr.add_cluster()]
    process = started(cli, emr, *job)
    process.send_signal(signal.SIGINT)
    assert "left running" in cli.finish(process, code=130)
    emr.go.set()
    emr.faults = {"AddJobFlowSteps": ["lost after"]}
    cli(*job)
    assert [step["Status"]["State"] for step in emr.steps.values()] == ["CANCELLED", "COMPLETED"]
    assert emr.requests("TerminateJobFlows") == []
    assert emr.states() == ["WAITING"]


def test_the_same_command_reattaches(cli, emr, bucket, job):
    process = started(cli, emr, *job)
    process.kill()
    process.communicate()
    emr.go.set()
    assert "Reattaching" in cli(*job)
    assert len(emr.clusters) == 1
    assert bucket.get("result/part-00000") == COUNTED


def test_a_stuck_job_ends_its_cluster_with_the_laptop_dead(cli, emr, job):
    process = started(cli, emr, *job, "--mapper", "sleep 600", "--skip-sample", "--max-hours", "0.005")
    process.kill()
    process.communicate()
    emr.go.set()
    wait_until(lambda: emr.states() == ["TERMINATED_WITH_ERRORS"])
    assert "time limit" in cli("jobs", "watch", cli("jobs").split()[0], code=1)


def test_jobs_lists_watches_collects_and_cancels(cli, emr, bucket, job):
    cli("crawl", "demo", "--out", cli.out, "--max-pages", "20")
    for command in (job, ["count", "demo", "--out", cli.out, "--executor", "emr", "--staging", bucket.url]):
        emr.calls.clear()
        process = started(cli, emr, *command)
        process.kill()
        process.communicate()
    listed = {line.split()[5]: line.split()[0] for line in cli("jobs", "list").splitlines() if "PENDING" in line}
    cli("jobs", "cancel", listed["stream"])
    emr.go.set()
    assert "is done" in cli("jobs", "watch", listed["count"])
    assert "Report:" in cli("jobs", "collect", listed["count"])
    collected = cli.rows()
    cli("count", "demo", "--out", cli.out)
    assert collected == cli.rows() != []
    assert emr.states() == ["TERMINATED"] * 2


def test_the_main_command_reattaches_although_the_site_has_changed(cli, emr, bucket, site):
    expected = site.blog(2)
    command = [site.url, "--out", cli.out, "--delay", "0", "--executor", "emr", "--staging", bucket.url]
    process = started(cli, emr, *command)
    process.kill()
    process.communicate()
    site.blog(3)
    emr.go.set()
    assert "Reattaching" in cli(*command)
    assert cli.counts() == expected
    assert len(emr.clusters) == 1


def test_a_changed_script_does_not_get_the_old_jobs_output(cli, emr, job):
    process = started(cli, emr, *job)
    process.kill()
    process.communicate()
    cli.write("words.sh", WORDS + "# changed")
    assert "jobs cancel" in cli(*job, code=1)
    assert len(emr.clusters) == 1


def test_a_job_that_emr_has_forgotten_blocks_nothing(cli, emr, job):
    process = started(cli, emr, *job)
    process.kill()
    process.communicate()
    emr.clusters.clear()
    listed = cli("jobs")
    assert "last one known" in listed
    assert "forgotten" in cli("jobs", "cancel", listed.split()[0])


def test_the_subnet_its_vpc_and_emrs_security_groups_are_checked_in_aws_region_before_launch(cli, emr, moto, job):
    cli.env["AWS_REGION"] = "eu-west-3"
    ec2 = boto3.client("ec2", "eu-west-3", endpoint_url=moto)
    assert "No subnet in eu-west-3 is tagged" in cli(*job, code=2)
    subnet = ec2.describe_subnets()["Subnets"][0]
    assert f"--resources {subnet['SubnetId']} {subnet['VpcId']}" in cli(*job, "--subnet", subnet["SubnetId"], code=2)
    subnet = tagged_subnet(moto, "eu-west-3")
    left = ec2.create_security_group(GroupName="ElasticMapReduce-master", Description="Old", VpcId=subnet["VpcId"])
    assert f"--resources {left['GroupId']}" in cli(*job, code=2)
    assert emr.clusters == {}
    ec2.create_tags(Resources=[left["GroupId"]], Tags=[MANAGED_TAG])
    assert subnet["SubnetId"] in cli(*job, "--dry-run")


def test_a_spot_cluster_that_gets_no_nodes_is_ended_by_its_fleet_or_else_by_us(cli, emr, job):
    emr.has_spot_capacity = False
    assert "did not get its nodes" in cli(*job, "--spot", "--max-hours", "0.0005", code=1)
    assert emr.states() == ["TERMINATED"]
    emr.spot_minutes_pass.set()
    assert "INSTANCE_FLEET_TIMEOUT" in cli(*job, "--spot", code=1)


def test_a_node_without_the_interpreter_says_so(cli, emr, job):
    assert "this node has no python3.99" in cli(*job, "--mapper", "python3.99 -V", code=1)


def test_cancelling_on_a_running_cluster_kills_the_job_on_yarn(cli, emr, bucket, job, yarn, hadoop):
    emr.yarn, began = yarn, cli.folder / "began"
    cli.write("slow.sh", f"#!/bin/sh\ntouch {began}; sleep 600\n")
    process = cli.start(*job, "--mapper", "slow.sh", "--skip-sample", "--cluster-id", emr.add_cluster())
    wait_until(lambda: began.exists() or process.poll() is not None, seconds=240)
    process.send_signal(signal.SIGINT)
    assert "left running" in cli.finish(process, code=130)
    listing = [hadoop / "bin" / "yarn", "application", "-list", "-appStates", "KILLED"]
    assert b"MAPREDUCE" in subprocess.run(listing, env=os.environ | cli.env, capture_output=True).stdout
    assert bucket.names("result/") == []
