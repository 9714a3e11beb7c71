from collections import Counter

from crawl_and_count.sites.demo.blog import Blog
from support import needs


def test_the_demo_is_crawled_counted_exactly_and_refreshed(cli):
    written = Counter(comment.author for post in Blog().posts for comment in post.comments)
    for _ in ("crawl", "refresh"):
        cli("demo", "--out", cli.out)
        assert needs.folded(cli.counts()) == needs.folded(written)
        assert len(cli.manifest()) == len(Blog().pages()) - 1
    assert cli.summary()["extractors"][0]["duplicates"] > 1000


def test_techcrunch_counts_imported_pages_without_asking_the_archive(cli, site):
    cli("import", "techcrunch", needs.shared("corpus/pages/techcrunch_2010.html"), "--out", cli.out)
    cli("techcrunch", "--out", cli.out, "--archive", site.url)
    assert not site.visits
    assert sum(cli.counts().values()) == 36
