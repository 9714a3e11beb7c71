import json
import resource
import signal
import time

import pytest

from support.command import wait_until
from support.web import Answer, page, redirect


def stopped_at(cli, site, path, stop, *options):
    """Start the main job, and signal it once the server, which then hangs, is asked for `path`."""
    real, site.pages[path] = site.pages[path], site.hang
    process = cli.start(site.url, "--out", cli.out, "--delay", "0", "--concurrency", "1", *options)
    wait_until(lambda: path in site.paths)
    process.send_signal(stop)
    cli.finish(process, code=-stop if stop == signal.SIGKILL else 130)
    site.pages[path] = real


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_stop_at_page_50_of_200_costs_only_what_was_in_flight(cli, site, stop):
    expected = site.blog(200)
    stopped_at(cli, site, "/50", stop)
    assert "stopped before its end" in cli("count", site.url, "--out", cli.out, code=3)
    assert "Resuming" in cli.crawl(site.url)
    assert cli.counts() == expected
    assert len(site.paths) == 202


def test_a_kill_with_the_pages_on_s3(cli, site, bucket):
    expected = site.blog(200)
    stopped_at(cli, site, "/100", signal.SIGKILL, "--store", bucket.url)
    cli.crawl(site.url, "--store", bucket.url)
    assert cli.counts() == expected
    assert len(site.paths) <= 201 + 1 + 40  # one request and 40 uploads may have been in flight


def test_kills_at_any_moment_give_the_counts_of_an_unbroken_run(cli, site):
    for number in range(300):
        site.pages[f"/{number}"] = redirect(f"/{number}/", 301)
        site.pages[f"/{number}/"] = page(f"Reader {number}", links=[f"/{2 * number + 1}", f"/{2 * number + 2}"])
    site.pages["/"] = redirect("/0")
    for requests in (2, 3, 5, 40, 41, 120, 333, 500):
        process = cli.start(site.url, "--out", cli.out, "--delay", "0")
        wait_until(lambda process=process, least=requests: len(site.visits) >= least or process.poll() is not None)
        process.kill()
        process.communicate()
    cli.crawl(site.url)
    assert cli.counts() == {f"Reader {number}": 1 for number in range(300)}
    assert len(list((cli.out / "pages").iterdir())) == 300


def test_cookies_that_the_site_set_are_fetched_again_on_resuming(cli, site):
    expected = site.blog(10)
    site.pages["/"] = Answer(site.pages["/"], headers={"Set-Cookie": "age=ok"})
    site.pages["/9"] = lambda visit: page("Reader 9") if visit.headers["Cookie"] else page()
    stopped_at(cli, site, "/5", signal.SIGKILL)
    cli.crawl(site.url)
    assert cli.counts() == expected


@pytest.mark.parametrize("room", [60_000, 400_000])
def test_a_full_disk_fails_the_run_and_the_next_one_carries_on(cli, site, room):
    expected = site.blog(100)
    site.pages["/5"] += " " * 500_000

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert "free space" in cli.crawl(site.url, code=1, preexec_fn=fill_disk)
    assert not (cli.out / "counts").exists()
    cli.crawl(site.url)
    assert cli.counts() == expected
    assert len(list((cli.out / "pages").iterdir())) == 101


def test_an_s3_outage_fails_the_run_and_the_next_one_carries_on(cli, site, bucket):
    expected = site.blog(150)
    rule = {"Effect": "Deny", "Principal": "*", "Action": "s3:PutObject", "Resource": f"arn:aws:s3:::{bucket.name}/*"}
    deny = json.dumps({"Statement": [rule]})
    real = site.pages["/60"]
    site.pages["/60"] = lambda _: bucket.client.put_bucket_policy(Bucket=bucket.name, Policy=deny) and real
    assert "Cannot write s3://" in cli.crawl(site.url, "--store", bucket.url, code=1)
    site.pages["/60"] = real
    bucket.client.delete_bucket_policy(Bucket=bucket.name)
    assert "Resuming" in cli.crawl(site.url, "--store", bucket.url)
    assert cli.counts() == expected


def test_a_short_outage_of_the_site_costs_no_page(cli, site):
    expected = site.blog(30)
    healthy, down_until = dict(site.pages), []

    def flaky(visit):
        if visit.path == "/10" and not down_until:
            down_until.append(time.monotonic() + 5)
        return Answer(status=502) if down_until and time.monotonic() < down_until[0] else healthy[visit.path]

    site.pages, site.otherwise = {}, flaky
    cli.crawl(site.url)
    assert cli.counts() == expected


def test_a_long_outage_stops_the_crawl_with_its_queue_intact(cli, site):
    expected = site.blog(200)
    healthy = site.pages
    site.pages, site.otherwise = {}, lambda visit: Answer(status=500) if "/20" in site.paths else healthy[visit.path]
    assert "is down" in cli.crawl(site.url, code=3)
    assert len(site.paths) < 70
    site.pages = healthy
    cli.crawl(site.url)
    assert cli.counts() == expected


def test_a_second_run_on_the_same_out_is_refused(cli, site):
    site.pages["/"] = site.hang
    first = cli.start(site.url, "--out", cli.out)
    wait_until(lambda: site.paths)
    assert "Another run" in cli.crawl(site.url, code=1)
    first.kill()
    first.communicate()


def test_another_site_is_refused_in_a_store_that_holds_one(cli, site, make_site):
    site.blog(1)
    other = make_site()
    cli.crawl(site.url)
    assert "another site" in cli.crawl(other.url, code=2)
    assert other.visits == []
