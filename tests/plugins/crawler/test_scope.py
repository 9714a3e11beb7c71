import os
import re
import ssl
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Site, UsageError, origin_of
from crawl_and_count.plugins.crawler.scope.filters import Filter
from crawl_and_count.plugins.crawler.scope.scope import Scope
from support import needs
from support.web import Answer, in_turn, page, redirect


def test_it_keeps_to_the_seeds_origin_and_folder_on_every_hop(cli, site, make_site):
    other, secret = make_site(), cli.write("secret.html", page("Secret"))
    elsewhere = [other.url, "/outside", "/blog-two/", secret.as_uri(), f"ftp://{other.host}/", "data:text/html,x"]
    site.pages = {f"/blog/jump{number}": redirect(url) for number, url in enumerate(elsewhere)}
    site.pages["/blog/retried"] = in_turn(Answer(status=503), redirect(other.url))
    site.pages["/blog/"] = page("Ann", links=[*elsewhere, *site.pages])
    site.pages["/blog"] = redirect("/blog/", 301)
    cli.crawl(site.url + "blog")
    assert other.visits == []
    assert all(path == "/blog" or path.startswith("/blog/") for path in site.paths)
    assert cli.counts() == {"Ann": 1}


def test_a_seed_that_redirects_to_another_host_names_the_option(cli, site, make_site):
    other = make_site()
    other.pages["/"] = page("Ann")
    site.pages["/"] = redirect(other.url)
    assert f"--host {other.host}" in cli.crawl(site.url, code=1)
    assert other.visits == []
    cli.crawl(site.url, "--host", other.host)
    assert cli.counts() == {"Ann": 1}


@pytest.fixture
def secure_site(make_site, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = [needs.program("openssl"), *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    return make_site(tls=tls), certificate


def test_certificates_are_checked_and_a_seed_may_move_to_https(cli, site, secure_site):
    secure, certificate = secure_site
    expected = secure.blog(2)
    assert "certificate is not valid" in cli.crawl(secure.url, code=1)
    site.pages = {"/": redirect(secure.url, 301), "/robots.txt": redirect(secure.url + "robots.txt", 301)}
    cli.env["SSL_CERT_FILE"] = str(certificate)
    for _ in ("crawl", "refresh"):
        cli.crawl(site.url)
        assert cli.counts() == expected
    assert len(cli.manifest()) == 3


def test_a_seed_may_move_to_www(cli, site):
    site.pages = {
        "http://blog.test/": redirect("http://www.blog.test/", 301),
        "http://www.blog.test/": page(links=["http://blog.test/a", "http://shop.blog.test/"]),
        "http://www.blog.test/a": page("Ann"),
    }
    cli.crawl("http://blog.test/", "--proxy", site.url)
    assert cli.counts() == {"Ann": 1}
    assert not any("shop" in path for path in site.paths)


def test_filters_narrow_and_widen_but_never_to_another_host(cli, site, make_site):
    other = make_site()
    site.pages["/blog/"] = page(links=["tag/a", "TAG/keep", "/about", other.url + "about"])
    site.otherwise = page()
    cli.crawl(site.url + "blog/", "--filter", "-*/tag/*", "--filter", "+*/keep +*/about")
    assert sorted(site.paths) == ["/about", "/blog/", "/blog/TAG/keep"]
    assert other.visits == []


@pytest.mark.parametrize(
    ("pattern", "place", "matches"),
    [
        ("*.gif", "a.com/x/y.GIF", True),
        ("*.gif", "a.com/y.gif.html", False),
        ("a.com/*[file].html", "a.com/x.html", True),
        ("a.com/*[name].html", "a.com/d/x.html", False),
        ("a.com/*[path]", "a.com/d/x.html", True),
        ("a.com/*[path]", "a.com/d/x?y", False),
        ("a.com/*[a-z]/", "a.com/abc/", True),
        ("a.com/*[a-c,0-9,_]", "a.com/a_1d", False),
        ("*.html*[]", "a.com/x.html?y", False),
        ("*.html*[]", "a.com/x.html", True),
        ("https://a.com/x?y=[1]", "a.com/x?y=[1]", True),
        ("*a" * 30 + "b", "a" * 1500, False),
    ],
)
def test_httrack_patterns(pattern, place, matches):
    assert Filter(f"+{pattern}").matches(place) is matches


@given(st.from_regex(r"[ab*][ab/*]{0,6}", fullmatch=True), st.text("ab/", max_size=9))
def test_a_star_spans_anything(pattern, place):
    assert Filter(f"-{pattern}").matches(place) == bool(re.fullmatch(pattern.replace("*", ".*"), place))


@pytest.mark.parametrize("rule", ["*.gif", "-mime:image/*", "-*[<100]", "+*[param]", "-*(a)"])
def test_other_filter_forms_are_refused_by_name(rule):
    with pytest.raises(UsageError, match=re.escape(rule)):
        Filter(rule)


def test_a_wildcard_host_admits_subdomains_and_no_lookalike():
    scope = Scope(Site(name="a", seeds=["https://a.test/"], hosts=["*.b.test"]))
    assert scope.refusal("https://x.b.test/") is None
    assert all(map(scope.refusal, ["https://xb.test/", "https://b.test.evil.test/", "https://b.test:8443/"]))


def test_a_depth_limit_loses_no_page_to_a_slow_short_cut(cli, site):
    site.pages = {
        "/": page(links=["/slow", "/fast"]),
        "/slow": lambda _: time.sleep(1) or page(links=["/target"]),
        "/fast": page(links=["/middle"]),
        "/middle": page(links=["/target"]),
        "/target": page(links=["/deepest"]),
        "/deepest": page("Ann", links=["/too-deep"]),
    }
    cli.crawl(site.url, "--max-depth", "3")
    assert cli.counts() == {"Ann": 1}
    assert "/too-deep" not in site.paths


def test_a_page_limit_is_exact_holds_on_a_second_run_and_can_be_raised(cli, site):
    expected = site.blog(20)
    for _ in range(2):
        cli.crawl(site.url, "--max-pages", "5")
        assert cli.summary()["stored"] == 5
        assert "--max-pages" in cli.summary()["ended"]
    site.visits.clear()
    cli.crawl(site.url)
    assert cli.counts() == expected
    assert len(site.paths) == 16


def test_limits_on_bytes_and_time_are_no_failure(cli, site):
    site.blog(50)
    cli.crawl(site.url, "--max-bytes", "2kB")
    assert "--max-bytes" in cli.summary()["ended"]
    site.pages["/49"] = site.hang
    cli.crawl(site.url, "--max-time", "3s")
    assert "--max-time" in cli.summary()["ended"]


def test_why_explains_each_fate(cli, site):
    site.pages = {"/": page(links=["/a", "/shut", "/gone", "/tag/x"]), "/a": page()}
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /shut"
    cli.crawl(site.url, "--filter", "-*/tag/*")
    answers = {
        "/a?utm_source=x": f"Found on {site.url}",
        "/shut": "forbidden by robots.txt",
        "/gone": "HTTP 404",
        "/tag/x": "refused by the filter -*/tag/*",
        "/unlinked": "no page or sitemap",
        "http://elsewhere.test/": "another host",
    }
    for url, answer in answers.items():
        assert answer in cli("why", site.url, url, "--out", cli.out)


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="needs Linux's /proc")
def test_no_console_listens_during_a_crawl(cli, site):
    listening = []

    def inspect(_):
        sockets = {os.readlink(fd) for fd in Path(f"/proc/{process.pid}/fd").iterdir()}
        table = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        listening.append([row for row in table if row[3] == "0A" and f"socket:[{row[9]}]" in sockets])
        return page()

    site.pages["/"] = inspect
    process = cli.start("crawl", site.url)
    cli.finish(process)
    assert listening == [[]]


@pytest.mark.parametrize(
    "target", ["https://www.a.test/blog/", "http://a.test/blog/?lang=en", "http://a.test/blog/en/"]
)
def test_a_seed_that_redirects_into_its_own_folder_keeps_to_it(target):
    scope, origin = Scope(Site(name="a", seeds=["http://a.test/blog"])), origin_of(target)
    scope.follow_seed("http://a.test/blog", target)
    assert not scope.refusal(f"{origin}/blog/post")
    assert scope.refusal(f"{origin}/shop/post")


def test_with_and_without_www_is_one_site(cli, site):
    site.pages = {
        "http://b.test/": page(links=["http://www.b.test/", "http://www.b.test/a", "http://shop.b.test/"]),
        "http://www.b.test/a": page("Ann", links=["http://b.test/a"]),
    }
    cli.crawl("http://b.test/", "--proxy", site.url)
    assert cli.counts() == {"Ann": 1}
    assert [path for path in site.paths if "robots" not in path] == list(site.pages)


def test_a_sid_that_numbers_threads_is_kept(cli, site):
    site.pages["/"] = page(links=["/view.php?sid=1", "/view.php?sid=2", f"/view.php?sid={'0f' * 16}"])
    site.otherwise = lambda visit: page(visit.path)
    cli.crawl(site.url)
    assert set(cli.counts()) == {"/view.php?sid=1", "/view.php?sid=2", "/view.php"}


def test_a_seed_with_no_slash_is_a_folder_even_with_no_redirect(cli, site):
    site.otherwise = page(links=["/blog/a", "/other/", "/blog-two/"])
    cli.crawl(site.url + "blog")
    assert site.paths == ["/blog", "/blog/a"]


@pytest.mark.parametrize("target", ["http://b.test/en/blog/", "http://blog.b.test/"])
def test_the_scope_moves_with_a_seeds_redirect_and_credentials_do_not(cli, site, target):
    site.pages = {"http://b.test/blog/": redirect(target), target: page(links=["a", "http://b.test/shop/"])}
    site.pages[f"{target}a"] = page("Ann")
    for _ in ("crawl", "refresh"):
        assert f"the crawl covers {target}" in cli.crawl("http://b.test/blog/", "--proxy", site.url, "--auth", "a:b")
        assert cli.counts() == {"Ann": 1}
    assert "http://b.test/shop/" not in site.paths
    assert all(bool(visit.headers["Authorization"]) == visit.path.startswith("http://b.test") for visit in site.visits)


@pytest.mark.parametrize("target", ["/", "/login?next=/blog/"])
def test_the_scope_moves_to_no_home_page_or_login(cli, site, target):
    site.pages["/blog/"], site.otherwise = redirect(target), page("Ann")
    assert "redirects to" in cli.crawl(site.url + "blog/", code=1)
