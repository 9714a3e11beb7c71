import base64
import re

import pytest

from support.web import Answer, page, redirect

SECRETS = [b"hunter2", b"token-77", b"member-42", b"rotated-9", base64.b64encode(b"ann:hunter2")]
COOKIES = "# Netscape HTTP Cookie File\n#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\tmember-42\n"


def test_secrets_go_to_the_sites_own_origin_and_into_no_file(cli, site, make_site):
    other = make_site()
    other.otherwise = page("Bob")
    site.pages["/"] = Answer(page("Ann", links=["/jump", other.url]), headers={"Set-Cookie": "fresh=rotated-9"})
    site.pages["/jump"] = redirect(other.url + "landing")
    cli.write("cookies.txt", COOKIES)
    cli.env["TOKEN"] = "token-77"
    arguments = [site.url.replace("//", "//ann:hunter2@"), "--out", cli.out]
    said = cli(*arguments, "--host", other.host, "--cookies", "cookies.txt", "--header", "X-Key: ${TOKEN}")
    said += cli("bundle", *arguments)

    sent = site.visits[-1].headers
    assert sent["Authorization"] == f"Basic {SECRETS[-1].decode()}"
    assert sent["X-Key"] == "token-77"
    assert set(sent["Cookie"].split("; ")) == {"session=member-42", "fresh=rotated-9"}
    assert sorted(other.paths) == ["/", "/landing"]
    ours = [path for path in cli.out.rglob("*") if path.is_file() and "lib" not in path.relative_to(cli.out).parts]
    texts = [said.encode(), *(bytes(visit.headers) for visit in other.visits), *(path.read_bytes() for path in ours)]
    assert not [secret for secret in SECRETS for text in texts if secret in text]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + COOKIES.replace("\n", "\r\n\r\n"),
        "127.0.0.1  false  /  false  4102444800.5  session  member-42",
        COOKIES + "127.0.0.1\tFALSE\t/\tFALSE\t1000\texpired\tx\n127.0.0.1\tFALSE\t/\tTRUE\t0\tsecure\tx",
    ],
)
def test_cookie_files_as_people_save_them(cli, site, text):
    site.blog(0)
    cli.crawl(site.url, "--cookies", cli.write("cookies.txt", text))
    assert site.visits[-1].headers["Cookie"] == "session=member-42"


def test_a_file_that_is_no_cookie_file_is_named_but_not_quoted(cli, site):
    said = cli.crawl(site.url, "--cookies", cli.write("cookies.json", '[{"value": "member-42"}]'), code=2)
    assert "line 1" in said
    assert "member-42" not in said


def test_a_header_cannot_smuggle_another(cli, site):
    assert "one line" in cli.crawl(site.url, "--header", "X-A: b\r\nX-C: d", code=2)


def test_a_proxy_gets_its_password_and_errors_do_not_show_it(cli, site):
    site.pages["http://blog.test/"] = page("Ann")
    proxy = site.url.replace("//", "//ann:hunter2@")
    cli.crawl("http://blog.test/", "--proxy", proxy)
    assert site.visits[-1].headers["Proxy-Authorization"] == f"Basic {SECRETS[-1].decode()}"
    said = cli.crawl("https://blog.test/", "--proxy", proxy, code=1)
    assert "the proxy refused" in said
    assert "hunter2" not in said


def everything_shared(cli):
    return b"".join(
        path.read_bytes() for name in ("counts", "records", "report") for path in (cli.out / name).iterdir()
    )


@pytest.mark.parametrize("given_as", ["seed", "header"])
def test_a_token_that_the_site_repeats_is_sent_back_and_shown_nowhere(cli, site, given_as):
    token, sent = "tok/77+abc", "tok%2F77%2Babc"
    links = [f"/post?access_token={sent}", f"/dead?t={sent}"]
    site.pages = dict.fromkeys(["/", f"/?access_token={sent}"], page(links=links))
    site.pages[links[0]] = page(
        "Ann", links=links, head=f'<title>As {token}</title><link rel=canonical href="{links[0]}">'
    )
    seed = f"{site.url}?access_token={sent}" if given_as == "seed" else site.url
    options = ["--header", f"X-Key: {token}"] * (given_as == "header")
    said = cli(seed, "--delay", "0", *options)
    (cli.out,) = (cli.folder / "crawls").iterdir()
    said += (
        cli(seed, "--delay", "0", *options)
        + cli("count", site.url, "--extract", "link-texts")
        + cli("report", site.url)
    )
    assert cli.counts() == {"Ann": 1}
    assert site.paths.count(links[0]) == 2
    assert not re.search(rb"77(\+|%2B|-2B)abc", everything_shared(cli) + said.encode() + bytes(cli.out))


def test_a_token_in_a_store_of_0_2_0_is_no_longer_shown(cli, site, release_0_2_0):
    seed = f"{site.url}?access_token=token-77"
    site.otherwise = page("Ann", links=["/a?access_token=token-77"])
    cli.env["PYTHONPATH"] = str(release_0_2_0)
    cli.crawl(seed)
    del cli.env["PYTHONPATH"]
    for command in (("report",), ("run", "--delay", "0")):
        assert "token-77" not in cli(command[0], seed, "--out", cli.out, *command[1:])
        assert b"token-77" not in everything_shared(cli)
    assert len(cli.manifest()) == 2


def test_new_leaves_a_seeds_token_to_the_environment(cli, site):
    site.pages["/?access_token=token-77"] = page("Ann")
    assert "Set ACCESS_TOKEN" in cli("new", "blog", f"{site.url}?access_token=token-77", "--delay", "0")
    assert "token-77" not in (cli.folder / "sites" / "blog.toml").read_text()
    assert "ACCESS_TOKEN is not set" in cli.crawl("blog", code=2)
    cli.env["ACCESS_TOKEN"] = "token-77"
    cli.crawl("blog")
    assert cli.counts() == {"Ann": 1}


def test_a_password_that_is_a_name_changes_no_count(cli, site):
    site.pages["/"] = page("Marguerite")
    cli.crawl(site.url, "--auth", "ann:Marguerite")
    assert cli.counts() == {"Marguerite": 1}


def test_a_session_that_the_site_renews_is_hidden_too(cli, site):
    old, new = "aa11" * 8, "9f8e" * 8
    links = [f"/p?key={new}", f"/q?sid={new}"]
    site.pages["/"] = Answer(page(links=links), headers={"Set-Cookie": f"member={new}; Path=/"})
    site.pages |= {f"/p?key={new}": page("Ann"), "/q": page("Bob")}
    cli.crawl(site.url, "--cookies", cli.write("cookies.txt", f"127.0.0.1\tFALSE\t/\tFALSE\t0\tmember\t{old}\n"))
    assert cli.counts() == {"Ann": 1, "Bob": 1}
    assert new.encode() not in cli.stored_bytes()


def test_a_password_is_hidden_in_the_form_in_which_it_is_sent(cli, site):
    site.pages["/"] = lambda visit: page("Ann", body=f"<pre>{visit.headers['Authorization']}</pre>")
    cli.crawl(site.url, "--auth", "ann:Hunter2xyz9")
    assert site.visits[-1].headers["Authorization"].split()[1].encode() not in cli.stored_bytes()


def test_cookies_of_another_site_and_a_redirect_to_a_login_are_named(cli, site):
    site.pages = {"/blog/": page("Ann")}
    cli.crawl(f"{site.url}blog/")
    site.pages["/blog/"] = redirect("/login?next=/blog/")
    cookies = cli.write("cookies.txt", ".b.test\tTRUE\t/\tFALSE\t0\tmember\t1\n")
    said = cli.crawl(f"{site.url}blog/", "--cookies", cookies, code=1)
    assert "No cookie in" in said and "redirects to a login" in said
