import pytest

from support.command import wait_until
from support.platforms import WordPressStandIn, as_json
from support.web import Answer, in_turn, page, redirect

API = ("--source", "api")


def intercept(blog, page_number, answer):
    """Give another answer for one page of the API, as long as `answer` gives one."""
    usual = blog.site.otherwise
    blog.site.otherwise = lambda visit: (visit.path.endswith(f"&page={page_number}") and answer(visit)) or usual(visit)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (as_json({"code": "rest_forbidden", "message": "Members only."}, 401), "HTTP 401 (Members only)"),
        (Answer("<html>Blocked by a firewall"), "a web page, not with JSON"),
        (as_json({"hello": "world"}), "not what the reader 'wordpress' expects"),
        (as_json([]), "X-WP-Total"),
        (redirect("http://127.0.0.2:9/"), "--host 127.0.0.2:9"),
    ],
)
def test_a_refusal_says_why_and_names_the_crawler(cli, site, answer, cause):
    intercept(WordPressStandIn(site, 50), 1, lambda _: answer)
    said = cli.crawl(site.url, *API, code=1)
    assert cause in said
    assert "--source crawler" in said


def test_robots_txt_is_obeyed_and_an_unknown_platform_is_named(cli, site):
    WordPressStandIn(site, 50)
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /wp-json/"
    assert "robots.txt forbids" in cli.crawl(site.url, *API, code=1)
    assert site.paths == ["/"]
    site.pages["/"] = page("Ann")
    assert "no sign of a platform" in cli.crawl(site.url, *API, code=1)


def test_a_fault_halfway_is_partial_and_a_kill_resumes_where_it_was(cli, site):
    blog = WordPressStandIn(site, 450)
    intercept(blog, 3, in_turn(Answer(status=429, headers={"Retry-After": "0"}), Answer(status=403), None))
    assert "stopped after 200 comments" in cli.crawl(site.url, *API, code=3)
    intercept(blog, 4, in_turn(site.hang, None))
    site.visits.clear()
    process = cli.start(site.url, "--out", cli.out, *API)
    wait_until(lambda: len(site.paths) == 2)
    process.kill()
    process.communicate()
    site.visits.clear()
    cli.crawl(site.url, *API)
    assert cli.total() == 450
    assert [path[-1] for path in site.paths] == ["4", "5"]


def test_comments_that_are_deleted_during_the_reading_hide_no_others(cli, site):
    blog = WordPressStandIn(site, 350)
    intercept(blog, 3, lambda _: blog.numbers.__setitem__(slice(None), list(range(6, 351))))
    cli.crawl(site.url, *API)
    assert {f"comment-{n}" for n in blog.numbers} <= {each["id"] for each in cli.records()}


def test_a_refresh_follows_the_site_keeps_what_went_and_holds_a_large_loss(cli, site):
    blog = WordPressStandIn(site, 250)
    cli.crawl(site.url, *API)
    blog.numbers = [*range(1, 120), *range(121, 261)]
    assert "10 new comments" in cli.crawl(site.url, *API)
    assert cli.total() == 259
    assert ["Words 120 " in path.read_text() for path in cli.out.glob("history/*.jsonl")] == [True]
    assert len(list(cli.out.glob("comments/*"))) == 3
    blog.numbers = list(range(1, 21))
    assert "no longer gives 239" in cli.crawl(site.url, *API, code=3)
    assert cli.total() == 259
    cli("count", site.url, "--out", cli.out, "--accept-losses")
    assert cli.total() == 20


def test_the_seeds_folder_and_the_filters_choose_the_threads(cli, site):
    site.pages["/2011/"] = WordPressStandIn(site, 300).home
    assert "Left out 210 comments" in cli.crawl(f"{site.url}2011/", *API, "--filter", "-*/post-12")
    assert cli.total() == 90


def test_extractors_of_comments_work_and_those_of_pages_say_that_there_are_none(cli, site, bucket):
    WordPressStandIn(site, 20)
    places = ("--out", cli.out, "--store", bucket.url)
    cli(site.url, *API, *places, "--extract", "comment-words,mentions,replies")
    assert cli.counts("comment-words") == {"words": 20, "reader": 20, "code": 20}
    assert {row["key"] for row in cli.rows("mentions")} == {"Reader"}
    assert sum(row["count"] for row in cli.rows("replies")) == 18
    assert "API was read to its end" in (cli.out / "report" / "index.html").read_text()
    assert "gives only comments" in cli("count", site.url, *places, "--extract", "words", code=1)
    assert not bucket.names("pages/")


def test_batches_are_counted_on_hadoop(cli, site, hadoop):
    WordPressStandIn(site, 120)
    cli.crawl(site.url, *API)
    local = cli.records()
    site.close()
    cli("count", site.url, "--out", cli.out, "--executor", "hadoop")
    assert cli.records() == local


def test_an_option_of_another_source_is_refused(cli, site):
    assert "--api-key does not apply to --source crawler" in cli.crawl(site.url, "--api-key", "x", code=2)
    cli.write("blog.toml", f'seeds = "{site.url}"\nsource = "api"\n[sources.api]\nplatfrom = "x"')
    assert "Did you mean 'platform'" in cli("blog.toml", code=2)


def test_pages_of_another_size_are_all_read_and_a_cache_that_repeats_one_is_noticed(cli, site):
    blog = WordPressStandIn(site, 250)
    blog.size = 50
    cli.crawl(site.url, *API)
    assert cli.total() == 250
    cli.out = cli.folder / "cached"
    intercept(blog, 2, lambda _: blog.answer("/wp-json/wp/v2/comments", {"page": 1}))
    assert "same answer again" in cli.crawl(site.url, *API, code=3)


def test_each_seeds_api_is_read(cli, site, make_site):
    WordPressStandIn(site, 30)
    other = WordPressStandIn(make_site(), 0)
    other.numbers = list(range(501, 511))
    cli.crawl(site.url, *API, "--seed", other.site.url)
    assert cli.total() == 40


def test_each_source_keeps_its_own_account_of_what_is_missing(cli, site):
    blog = WordPressStandIn(site, 30)
    site.pages |= {"/": blog.home + page(links=["/a"]), "/a": Answer(status=400)}
    cli.crawl(site.url, code=3)
    cli.crawl(site.url, *API)
    cli("count", site.url, "--out", cli.out, "--extract", "words", code=3)
    cut = cli.write("cut.xml", '<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>')
    cli("import", site.url, cut, cli.write("a.html", page("Ann")), "--out", cli.out, code=3)
    del site.pages["/a"]
    assert "cut.xml" in cli.crawl(site.url, code=3)
