"""A partial result never looks whole."""

import pytest

from support.web import Answer, article, page

CHALLENGE = "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>"


@pytest.mark.parametrize(
    "answer",
    [
        *(Answer(CHALLENGE, status) for status in (200, 403, 503)),
        Answer("", 202, {"x-amzn-waf-action": "challenge"}),
        Answer("Zugriff verweigert", 403),
        Answer("<script>document.cookie = 'a=1'; location.reload()</script>"),
        Answer("<h1>Please verify you are human</h1><div class=g-recaptcha></div>" + "<a href=#>Menu</a>" * 20),
    ],
    ids=lambda answer: f"{answer.status} {answer.body[:12]}",
)
def test_a_first_crawl_that_is_blocked_is_partial_and_the_next_completes_it(cli, site, answer):
    site.articles(12)
    site.pages |= dict.fromkeys([f"/{number}" for number in range(8)], answer)
    said = cli.crawl(site.url, code=3)
    assert all(text in said for text in ("Not fetched: 8 pages", "--cookies", "--delay", "partial"))
    assert "every page" not in said
    assert (cli.total(), len(site.paths)) == (12, 13)
    site.articles(12)
    cli.crawl(site.url)
    assert cli.total() == 36


def test_a_host_that_challenges_every_request_is_left_alone(cli, site):
    site.articles(200)
    site.pages, site.otherwise = {"/": site.pages["/"]}, Answer(CHALLENGE, 403)
    assert "challenges every request" in cli.crawl(site.url, code=3)
    assert len(site.paths) < 20
    site.articles(200)
    cli.crawl(site.url)
    assert cli.total() == 600


def test_pages_that_are_always_challenged_do_not_keep_a_crawl_from_the_rest(cli, site):
    site.articles(30)
    site.pages |= dict.fromkeys([f"/{number}" for number in range(20)], CHALLENGE)
    for _ in range(2):
        cli.crawl(site.url, "--concurrency", "1", code=3)
    assert cli.total() == 30


def test_a_challenged_seed_names_the_remedy(cli, site):
    site.otherwise = CHALLENGE
    assert "--cookies" in cli.crawl(site.url, code=1)


def test_a_post_about_challenges_and_private_profiles_are_no_block(cli, site):
    site.pages = {"/": page(links=["/1", *(f"/user/{number}" for number in range(9))])}
    site.pages["/1"] = article(1, footer="Checking your browser").replace("Post 1", "Just a moment")
    site.otherwise = Answer(status=403)
    assert "partial" not in cli.crawl(site.url)
    assert cli.total() == 3


def test_later_pages_of_a_thread_that_robots_txt_forbids_make_it_partial(cli, site):
    site.pages = {"/robots.txt": "User-agent: *\nDisallow: /*page=\nDisallow: /*print"}
    site.pages |= {"/": page(links=["/t", "/?page=2"]), "/t": page("Ann", links=["/t?print=1"])}
    assert "partial" not in cli.crawl(site.url)
    site.pages["/t"] = page("Ann", links=["/t?page=2"])
    said = cli.crawl(site.url)
    assert f"Not fetched: 1 page, such as {site.url}t?page=2" in said
    assert "The result is partial" in said
    assert "Partial result" in (cli.out / "report" / "index.html").read_text()


def test_a_site_that_refuses_every_post_is_partial(cli, site):
    site.articles(12)
    site.pages, site.otherwise = {"/": site.pages["/"]}, Answer(status=403)
    assert "Not fetched: 12 pages" in cli.crawl(site.url, code=3)


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("/index.php?topic=1.0", "/index.php?topic=1.15"),
        ("/node/1", "/node/1?page=1"),
        ("/thread-1.html", "/thread-1-page-2.html"),
        ("/discussion/1/rye", "/discussion/1/rye/p2"),
    ],
)
def test_each_platforms_later_pages_are_known(cli, site, first, later):
    site.pages = {"/robots.txt": f"User-agent: *\nDisallow: {later}", "/": page(links=[first])}
    site.pages[first] = page("Ann") + f'<a href="{later}">2</a>'
    assert "The result is partial" in cli.crawl(site.url)
