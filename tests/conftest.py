import os
import signal
import subprocess
import sys
import tarfile
import uuid
from functools import cache, partial

import boto3
import pytest
from hypothesis import HealthCheck, settings

from support import needs
from support.command import Command, free_port, is_listening, wait_until
from support.web import FolderHandler, WebSite

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# In a background job SIGINT is ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Nothing may leave this machine, whatever the developer's own settings are.
for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
    del os.environ[name]
os.environ |= {
    "AWS_ACCESS_KEY_ID": "testing",
    "AWS_SECRET_ACCESS_KEY": "testing-secret",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "PIP_NO_INDEX": "1",
}


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def make_site():
    sites = []

    def make(**options):
        sites.append(WebSite(**options))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture(scope="session")
def corpus_site(tmp_path_factory):
    """Unpacks a real archive, once."""

    @cache
    def unpack(name):
        folder = tmp_path_factory.mktemp("corpus")
        with tarfile.open(needs.shared(f"corpus/sites/{name}.tar.xz")) as archive:
            archive.extractall(folder, filter="data")
        return folder / name

    return unpack


@pytest.fixture
def legendofrandom(make_site, corpus_site):
    return make_site(handler=partial(FolderHandler, directory=corpus_site("legendofrandom")))


@pytest.fixture(scope="session")
def moto():
    """The URL of moto's server."""
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        wait_until(lambda: is_listening(port))
        yield f"http://127.0.0.1:{port}"
        server.kill()


class Bucket:
    def __init__(self, endpoint):
        self.name = f"test-{uuid.uuid4().hex[:12]}"
        self.url = f"s3://{self.name}"
        self.client = boto3.client("s3", endpoint_url=endpoint)
        self.client.create_bucket(Bucket=self.name)

    def put(self, key, body):
        self.client.put_object(Bucket=self.name, Key=key, Body=body)

    def get(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def names(self, prefix=""):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.name, Prefix=prefix)
        return [item["Key"] for page in pages for item in page.get("Contents", [])]


@pytest.fixture(scope="session")
def s3_server(request):
    """moto's, unless TEST_S3_PORT names another on loopback that takes the credentials above."""
    port = os.environ.get("TEST_S3_PORT")
    return f"http://127.0.0.1:{int(port)}" if port else request.getfixturevalue("moto")


@pytest.fixture
def bucket(s3_server, cli):
    cli.env["AWS_ENDPOINT_URL"] = s3_server
    return Bucket(s3_server)


@pytest.fixture
def hadoop(cli):
    needs.program("java")
    if not (needs.HADOOP_HOME / "bin" / "hadoop").exists():
        needs.lacking("Hadoop is not installed: run tests/hadoop/install.sh")
    cli.env["HADOOP_HOME"] = str(needs.HADOOP_HOME)
    cli.env["PATH"] = f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"  # the nodes' Python
    return needs.HADOOP_HOME


@pytest.fixture(scope="session")
def release_0_2_0(tmp_path_factory):
    """That release's checkout, from git's history. With the folder on PYTHONPATH, it is the one that runs."""
    folder = tmp_path_factory.mktemp("release")
    files = subprocess.run(["git", "archive", "b1658d5"], cwd=needs.ROOT, capture_output=True)
    if files.returncode:
        pytest.skip("this clone lacks the history of 0.2.0")
    subprocess.run(["tar", "-x"], input=files.stdout, cwd=folder, check=True)
    (folder / "crawl_and_count").symlink_to("framework")
    for name in ("plugins", "sites", "templates"):
        (folder / "framework" / name).symlink_to(f"../{name}")
    return folder
