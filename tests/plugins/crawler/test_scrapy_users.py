import json
import shutil
import signal
import time
from urllib.parse import parse_qsl

import pytest

from support.command import wait_until
from support.needs import ROOT
from support.web import Answer, Handler, comment, page, redirect

TOKEN = "s3cr3tT0ken123456"


def plugin(cli, site, code, settings='{"DOWNLOADER_MIDDLEWARES": {Mine: 500}}', more=""):
    text = f"""
import scrapy
from crawl_and_count import Site, hookimpl
{code}
@hookimpl
def register_sites():
    return [Site(name="mine", seeds=["{site.url}"], {more})]

@hookimpl
def scrapy_settings(site):
    return {settings}
"""
    return cli.write("sites/mine.py", text)


def test_a_middleware_sees_every_request_and_may_sign_it_and_choose_its_proxy(cli, site, make_site):
    expected, proxy = site.blog(3), make_site()
    proxy.otherwise = lambda visit: site.pages.get("/" + visit.path.split("/", 3)[3].partition("?")[0])
    code = f"""
class Mine:
    def process_request(self, request):
        request.meta["proxy"] = "http://ann:pw@{proxy.host}"
        if "sig=" not in request.url:
            return request.replace(url=request.url + "?sig=1", headers={{"X-Signed": "yes"}})
"""
    cli.crawl(plugin(cli, site, code))
    assert cli.counts() == expected
    assert not site.visits
    assert len(proxy.visits) == 5
    assert all(each.headers["X-Signed"] and each.headers["Proxy-Authorization"] for each in proxy.visits)
    assert {entry["url"] for entry in cli.manifest()} == {site.url + name for name in ("", *"012")}


def test_scope_robots_pace_and_secrets_hold_for_whatever_a_middleware_returns(cli, site, make_site):
    site.blog(6)
    allowed, stranger = make_site(), make_site()
    allowed.otherwise = page("Elsewhere")
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /private"
    code = f"""
class Mine:
    def process_request(self, request):
        target = {{"0": "{stranger.url}x", "1": "{site.url}private", "2": "{allowed.url}x"}}.get(request.url[-1])
        if request.url.endswith("/5"):
            return request.replace()
        return target and request.replace(url=target)

    def process_response(self, request, response):
        if request.url.endswith("/3") and not request.meta.get("again"):
            return request.replace(meta=request.meta | {{"again": True}})
        if request.url.endswith("/4"):
            raise KeyError("oops")
        return response
"""
    options = ("--out", cli.out, "--delay", "0.1", "--host", allowed.host, "--header", f"X-Token: {TOKEN}")
    said = cli(plugin(cli, site, code), *options, code=3)
    assert "a middleware failed: KeyError" in said
    assert "50 times over" in said
    assert not stranger.visits
    assert "/private" not in site.paths
    assert [visit.headers["X-Token"] for visit in allowed.visits] == [None, None]
    assert all(visit.headers["X-Token"] == TOKEN for visit in site.visits)
    assert site.paths.count("/3") == 2
    assert sum(site.gaps()) / len(site.gaps()) >= 0.1


def test_a_middleware_can_fetch_a_token_before_every_request(cli, site):
    expected = site.blog(2)
    site.pages["/token"] = "abc"
    code = f"""
class Mine:
    @classmethod
    def from_crawler(cls, crawler):
        cls.crawler = crawler
        return cls()

    async def process_request(self, request):
        if not request.url.endswith("token"):
            token = await self.crawler.engine.download_async(scrapy.Request("{site.url}token"))
            request.headers["X-Pass"] = token.text
"""
    cli.crawl(plugin(cli, site, code), "--concurrency", "1")
    assert cli.counts() == expected


def test_scrapys_cache_spares_the_site_and_holds_no_secret(cli, site):
    expected = site.blog(3)
    site.pages["/"] = Answer(site.pages["/"] + TOKEN, headers={"Set-Cookie": "session=m3mb3rsSession"})
    mine = plugin(cli, site, "", '{"HTTPCACHE_ENABLED": True, "USER_AGENT": "my-study"}')
    cli.crawl(mine, "--header", f"X-Token: {TOKEN}")
    assert {visit.headers["User-Agent"] for visit in site.visits} == {"my-study"}
    site.visits.clear()
    shutil.rmtree(cli.out)
    cli.crawl(mine)
    assert (cli.counts(), site.visits) == (expected, [])
    cached = b"".join(path.read_bytes() for path in (cli.folder / ".scrapy").rglob("*") if path.is_file())
    assert b"Reader 1" in cached
    assert TOKEN.encode() not in cached
    assert b"m3mb3rsSession" not in cached


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"ROBOTSTXT_OBEY": False}, "ROBOTSTXT_OBEY"),
        ({"DOWNLOAD_DELAY": 1}, "DOWNLOAD_DELAY cannot be honoured. Set `delay`"),
        ({"TWISTED_REACTOR": "x"}, "TWISTED_REACTOR"),
        ({"DOWNLOADER_MIDDLEWARES": {"no.such.Thing": 1}}, "no.such.Thing"),
        ({"DOWNLOADER_MIDDLEWARES": {"scrapy.downloadermiddlewares.redirect.RedirectMiddleware": 1}}, "Redirect"),
        (["x"], "must give a dict"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_refused_by_name(cli, site, settings, named):
    assert named in cli.crawl(plugin(cli, site, "", repr(settings)), code=2)
    assert not site.visits


class Club(Handler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/login":
            is_right = form == {"user": "ann", "password": TOKEN, "csrf": str(len(self.server.visits))}
            self.server.pages["/login"] = redirect("/topics", **{"Set-Cookie": "member=1"}) if is_right else None
        else:
            self.path = f"/topics?page={form['page']}"
        self.do_GET()


def test_the_example_spider_logs_in_pages_by_post_and_loads_more(cli, make_site):
    club = make_site(handler=Club)

    def for_members(answer):
        return lambda visit: answer if visit.headers["Cookie"] == "member=1" else Answer(status=403)

    def more(name, following):
        return Answer(
            json.dumps({"html": comment(name), "next": following}), headers={"Content-Type": "application/json"}
        )

    members = {
        "/topics": f'<a class=topic href="/t/1">A</a><button name=page value=2></button>Hello, {TOKEN}',
        "/topics?page=2": '<a class=topic href="/t/2">B</a><a class=topic href="/t/private">C</a>',
        "/t/1": page("Ann", body='<button class=more data-url="/more/1"></button>'),
        "/t/2": page("Bob"),
        "/more/1": more("Cy", "/more/2"),
        "/more/2": more("Di", None),
    }
    club.pages = {path: for_members(answer) for path, answer in members.items()}
    club.pages["/"] = lambda _: f"<form><input name=csrf value={len(club.visits)}>"
    club.pages["/robots.txt"] = "User-agent: *\nDisallow: /t/private"
    cli.write("sites/club.py", (ROOT / "examples" / "spider" / "club.py").read_text())
    cli.env |= {"CLUB_USER": "ann", "CLUB_PASSWORD": TOKEN}
    for _ in range(2):
        cli("club", "--seed", club.url, "--out", cli.out, "--delay", "0.1")
        assert cli.counts() == dict.fromkeys(["Ann", "Bob", "Cy", "Di"], 1)
        assert len(cli.manifest()) == 7
    assert {each["thread"] for each in cli.records()} == {f"{club.url}t/1", f"{club.url}t/2"}
    assert "/t/private" not in club.paths
    assert sum(club.gaps()) / len(club.gaps()) >= 0.1
    assert TOKEN.encode() not in cli.stored_bytes()
    del cli.env["CLUB_USER"]
    assert "the spider failed: KeyError: 'CLUB_USER' (" in cli.crawl("club", "--seed", club.url, code=3)


def test_a_site_file_names_a_spider_in_one_line_and_limits_and_scope_hold(cli, site, make_site):
    site.blog(30)
    stranger = make_site()
    site.pages["/"] = page(links=[stranger.url, "/lost"]) + site.pages["/"]
    spider = "import scrapy\nclass All(scrapy.Spider):\n  def parse(self, r): yield from r.follow_all(css='a')"
    cli.write("sites/mine.py", spider)
    cli.write("sites/mine.toml", f'seeds = "{site.url}"\nspider = "All"')
    assert "limit of 5 pages" in cli.crawl("mine", "--max-pages", "5")
    assert len(cli.manifest()) == 5
    cli.crawl("mine")
    assert (cli.total(), stranger.visits) == (30, [])
    assert list(cli.reasons("dead").values()) == [[f"{site.url}lost"]]
    cli.write("sites/mine.py", spider + "\n  custom_settings = {'ROBOTSTXT_OBEY': False}")
    assert "ROBOTSTXT_OBEY" in cli.crawl("mine", code=2)


def spider_of(cli, site, body):
    cli.write("sites/mine.toml", f'seeds = "{site.url}"\nspider = "Mine"')
    cli.write("sites/mine.py", f"import scrapy\nclass Mine(scrapy.Spider):\n{body}")
    return "mine"


FOLLOWS = "  def parse(self, r): yield from r.follow_all(css='a', meta=r.meta)"
SPOILS = """
  class Spoiler:
    def process_response(self, request, response): return {}[1] if request.url.endswith("/1") else response
  custom_settings = {"DOWNLOADER_MIDDLEWARES": {Spoiler: 500}}
"""


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("  def parse(self, r): raise scrapy.exceptions.CloseSpider('banned')", "closed itself: banned"),
        (SPOILS + FOLLOWS, "/1: the spider failed: KeyError"),
        (FOLLOWS.replace("'a', meta=r.meta", "'i a'"), "/loop: a redirect leads back"),
    ],
)
def test_what_a_spider_loses_makes_the_result_partial(cli, site, body, cause):
    site.blog(3)
    site.pages |= {"/": site.pages["/"] + "<i><a href=/loop>x</a></i>", "/loop": redirect("/loop")}
    assert cause in cli.crawl(spider_of(cli, site, body), code=3)


def test_an_older_spider_starts_as_it_says_keeps_to_its_domains_and_hides_a_password_in_a_url(cli, site, make_site):
    other = make_site(host="127.0.0.2")
    site.pages = {f"/{n}": page(f"Reader {n}", links=[f"/{n + 1}"]) for n in range(60)}
    site.pages[f"/?password={TOKEN}"] = page(
        "Ann", links=["/0", other.url], head="<meta http-equiv=refresh content=5;url=/>"
    )
    body = f"""
  allowed_domains, custom_settings = ["127.0.0.1"], {{"USER_AGENT": "mine"}}
  def start_requests(self): yield scrapy.Request("{site.url}?password={TOKEN}")
{FOLLOWS}"""
    cli.crawl(spider_of(cli, site, body), "--host", other.host)
    assert (cli.total(), other.visits) == (61, [])
    assert TOKEN.encode() not in cli.stored_bytes()


def test_a_second_ctrl_c_ends_a_spider_that_waits(cli, site):
    site.blog(1)
    process = cli.start(
        spider_of(cli, site, "  async def parse(self, r): await __import__('asyncio').sleep(600)"), "--out", cli.out
    )
    wait_until((cli.out / "manifest.jsonl").exists)
    wait_until(lambda: process.send_signal(signal.SIGINT) or time.sleep(1) or process.poll() is not None)
    cli.finish(process, code=130)


def test_a_password_that_a_spider_sends_as_json_is_hidden(cli, site):
    site.pages["/"] = page("Ann", body=TOKEN)
    body = f"""
  def start_requests(self):
    yield scrapy.http.JsonRequest("{site.url}", method="GET", data={{"user": {{"password": "{TOKEN}"}}}})
{FOLLOWS}"""
    cli.crawl(spider_of(cli, site, body))
    assert cli.total() == 1 and TOKEN.encode() not in cli.stored_bytes()
