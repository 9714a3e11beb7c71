import gzip
import uuid
import zlib

import brotli
import pytest

from support.web import Answer, comment, page, redirect


def test_every_kind_of_link_is_followed_as_a_browser_resolves_it(cli, site):
    site.pages["/"] = """
        <link rel="next" href="/next"><link rel="Prev" href="/prev"><link rel="stylesheet" href="/style.css">
        <a href="/before">a</a><a href="http://[bad">b</a><a href=" \n/af\tter ">c</a><a href="\\back\\slash">d</a>
        <a href="/a b/é?q=é#part">e</a><a href="/x/../dots">f</a><a href="/page.pdf">g</a><img src="/image.png">
        <map><area href="/area"></map><iframe src="/iframe"></iframe><a href="/frames">h</a><a href="/based">i</a>
        <a href="mailto:a@example.com">j</a><a href="javascript:go()">k</a><!-- <a href="/commented">l</a> -->"""
    site.pages["/frames"] = '<frameset><frame src="/frame"></frameset>'
    site.pages["/based"] = '<base href="/deep/"><a href="child">a</a>'
    site.otherwise = lambda visit: page(visit.path)
    cli.crawl(site.url)
    assert set(cli.counts()) == {
        *("/next", "/prev", "/before", "/after", "/back/slash", "/a%20b/%C3%A9?q=%C3%A9", "/dots", "/page.pdf"),
        *("/area", "/iframe", "/frame", "/deep/child"),
    }


def test_pages_are_flat_named_by_their_final_url_and_stored_as_served(cli, site):
    body = page("Ann").encode() + b"\r\n\xff"
    site.pages = {"/": redirect("/old", 301), "/old": redirect("/new#top"), "/new": Answer(body)}
    cli.crawl(site.url)
    name = f"{uuid.uuid5(uuid.NAMESPACE_URL, site.url + 'new')}.html"
    assert {path.name: path.read_bytes() for path in (cli.out / "pages").iterdir()} == {name: body}


def test_a_meta_refresh_keeps_its_page_and_is_followed(cli, site):
    site.pages["/"] = page("Ann", head="<meta http-equiv='Refresh' content='0; URL=\"/b\"'>")
    site.pages["/b"] = Answer(page("Bob"), headers={"Refresh": "5;url=/c"})
    site.pages["/c"] = page("Cy")
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1, "Bob": 1, "Cy": 1}


def test_a_cookie_gate_is_passed_with_no_suffix_list(cli, site):
    site.pages["/gate"] = redirect("/", **{"Set-Cookie": "seen=1; Path=/"})
    site.pages["/"] = lambda visit: page("Ann") if visit.headers["Cookie"] == "seen=1" else redirect("/gate")
    cli.env["PYTHONPROFILEIMPORTTIME"] = "1"
    assert "tldextract" not in cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1}


def test_a_redirect_loop_is_a_failure(cli, site):
    site.pages = {"/": page("Ann", links=["/a", "/b"]), "/a": redirect("/b"), "/b": redirect("/a")}
    assert "redirect loop" in cli.crawl(site.url, code=3)


def test_charsets_come_from_the_header_the_page_or_a_bom(cli, site):
    def served(html, codec, content_type):
        return Answer(html.encode(codec), headers={"Content-Type": content_type})

    site.pages = {
        "/": page(links=["/header", "/meta", "/bom", "/nonsense"]),
        "/header": served(page("Дима", links=["/find?q=я"]), "cp1251", 'text/html; charset="windows-1251"'),
        "/meta": served(page("山田", head='<meta charset="shift_jis">'), "shift_jis", "text/html"),
        "/bom": served(page("Zoë"), "utf-16", "text/html; charset=latin1"),
        "/nonsense": served(page("Émile"), "utf-8", "TEXT/HTML; charset=none"),
        "/find?q=%FF": page("Found"),
    }
    cli.crawl(site.url)
    assert set(cli.counts()) == {"Дима", "山田", "Zoë", "Émile", "Found"}


def test_session_and_tracking_parameters_make_no_new_page(cli, site):
    noise = ["?sid=1a2b3c4d", f"?sid={'2f' * 16}", "?utm_source=a&fbclid=b", ";jsessionid=9F", "?PHPSESSID=c"]
    site.pages["/"] = page(links=[*(f"/t{suffix}" for suffix in noise), "/t?page=2", "/t?page=2&sid=3a2b3c4d"])
    site.otherwise = page("Ann")
    cli.crawl(site.url)
    assert sorted(site.paths) == ["/", "/t", "/t?page=2"]


def test_reply_and_share_copies_are_not_fetched(cli, site):
    links = ["?replytocom=1", "?replytocom=2", "?replytocom=3#respond", "?share=twitter", "?share=AAPL"]
    site.pages["/"] = page("Ann", "Bob", "Cy", links=links)
    cli.crawl(site.url)
    assert site.paths == ["/", "/?share=AAPL"]
    assert sum(cli.counts().values()) == 3


def test_sitemaps_add_pages(cli, site, make_site):
    other = make_site()
    urls = "".join(f"<url><loc> {url} </loc></url>" for url in (site.url + "a?x=1&amp;y=2", other.url))
    index = "".join(f"<sitemap><loc>{site.url}{name}</loc></sitemap>" for name in ("one.xml.gz", "two.txt", "bad.xml"))
    site.pages = {
        "/robots.txt": f"Sitemap: {site.url}index.xml\nSitemap: {other.url}map.xml",
        "/index.xml": f'<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{index}</sitemapindex>',
        "/one.xml.gz": Answer(gzip.compress(f"<urlset>{urls}</urlset>".encode()), headers={"Content-Type": "a/gzip"}),
        "/two.txt": f"\ufeff{site.url}b\r\n",
        "/bad.xml": '<!DOCTYPE x [<!ENTITY a SYSTEM "file:///no-such-file">]><urlset>&a;</urlset>',
        "/": page(),
        "/a?x=1&y=2": page("Ann"),
        "/b": page("Bob"),
    }
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1, "Bob": 1}
    assert "a sitemap that is not valid" in cli.reasons("skipped")
    assert other.visits == []


def test_the_response_tells_what_is_html(cli, site):
    site.pages = {
        "/": page(links=["/big.html", "/untyped", "/untyped-image"]),
        "/big.html": Answer(b"PK", headers={"Content-Type": "application/zip"}, length=10**10),
        "/untyped": Answer(page("Ann"), headers={"Content-Type": None}),
        "/untyped-image": Answer(b"GIF89a\0", headers={"Content-Type": None}),
    }
    cli.crawl(site.url)
    assert len(cli.reasons("skipped")["not HTML"]) == 2
    assert cli.counts() == {"Ann": 1}


@pytest.mark.parametrize(
    ("coding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress), ("br", brotli.compress)]
)
def test_compressed_pages_count_but_cut_ones_and_bombs_fail(cli, site, coding, pack):
    headers = {"Content-Encoding": coding}
    site.pages = {
        "/": Answer(pack(page("Ann", links=["/cut", "/bomb", "/huge"]).encode()), headers=headers),
        "/cut": Answer(pack(page("Bob").encode())[:-12], headers=headers),
        "/bomb": Answer(pack(b" " * 30 * 2**20), headers=headers),
        "/huge": Answer(b"<html>", length=10**9),
    }
    cli.crawl(site.url, code=3)
    assert cli.counts() == {"Ann": 1}
    assert cli.reasons("failed") == {
        f"its {coding} compression is cut short or damaged": [site.url + "cut"],
        "larger than the limit of 20 MB": [site.url + "bomb", site.url + "huge"],
    }


def test_dead_and_forbidden_pages_are_reported_and_no_failure(cli, site):
    site.pages = {"/": page(links=["/404", "/410", "/403"]), "/410": Answer(status=410), "/403": Answer(status=403)}
    cli.crawl(site.url)
    assert [cli.summary()[field] for field in ("stored", "dead", "forbidden", "failed")] == [1, 2, 1, 0]


def number_in(visit):
    return int("0" + "".join(filter(str.isdigit, visit.path)))


def month_page(visit):
    year, month = map(int, visit.path.partition("=")[2].split("-")) if "=" in visit.path else (2020, 6)
    near = [divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1)]
    return page(links=[f"/calendar?month={year}-{month + 1:02}" for year, month in near], body=f"{year}, nothing on")


TRAPS = {
    "catch-all": lambda _: page(links=["a/b/"]),
    "branching catch-all": lambda _: page(links=["a/", "b/", "c/"]),
    "calendar": month_page,
    "endless parameter": lambda visit: page(links=[f"/?n={number_in(visit) + 1}"], body=f"Page {number_in(visit)}"),
    "growing query": lambda visit: page(links=[visit.path + ("&x=1" if "?" in visit.path else "?x=1")]),
    "too many links": lambda _: page(links=map(str, range(150_000))),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_a_trap_ends_and_is_reported_with_an_example(cli, site, trap):
    site.otherwise = TRAPS[trap]
    assert "Cut a trap" in cli.crawl(site.url)
    assert len(site.paths) < 2000
    assert any(reason.startswith("trap") and examples for reason, examples in cli.reasons("skipped").items())


@pytest.mark.parametrize("path", ["/?page={}", "/archive/{}-01/", "/event/{}/"])
def test_a_long_honest_chain_is_not_cut(cli, site, path):
    for number in range(1000, 1700):
        site.pages[path.format(number)] = page(links=[path.format(number + 1)], body=comment("Ann", number))
    site.pages["/"] = page(links=[path.format(1000)])
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 700}


def test_deep_nesting_is_handled(cli, site):
    site.pages["/"] = page("Ann", links=["/deep"])
    site.pages["/deep"] = "<div class=user>Bob 12:30" * 100_000
    cli.crawl(site.url, "--extract", "comment-authors,words,link-texts")
    assert cli.counts() == {"Ann": 1}


def test_a_sitemap_that_is_a_page_is_crawled_as_one(cli, site):
    site.pages = {"/robots.txt": "Sitemap: /map.html", "/": page(links=["/map.html"]), "/a": page("Ann")}
    site.pages["/map.html"] = Answer(
        page(links=["/a"]), headers={"Content-Type": "text/html; charset*0*=a; charset*=b"}
    )
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1}


def test_odd_bytes_in_headers_lose_no_page(cli, site):
    site.pages = {
        "/": Answer(page("Ann", links=["/old"]), headers={"X-Author": "Ren\xe9", "Set-Cookie": "a=x\x01b"}),
        "/old": redirect("/caf\xe9"),
        "/caf%E9": page("Bob"),
    }
    cli.crawl(site.url)
    assert cli.counts() == {"Ann": 1, "Bob": 1}


def test_long_and_many_headers_and_a_long_url_lose_no_page(cli, site):
    site.pages = {
        "/": Answer(page("Ann", links=["/many", "/" + "a" * 7900]), headers={"X-Policy": "x" * 12_000}),
        "/many": Answer(page("Bob"), headers={f"X-{number}": "1" for number in range(130)}),
        "/" + "a" * 7900: page("Cy"),
    }
    cli.crawl(site.url)
    assert set(cli.counts()) == {"Ann", "Bob", "Cy"}


def test_a_feed_can_be_a_sitemap(cli, site):
    site.pages = {"/robots.txt": "Sitemap: /rss\nSitemap: /atom", "/": page(), "/a": page("Ann"), "/b": page("Bob")}
    site.pages["/rss"] = f"<rss><channel><link>{site.url}no</link><item><link>{site.url}a</link></item></channel></rss>"
    site.pages["/atom"] = (
        '<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/no"/><link href="/b"/></entry></feed>'
    )
    cli.crawl(site.url)
    assert sorted(site.paths) == ["/", "/a", "/atom", "/b", "/rss"]
