"""A refresh never destroys a page."""

import re
import secrets
import time
import uuid

import pytest

from support.web import Answer, article, page, redirect

PARKED = "<title>For sale</title>" + "".join(
    f'<p><a href="/ad{n}">Offer</a> Buy this fine domain, lot {n}.' for n in range(99)
)
WALLS = {
    "login": lambda _: f'<title>Log in</title><form><input value="{secrets.token_hex()}"><input type=password></form>',
    "challenge": lambda _: f"<title>Just a moment...</title><p>Checking your browser. Ray ID: {secrets.token_hex(8)}",
    "parked": PARKED,
    "forbidden": Answer(status=403),
    "redirect": redirect("/"),
    "another post": article(99),
    "elsewhere": redirect("http://parked.test/"),
}


@pytest.mark.parametrize("wall", WALLS)
def test_pages_behind_a_wall_are_held_until_they_are_back(cli, site, wall):
    site.articles(12)
    cli.crawl(site.url)
    site.pages = {"/": site.pages["/"]}
    site.otherwise = WALLS[wall]
    for _ in range(2):
        said = cli.crawl(site.url, code=3)
        assert f"Held: 12 pages, such as {site.url}" in said
        assert "--accept-losses" in said
        assert (cli.total(), len(cli.manifest()), cli.history()) == (36, 13, [])
    assert "Held: 12 pages" in (cli.out / "report" / "index.html").read_text()
    site.articles(12)
    cli.crawl(site.url)
    assert cli.total() == 36


@pytest.mark.parametrize("wall", ["login", "challenge", "parked"])
def test_a_wall_before_the_home_page_too(cli, site, wall):
    site.articles(30)
    cli.crawl(site.url)
    site.pages, site.otherwise = {}, WALLS[wall]
    cli.crawl(site.url, code=3)
    assert cli.total() == 90


@pytest.mark.parametrize("command", ["run", "count"])
def test_an_error_on_two_posts_is_held_until_the_loss_is_accepted(cli, site, command):
    site.articles(12)
    cli.crawl(site.url)
    site.pages |= dict.fromkeys(["/3", "/4"], "<h1>Database error</h1>")
    cli.crawl(site.url, code=3)
    assert cli.total() == 36
    assert "Held: lost all its comments" in cli("why", site.url, "/3", "--out", cli.out)
    cli(command, site.url, "--out", cli.out, "--accept-losses", *["--delay", "0"] * (command == "run"))
    assert (cli.total(), sorted(cli.history())) == (30, [article(3), article(4)])
    cli.crawl(site.url)
    assert len(list((cli.out / "pages").iterdir())) == len(cli.manifest())


def test_an_article_with_no_comments_is_held_too(cli, site):
    site.pages = {"/": page(links=["/1"]), "/1": article(1, names=())}
    cli.crawl(site.url)
    site.pages["/1"] = PARKED
    assert "lost most of its text" in cli.crawl(site.url, code=3)


@pytest.mark.parametrize("store", ["disk", "s3"])
def test_real_change_gets_through_and_what_it_removes_is_kept(cli, site, request, store):
    bucket = request.getfixturevalue("bucket") if store == "s3" else None
    options = ["--store", bucket.url] if bucket else []
    site.articles(40)
    site.pages["/1"] = spammed = article(1, ["Ann", "Bob", "Cy", "Spam"])
    cli.crawl(site.url, *options)
    site.articles(40)
    site.pages["/2"] = article(2, ["Ann", "Bob", "Cy", "Di"])
    del site.pages["/39"]
    site.pages = {path: f"<nav>New menu</nav><main>{html}</main>" for path, html in site.pages.items()}
    cli.crawl(site.url, *options)
    assert cli.counts() == {"Ann": 39, "Bob": 39, "Cy": 39, "Di": 1}
    kept = (
        [bucket.get(name).decode() for name in bucket.names("history/") if name.endswith("html")]
        if bucket
        else cli.history()
    )
    assert sorted(kept) == [spammed, article(39)]


def test_a_list_of_the_latest_posts_may_change_wholly(cli, site):
    def latest(numbers):
        return "<title>Blog</title>" + "".join(f'<a href="/{n}">More</a>{article(n, ())[21:]}' for n in numbers)

    site.articles(6)
    for numbers in ((0, 1, 2), (3, 4, 5)):
        site.pages["/"] = latest(numbers)
        cli.crawl(site.url)
    assert cli.total() == 18


def test_tokens_and_clocks_add_nothing_to_the_history(cli, site):
    def served(visit):
        footer = (
            f"<p>Now: {time.ctime(time.time() + len(site.visits) * 3e6)}<p>Request {uuid.uuid4()}"
            f"<p>{len(site.visits)} views<p>In total there are {len(site.visits)} users online :: 2 registered,"
            " 0 hidden and 3 guests (based on users active over the past 5 minutes)"
            f'<p>Made in {time.monotonic()} s, {len(site.visits)} minutes ago<input value="{secrets.token_urlsafe()}">'
            f'<a href="/logout?token={secrets.token_hex()}">Out</a><script>now = {time.time()}</script>'
        )
        return article(int(visit.path[1:]), footer=footer)

    site.pages["/"], site.otherwise = page(links=["/1", "/2"]), served
    for _ in range(3):
        cli.crawl(site.url)
    assert not (cli.out / "history").exists()


def test_a_damaged_page_is_never_counted_and_is_fetched_whole(cli, site):
    site.articles(3)
    cli.crawl(site.url)
    file = cli.out / "pages" / f"{cli.manifest()[-1]['guid']}.html"
    file.write_bytes(file.read_bytes()[:-200])
    assert "no longer matches its digest" in cli("count", site.url, "--out", cli.out, code=1)
    cli.crawl(site.url)
    assert cli.total() == 9


def test_a_damaged_import_is_mended_by_importing_again_or_left_out(cli):
    cli.count_files("techcrunch", {"a.html": page("Ann"), "b.html": page("Bob")})
    file = cli.out / "pages" / f"{cli.manifest()[0]['guid']}.html"
    file.write_text("<p>")
    cli.count_files("techcrunch", {})
    assert cli.total() == 2
    file.write_text("<p>")
    cli("count", "techcrunch", "--out", cli.out, "--accept-losses")
    assert cli.counts() == {"Bob": 1}


def test_a_wall_that_shows_the_first_comment_is_held(cli, site):
    site.articles(3)
    cli.crawl(site.url)
    site.pages["/1"] = re.sub(r"<p>.*?</p>", "Log in to read", article(1, ["Ann"]), count=1)
    cli.crawl(site.url, code=3)
    assert cli.total() == 9


def test_posts_that_all_turn_to_404_are_held_however_many_lists_stay(cli, site):
    site.articles(4)
    tags = {f"/tag/{number}": page(links=[f"/{number % 4}"]) for number in range(60)}
    tags["/"] = page(links=list(tags))
    site.pages |= tags
    cli.crawl(site.url)
    site.pages = tags
    cli.crawl(site.url, code=3)
    assert cli.total() == 12


@pytest.mark.parametrize("after", ["<td>Flour 900 grams<td>2013<td>7", "<td>Flour 500 grams"])
def test_figures_that_change_or_go_are_kept(cli, site, after):
    site.pages["/"] = before = "<article><table><td>Flour 500 grams<td>2013<td>7</table></article>"
    cli.crawl(site.url)
    site.pages["/"] = f"<article><table>{after}</table></article>"
    cli.crawl(site.url)
    assert cli.history() == [before]


def test_a_damaged_page_that_comes_back_as_an_error_is_reported(cli, site):
    site.articles(3)
    cli.crawl(site.url)
    entry = next(entry for entry in cli.manifest() if entry["url"].endswith("/1"))
    (cli.out / "pages" / f"{entry['guid']}.html").write_text("")
    site.pages["/1"] = "Database error"
    assert "damaged" in cli.crawl(site.url, code=3)


def test_records_that_were_cut_short_fail_the_report(cli, site):
    site.articles(3)
    cli.crawl(site.url)
    (cli.out / "records" / "comments.jsonl").write_text("")
    assert "was written with 9 comments" in cli("report", site.url, "--out", cli.out, code=1)
