import shutil
from collections import Counter

import pytest

from support.faulty_s3 import FaultyS3
from support.web import page


@pytest.fixture
def faulty(cli, bucket, s3_server):
    server = FaultyS3(s3_server)
    cli.env["AWS_ENDPOINT_URL"] = server.url
    yield server
    server.shutdown()


def first_tries(tries, fault, method):
    made = Counter()

    def spoil(request):
        made[request.command, request.path] += 1
        return fault if request.command == method and made[method, request.path] <= tries else None

    return spoil


@pytest.mark.parametrize("fault", [(500, "InternalError"), (503, "SlowDown"), "cut"])
def test_an_import_and_a_count_ride_out_more_faults_than_botocore_would(cli, bucket, faulty, fault):
    places = ("https://blog.test/", "--out", cli.out, "--store", bucket.url)
    faulty.fault = first_tries(4 * (fault != "cut"), fault, "PUT")
    cli("import", *places, cli.write("a.html", page("Ann")), cli.write("b.html", page("Bob")))
    faulty.fault = first_tries(4, fault, "GET")
    cli("count", *places)
    assert cli.counts() == {"Ann": 1, "Bob": 1}


def test_a_large_body_that_is_cut_short_goes_on_from_where_it_was(cli, bucket, faulty):
    lines = b"".join(b"%d\n" % number for number in range(300_000))
    bucket.put("in/numbers", lines)
    faulty.fault = first_tries(2, "cut", "GET")
    cli("stream", "--input", f"{bucket.url}/in", "--output", "copy", "--mapper", "cat", "--reducer", "NONE")
    assert (cli.folder / "copy" / "part-00000").read_bytes().replace(b"\t", b"") == lines
    assert any(request.headers["If-Match"] and request.headers["Range"] != "bytes=0-" for request in faulty.requests)


def test_another_service_gets_no_optional_checksum_and_aws_region_wins(cli, bucket, faulty):
    cli.env["AWS_REGION"] = "eu-north-1"
    cli("import", "https://blog.test/", cli.write("a.html", page("Ann")), "--store", bucket.url)
    cli("stream", "--input", "a.html", "--output", f"{bucket.url}/copy", "--mapper", "cat")
    assert not [name for request in faulty.requests for name in request.headers if "checksum" in name.lower()]
    assert all("/eu-north-1/s3/" in request.headers["Authorization"] for request in faulty.requests)


def test_a_profile_from_aws_login_names_the_extra(cli, bucket, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    cli.env["AWS_CONFIG_FILE"] = str(cli.write("config", "[default]\nlogin_session = arn:aws:iam::1:user/ann\n"))
    assert "crawl-and-count[aws-login]" in cli("count", "demo", "--store", bucket.url, code=2)


def test_a_store_of_over_1000_pages_is_counted_by_a_machine_that_never_crawled(cli, site, bucket):
    expected = site.blog(1005)
    cli("crawl", site.url, "--delay", "0", "--store", f"{bucket.url}/blog/")
    assert len(bucket.names("blog/pages/")) == 1006
    shutil.rmtree(cli.folder / "crawls")
    site.visits.clear()
    cli("count", site.url, "--out", cli.out, "--store", f"{bucket.url}/blog")
    assert cli.counts() == expected
    assert site.visits == []


def test_a_refresh_from_another_machine_revalidates(cli, site, bucket):
    site.blog(3)
    cli.crawl(site.url, "--store", bucket.url)
    shutil.rmtree(cli.out)
    site.pages["/0"] = page("Changed")
    cli.crawl(site.url, "--store", bucket.url)
    assert set(cli.counts()) == {"Changed", "Reader 1", "Reader 2"}
    assert sum(visit.status == 304 for visit in site.visits) == 3


def test_a_missing_bucket_is_reported_before_the_first_fetch(cli, site, bucket):
    assert "aws s3 mb s3://no-such-bucket" in cli.crawl(site.url, "--store", "s3://no-such-bucket/x", code=1)
    assert site.visits == []


def test_missing_credentials_are_reported_before_the_first_fetch(cli, site, bucket, monkeypatch):
    monkeypatch.delenv("AWS_ACCESS_KEY_ID")
    monkeypatch.delenv("AWS_SECRET_ACCESS_KEY")
    assert "No AWS credentials" in cli.crawl(site.url, "--store", bucket.url, code=1)
    assert site.visits == []
