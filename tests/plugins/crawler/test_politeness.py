"""Gaps are asserted only from below, so a slow machine cannot fail these tests."""

import time
from email.utils import formatdate

import pytest

from crawl_and_count.plugins.crawler.http.robots_file import RobotsFile
from support.web import Answer, in_turn, page, redirect


def test_by_default_it_names_itself_and_makes_at_most_four_requests_a_second(cli, site):
    expected = site.blog(8)
    cli(site.url, "--out", cli.out)
    times = [visit.time for visit in site.visits]
    assert times[-1] - times[0] >= 0.25 * (len(times) - 1)
    assert all(visit.headers["User-Agent"].startswith("crawl-and-count/") for visit in site.visits)
    assert cli.counts() == expected


def test_crawl_delay_holds_even_with_delay_0(cli, site):
    site.blog(2)
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 2\n"
    assert "Crawl-delay of 2 s" in cli.crawl(site.url)
    assert len(site.gaps()) == 3
    assert min(site.gaps()) >= 2


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_whole_host(cli, site, as_date):
    expected = site.blog(6)

    def too_many(_):
        return Answer(status=429, headers={"Retry-After": formatdate(time.time() + 4, usegmt=True) if as_date else "3"})

    site.pages["/1"] = in_turn(too_many, site.pages["/1"])
    cli.crawl(site.url, "--concurrency", "1")
    refused = next(place for place, visit in enumerate(site.visits) if visit.status == 429)
    assert site.gaps()[refused] >= 3
    assert cli.counts() == expected


def test_a_very_long_retry_after_stops_the_crawl_and_binds_the_next_run(cli, site):
    site.blog(2)
    site.pages["/0"] = Answer(status=503, headers={"Retry-After": "7200"})
    assert "120 minutes" in cli.crawl(site.url, "--concurrency", "1", code=3)
    visits = len(site.visits)
    assert "Retry-After" in cli.crawl(site.url, code=1)
    assert len(site.visits) == visits


def test_server_errors_back_off_for_longer_each_time(cli, site):
    site.pages["/"] = in_turn(Answer(status=500), Answer(status=502), page("Ann"))
    cli.crawl(site.url)
    assert site.gaps()[1] >= 0.5
    assert site.gaps()[2] >= 1
    assert cli.counts() == {"Ann": 1}


def test_it_slows_down_when_the_server_does(cli, site):
    site.pages["/"] = page(links=[f"/{number}" for number in range(10)])
    site.otherwise = lambda visit: time.sleep(1.2) or page(visit.path)
    cli.crawl(site.url)
    assert min(site.gaps()[-3:]) >= 0.3


@pytest.mark.parametrize("answer", ["503", "hang", "429"])
def test_no_page_is_fetched_while_robots_txt_cannot_be_read(cli, site, answer):
    site.blog(1)
    site.pages["/robots.txt"] = site.hang if answer == "hang" else Answer(status=int(answer))
    said = cli.crawl(site.url, "--timeout", "2", code=1)
    assert "robots.txt" in said
    assert ("timed out" if answer == "hang" else answer) in said
    assert site.paths == []


def test_a_robots_txt_that_answers_4xx_allows_everything(cli, site):
    expected = site.blog(1)
    site.pages["/robots.txt"] = Answer("User-agent: *\nDisallow: /", 403)
    cli.crawl(site.url)
    assert cli.counts() == expected


def test_no_seed_slips_past_a_slow_robots_txt(cli, site):
    site.blog(1)
    site.pages["/robots.txt"] = lambda _: time.sleep(1) or "User-agent: *\nDisallow: /private"
    cli.crawl(site.url, "--seed", site.url + "private1", "--seed", site.url + "private2")
    assert sorted(site.paths) == ["/", "/0"]


def test_robots_txt_is_read_by_rfc_9309(cli, site):
    rules = (
        "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: crawl\nDisallow: /\n\n"
        "USER-AGENT: Crawl-And-Count/1.0\nDisallow: /a\nAllow: /a/open\nDisallow: /*.php$ # scripts\n\n"
        "User-agent: crawl-and-count\nDisallow: /caf%C3%A9\n"
    )
    site.pages = {"/robots.txt": redirect("/moved/robots.txt"), "/moved/robots.txt": rules.replace("\n", "\r\n")}
    site.pages["/"] = page(links=["/a/shut", "/a/open", "/x.php", "/x.php?y", "/café", "/jump"])
    site.pages["/jump"] = redirect("/a/secret")
    site.otherwise = page("Ann")
    cli.crawl(site.url)
    assert sorted(site.paths) == ["/", "/a/open", "/jump", "/moved/robots.txt", "/x.php?y"]
    assert cli.summary()["forbidden"] == 4


def test_nofollow_holds_for_its_page_alone(cli, site):
    site.pages = {
        "/": page(links=["/meta", "/header", "/other-robot"]),
        "/meta": page("Ann", links=["/hidden", "/shared"], head='<meta name="ROBOTS" content="noindex, NoFollow">'),
        "/header": Answer(page(links=["/hidden"]), headers={"X-Robots-Tag": "none"}),
        "/other-robot": Answer(page(links=["/shared"]), headers={"X-Robots-Tag": "otherbot: nofollow"}),
        "/shared": page("Bob"),
    }
    for _ in ("crawl", "refresh"):
        cli.crawl(site.url, "--concurrency", "1")
        assert "/hidden" not in site.paths
        assert cli.counts() == {"Ann": 1, "Bob": 1}


def test_links_that_log_out_or_change_things_are_left_alone(cli, site):
    actions = ["/logout", "/ucp.php?mode=logout", "/?add-to-cart=7", "/wp-login.php?action=register"]
    site.pages["/"] = page(links=[*actions, "/why-i-log-out-early"])
    cli.crawl(site.url)
    assert site.paths == ["/", "/why-i-log-out-early"]


def test_a_forbidden_seed_is_not_asked_whether_the_site_is_up(cli, site):
    site.pages = {"/robots.txt": "User-agent: *\nDisallow: /private/", "/b/": Answer(status=500)}
    cli.crawl(site.url + "private/", "--seed", site.url + "b/", code=1)
    assert set(site.paths) == {"/b/"}


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("User-agent: other\rDisallow: /x\r\rUser-agent: crawl-and-count/2\rDisallow: /shut\r", "/shut"),
        ("User-agent: *\nCrawl-delay: 0.1\nUser-agent: other\nCrawl-delay: 99\nDisallow: /shut", "/shut"),
        ("User-agent: *\nDisallow: /%73hut", "/shut"),
        ("User-agent: *\nDisallow: /go?to=https%3A%2F%2Fa", "/go?to=https://a"),
        ("User-agent: *\nDisallow: /go?to=https://a", "/go?to=https%3A%2F%2Fa"),
        ("User-agent: *\nDisallow: /100%25", "/100%"),
    ],
)
def test_robots_txt_as_people_write_it(text, path):
    rules = RobotsFile(text)
    assert (rules.allows(f"http://a.test{path}"), rules.allows("http://a.test/x")) == (False, True)
    assert rules.crawl_delay == (0.1 if "Crawl-delay" in text else None)


def test_robots_txt_is_followed_to_another_host_with_no_credentials(cli, site, make_site):
    other = make_site()
    other.pages["/robots.txt"] = "User-agent: *\nDisallow: /0"
    site.blog(2)
    site.pages["/robots.txt"] = redirect(other.url + "robots.txt")
    cli.crawl(site.url, "--auth", "ann:hunter2")
    assert cli.counts() == {"Reader 1": 1}
    assert [visit.headers["Authorization"] for visit in other.visits] == [None]


def test_robots_txt_is_not_followed_from_a_public_address_to_a_private_one(cli, site, make_site):
    inside = make_site()
    site.pages["http://b.test/robots.txt"] = redirect(inside.url + "robots.txt")
    assert "private address" in cli.crawl("http://b.test/", "--proxy", site.url, code=1)
    assert (len(site.visits), inside.visits) == (1, [])
