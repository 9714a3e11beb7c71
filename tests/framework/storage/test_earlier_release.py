"""What 0.2.0 itself wrote still opens."""

import signal

from support.command import wait_until
from support.web import page


def test_a_finished_run_is_reported_and_refreshed(cli, site, release_0_2_0):
    expected = site.blog(5)
    cli.env["PYTHONPATH"] = str(release_0_2_0)
    cli.crawl(site.url)
    assert not (cli.out / "records").exists()
    del cli.env["PYTHONPATH"]
    cli("report", site.url, "--out", cli.out)
    assert len(cli.records()) == 5
    site.visits.clear()
    cli.crawl(site.url)
    assert cli.counts() == expected
    assert sum(visit.status == 304 for visit in site.visits) == 6


def test_an_unfinished_refresh_is_resumed_with_the_pages_that_it_held_back(cli, site, release_0_2_0):
    expected = site.blog(30)
    site.pages["/3"] = page("Reader 3", "Spam", "More spam")
    cli.env["PYTHONPATH"] = str(release_0_2_0)
    cli.crawl(site.url)
    site.blog(30)
    site.visits.clear()
    site.pages["/20"] = site.hang
    process = cli.start(site.url, "--out", cli.out, "--delay", "0", "--concurrency", "1")
    wait_until(lambda: "/20" in site.paths)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    del cli.env["PYTHONPATH"]
    site.blog(30)
    assert "Resuming" in cli.crawl(site.url)
    assert cli.counts() == expected
    assert len(site.paths) <= 33
