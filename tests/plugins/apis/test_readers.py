import pytest

from support.platforms import Blogger, Discourse, Disqus, WordPressCom
from support.web import page


def numbers(cli):
    return sorted(int(each["id"].rpartition("-")[2]) for each in cli.records())


def record(cli, name):
    return next(each for each in cli.records() if each["id"] == name)


def test_wordpress_com_is_read_past_an_empty_page_and_without_pingbacks(cli, site, make_site):
    hosted = WordPressCom(make_site(), 250)
    site.pages["/"] = hosted.home
    cli.crawl(site.url, "--source", "api", "--api-origin", hosted.site.url, "--header", "X-Token: for-the-site-alone")
    assert numbers(cli) == [n for n in range(1, 251) if n % 5 and not 100 < n <= 200]
    assert record(cli, "comment-2").items() >= {"title": "A & B", "parent": "comment-1"}.items()
    assert not any(visit.headers["X-Token"] for visit in hosted.site.visits)


@pytest.mark.parametrize("has_windows", [False, True])
def test_discourse_is_read_to_its_first_post_within_its_limit(cli, site, has_windows):
    Discourse(site, 260).has_windows = has_windows
    cli.crawl(site.url, "--source", "api")
    records = cli.records()
    assert sorted(int(each["text"].split()[1]) for each in records) == [
        n for n in range(1, 261) if n != 7 and not 60 < n <= 190
    ]
    assert records[0].items() >= {"opens": True, "author": "reader1", "thread": f"{site.url}forum/t/a-topic/0"}.items()
    assert records[1]["parent"] == records[0]["id"]
    assert len(site.paths) <= 7
    assert sum(gaps := site.gaps()[2:]) / len(gaps) >= 0.3


def test_a_crawl_of_discourse_keeps_to_its_limit_and_its_posts_are_those_of_the_api(cli, site):
    forum = Discourse(site, 3)
    posts = "".join(
        f'<div id="post_{n}" class="crawler-post"><span class="creator"><span itemprop="name">reader{n}</span></span>'
        f'<time datetime="2020-02-03T04:05:06Z"></time><div class="post" itemprop="text"><p>Words {n}</p></div></div>'
        for n in (1, 2, 3)
    )
    site.pages |= {"/": forum.home + page(links=["/forum/t/a-topic/0", *"abcd"]), "/forum/t/a-topic/0": posts}
    assert "This site uses Discourse" in cli.crawl(site.url)
    assert sum(gaps := site.gaps()[2:]) / len(gaps) >= 0.3
    crawled = numbers(cli)
    cli.crawl(site.url, "--source", "api")
    assert numbers(cli) == crawled == [1, 2, 3]


def test_blogger_gives_titles_and_parents_and_a_feed_that_ends_early_is_partial(cli, site):
    blog = Blogger(site, 200)
    blog.feed_ends_at = 150
    assert "ends after 150 of 200 comments" in cli.crawl(site.url, "--source", "api", code=3)
    blog.feed_ends_at = None
    cli.crawl(site.url, "--source", "api")
    assert numbers(cli) == [n for n in range(1, 201) if n != 7]
    assert record(cli, "comment-12").items() >= {"title": "Post 1", "parent": "comment-11", "text": "Words\n12"}.items()
    assert b"mail.invalid" not in cli.stored_bytes()


def test_disqus_takes_a_key_that_stays_secret_and_resumes_after_its_hourly_limit(cli, site):
    disqus, options = Disqus(site, 350), ("--source", "api", "--api-origin", site.url)
    assert "DISQUS_API_KEY" in cli.crawl(site.url, *options, code=2)
    said = cli.crawl(site.url, *options, "--api-key", "wr0ngKey0123456789", code=1)
    assert "Invalid API key" in said
    assert "wr0ngKey" not in said
    cli.env["DISQUS_API_KEY"], disqus.requests_left = disqus.key, 2
    assert "hourly limit" in cli.crawl(site.url, *options, code=3)
    assert "Partial" in (cli.out / "report" / "index.html").read_text()
    disqus.requests_left = 2
    cli.crawl(site.url, *options)
    assert numbers(cli) == [n for n in range(1, 351) if n != 7]
    assert not any(private in cli.stored_bytes() for private in (disqus.key.encode(), b"mail.invalid", b"192.0.2.77"))
