import re

from support.web import page


def test_new_writes_a_file_that_works_and_whose_examples_work(cli, site):
    expected = site.blog(3)
    site.pages["/"] += '<title>A "quoted" \\ title\n[x]</title>'
    assert "wordpress found 3 comments" in cli("new", "blog", site.url, "--delay", "0")
    file = cli.folder / "sites" / "blog.toml"
    file.write_text(re.sub(r"(?m)^# (?=\[|item|key|id|date|max_)", "", file.read_text()))
    cli("blog", "--out", cli.out)
    assert cli.counts() == expected
    assert cli.summary()["title"] == 'A "quoted" \\ title [x]'
    assert "exists already" in cli("new", "blog", site.url, code=2)


def test_try_on_a_file_a_url_and_stored_pages(cli, site):
    site.blog(2)
    assert re.search(r"1  Ann +#comment-", cli("try", site.url, cli.write("a.html", page("Ann"))))
    assert "Reader 1" in cli("try", site.url, site.url + "1")
    assert not (cli.folder / "crawls").exists()
    cli("crawl", site.url, "--delay", "0")
    site.visits.clear()
    said = cli("try", site.url, "--extract", "comment-authors,link-texts")
    assert all(text in said for text in ("Reader 0", "by the rule wordpress", "link-texts: 2 links", "nothing found"))
    assert site.visits == []


def test_try_sends_no_secret_to_another_origin(cli, site, make_site):
    other = make_site()
    other.pages["/"] = page("Bob")
    cli.write("sites/blog.toml", f'seeds = "{site.url}"\nauth = "ann:hunter2"')
    assert "Bob" in cli("try", "blog", other.url)
    assert not any(visit.headers["Authorization"] for visit in other.visits)


def test_an_honest_zero(cli):
    assert "crawl-and-count try" in cli.count_files("techcrunch", {"a.html": "<p>No comments"})
    assert "loaded by a script (Disqus)" in cli.count_files("techcrunch", {"b.html": '<div id="disqus_thread">'})
    cli("report", "techcrunch", "--out", cli.out)
    assert "loaded by a script (Disqus)" in (cli.out / "report" / "index.html").read_text()
