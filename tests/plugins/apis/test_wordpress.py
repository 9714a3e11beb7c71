"""Against a real WordPress."""

import gzip

import pytest

from support import needs
from support.wordpress import INSTALLATION, running_wordpress


@pytest.fixture(scope="module")
def wordpress():
    if not INSTALLATION.exists():
        needs.lacking("WordPress is not installed: .ci/run lists its packages")
    with running_wordpress(posts=24) as blog:
        yield blog


@pytest.mark.parametrize(
    ("theme", "permalinks"), [("twentytwentyone", "/%year%/%postname%/"), ("twentytwentythree", "")]
)
def test_the_api_the_export_and_a_crawl_each_agree_with_the_database_and_with_one_another(
    cli, wordpress, theme, permalinks
):
    wordpress.choose(theme, permalinks)
    public, url = wordpress.public_ids(), wordpress.url
    export = cli.write("blog.xml.gz", gzip.compress(wordpress.export().encode()))
    wordpress.take_requests()

    cli.crawl(url, "--source", "api")
    by_api, counts = cli.records(), cli.counts()
    assert sorted(each["id"] for each in by_api) == sorted(public)
    assert len(wordpress.take_requests()) <= 10
    assert {"Tom & Jerry", "Anonymous", "Pat O'Brien"} < counts.keys()
    assert all(each["time"].endswith("-05:00") and "\n\n" in each["text"] for each in by_api)
    assert not (cli.out / "pages").exists()

    said = cli.crawl(url)
    assert "--source api takes one request for each 100" in said
    cli("import", url, export, "--out", cli.out)
    cli("count", url, "--out", cli.out)
    assert (cli.records(), cli.counts()) == (by_api, counts)
    assert cli.summary()["extractors"][0]["duplicates"] > 1.8 * len(public)

    cli.out = cli.folder / "exported"
    cli("import", url, export, "--out", cli.out)
    cli("count", url, "--out", cli.out)
    same = ("id", "author", "time", "thread", "parent")
    assert [list(map(each.get, same)) for each in cli.records()] == [list(map(each.get, same)) for each in by_api]
    assert b"mail.invalid" not in cli.stored_bytes()
    assert b"192.0.2.77" not in cli.stored_bytes()
