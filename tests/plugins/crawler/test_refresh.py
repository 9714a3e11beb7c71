import pytest

from support.web import Answer, page, redirect

STAMP = "Wed, 01 May 2024 10:00:00 GMT"


def test_a_refresh_revalidates_finds_new_pages_and_drops_dead_ones(cli, site):
    site.blog(5)
    site.pages["/4"] = lambda visit: Answer(
        page("Reader 4"),
        304 if visit.headers["If-Modified-Since"] == STAMP else 200,
        {"ETag": None, "Last-Modified": STAMP},
    )
    cli.crawl(site.url)
    site.visits.clear()
    site.pages |= {"/0": page("Reader 0", "Late", links=["/new"]), "/new": page("New"), "/1": Answer(status=410)}
    del site.pages["/2"]
    cli.crawl(site.url)
    assert {visit.path for visit in site.visits if visit.status == 304} == {"/", "/3", "/4"}
    assert set(cli.counts()) == {"Reader 0", "Late", "New", "Reader 3", "Reader 4"}
    assert len(list((cli.out / "pages").iterdir())) == 5


@pytest.mark.parametrize("fault", [Answer("<html>", length=9999), Answer(status=500), Answer("")])
def test_a_broken_hub_keeps_its_copy_and_its_children_are_still_refreshed(cli, site, fault):
    site.pages = {"/": page("Hub", links=["/child"]), "/child": page("Ann")}
    cli.crawl(site.url)
    site.pages = {"/": fault, "/child": page("Ann", "Bob")}
    cli.crawl(site.url, code=3)
    assert set(cli.counts()) == {"Hub", "Ann", "Bob"}


@pytest.mark.parametrize("state", ["refusing", "404", "403", "500"])
def test_a_site_that_is_down_changes_nothing(cli, site, state):
    expected = site.blog(8)
    cli.crawl(site.url)
    before = cli.results()
    if state == "refusing":
        site.close()
    else:
        site.pages, site.otherwise = {}, Answer(status=int(state))
    assert state.replace("refusing", "refused") in cli.crawl(site.url, code=1)
    assert cli.results() == before
    cli("count", site.url, "--out", cli.out)
    assert cli.counts() == expected


def test_a_moved_page_is_stored_once_and_a_login_wall_loses_nothing(cli, site):
    expected = site.blog(3)
    cli.crawl(site.url)
    site.pages |= {"/0": redirect("/new", 301), "/new": site.pages["/0"], "/login": page()}
    site.pages |= dict.fromkeys(["/1", "/2"], redirect("/login", 301))
    cli.crawl(site.url, code=3)
    assert cli.counts() == expected
    assert {entry["url"].removeprefix(site.url) for entry in cli.manifest()} == {"", "new", "1", "2", "login"}


def test_a_lost_file_fails_the_count_and_is_fetched_again(cli, site):
    expected = site.blog(3)
    cli.crawl(site.url)
    next((cli.out / "pages").iterdir()).unlink()
    assert "not in the store" in cli("count", site.url, "--out", cli.out, code=1)
    cli.crawl(site.url)
    assert cli.counts() == expected


def test_a_crawl_never_replaces_an_imported_page(cli, site):
    cli.count_files(site.url, {"index.html": page("Deleted since"), "gone.html": page("Gone")})
    site.pages["/"] = page("Ann", links=["/gone.html"])
    cli.crawl(site.url)
    assert set(cli.counts()) == {"Deleted since", "Gone", "Ann"}


def test_a_site_that_turns_to_404_in_mid_refresh_loses_no_page(cli, site):
    expected = site.blog(30)
    cli.crawl(site.url)
    healthy, site.pages = site.pages, {}
    site.visits.clear()
    site.otherwise = lambda visit: healthy[visit.path] if len(site.paths) < 4 else None
    assert "seems to be down" in cli.crawl(site.url, code=3)
    assert cli.counts() == expected
    assert "seems to be down" in cli.crawl(site.url, code=1)
    site.pages = healthy
    cli.crawl(site.url)
    assert cli.counts() == expected


def test_a_page_that_moved_twice_is_stored_once(cli, site):
    site.blog(1)
    cli.crawl(site.url)
    site.pages |= {"/0": redirect("/b", 301), "/b": redirect("/c", 308), "/c": page("Moved")}
    cli.crawl(site.url)
    assert cli.counts() == {"Moved": 1}


@pytest.mark.parametrize("moves", [{}, {f"/{number}": redirect(f"/{number}/", 301) for number in range(9)}])
def test_broken_permalinks_behind_a_working_home_page_lose_nothing(cli, site, moves):
    site.articles(9)
    cli.crawl(site.url)
    site.pages = {"/": site.pages["/"]} | moves
    assert "Held: 9 pages" in cli.crawl(site.url, code=3)
    assert cli.total() == 27
    cli.crawl(site.url, "--accept-losses")
    assert (cli.total(), len(cli.history())) == (0, 9)


def test_broken_permalinks_lose_nothing_under_a_depth_limit(cli, site):
    expected = site.blog(12)
    site.pages["/0"] = page("Reader 0", links=[f"/deep{number}" for number in range(12)])
    site.otherwise = page()
    cli.crawl(site.url)
    site.pages, site.otherwise = {"/": site.pages["/"]}, None
    cli.crawl(site.url, "--max-depth", "1", code=3)
    assert cli.counts() == expected


def test_pages_that_each_get_shorter_are_refreshed_within_the_page_limit(cli, site):
    expected = site.blog(20)
    tidied = dict(site.pages)
    site.pages |= {f"/{number}": page(f"Reader {number}", "Spam") for number in range(20)}
    cli.crawl(site.url)
    site.pages = tidied
    cli.crawl(site.url, "--max-pages", "6")
    assert sum(b"Spam" in file.read_bytes() for file in (cli.out / "pages").iterdir()) == 15
    cli.crawl(site.url)
    assert cli.counts() == expected


def test_a_login_page_is_told_from_many_pages_that_shrink_around_it_on_s3(cli, site, bucket):
    expected = site.blog(50)
    site.pages = {path: html + "<p>An old theme's footer" * 50 for path, html in site.pages.items()}
    cli.crawl(site.url, "--store", bucket.url)
    site.blog(50)
    site.pages |= dict.fromkeys(["/0", "/24", "/49"], "<p>Please log in") | {"/1": page("Reader 1", "New")}
    cli.crawl(site.url, "--store", bucket.url, code=3)
    assert cli.counts() == expected | {"New": 1}


def test_a_login_page_is_recognised_across_interrupted_runs(cli, site):
    expected = site.blog(4)
    cli.crawl(site.url, "--concurrency", "1")  # a refresh asks in the order in which the pages were stored
    site.pages |= dict.fromkeys(["/0", "/1", "/3"], "<p>Please log in")
    healthy, site.pages["/2"] = site.pages["/2"], Answer(status=503, headers={"Retry-After": "3"})
    cli.crawl(site.url, "--concurrency", "1", "--max-time", "2", code=3)
    assert cli.counts() == expected
    site.pages["/2"] = healthy
    assert "Held: 3 pages" in cli.crawl(site.url, code=3)
    assert cli.counts() == expected


def test_a_login_page_does_not_stop_refreshes_under_a_page_limit(cli, site):
    site.blog(20)
    cli.crawl(site.url, "--max-pages", "10")
    site.pages |= dict.fromkeys(["/1", "/2", "/3"], "<p>Please log in")
    cli.crawl(site.url, "--max-pages", "10", code=3)
    site.pages["/7"] = page("Reader 7", "New")
    cli.crawl(site.url, "--max-pages", "10", code=3)
    assert {"Reader 1", "New"} <= set(cli.counts())


def test_the_pages_of_a_thread_that_shrinks_to_one_are_refreshed(cli, site):
    paths = ["/p", "/p/comment-page-2", "/p/comment-page-3"]
    site.pages = {"/": page(links=paths)} | {path: page("Ann", f"Spam {path}") for path in paths}
    cli.crawl(site.url)
    site.pages |= dict.fromkeys(paths, page("Ann"))
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1}


def test_copies_that_all_get_shorter_are_refreshed(cli, site):
    for names in (["Ann", "Spam"], ["Ann"]):
        site.pages = dict.fromkeys(["/", "/a", "/b", "/c"], page(*names, links="abc"))
        cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1}


def test_a_lost_file_that_cannot_be_fetched_again_is_reported_and_blocks_no_count(cli, site):
    site.blog(2)
    cli.crawl(site.url)
    guid = next(entry["guid"] for entry in cli.manifest() if entry["url"].endswith("/0"))
    (cli.out / "pages" / f"{guid}.html").unlink()
    site.pages["/0"] = Answer(status=403)
    assert "is lost" in cli.crawl(site.url, code=3)
    assert cli.counts() == {"Reader 1": 1}


def test_a_dead_page_is_dropped_from_a_site_that_answers_203(cli, site):
    site.pages = {"/": Answer(page("Ann", links=["/a"]), 203), "/a": page("Bob")}
    cli.crawl(site.url)
    del site.pages["/a"]
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1}


def test_stored_pages_that_a_new_filter_refuses_are_pointed_out(cli, site):
    site.blog(3)
    cli.crawl(site.url)
    assert "Write -*/1" in cli.crawl(site.url, "--filter", "-/1", code=2)
    assert "includes 1 stored page that" in cli.crawl(site.url, "--filter", "-*/1")
