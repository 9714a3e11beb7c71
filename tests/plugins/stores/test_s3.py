import shutil

from support.web import page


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
