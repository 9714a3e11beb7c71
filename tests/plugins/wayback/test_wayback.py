import asyncio
import io
import zlib
from urllib.parse import parse_qsl, urlsplit

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from crawl_and_count import Page
from crawl_and_count.plugins.wayback import index
from crawl_and_count.plugins.wayback.choice import Tried, best_capture
from support import needs
from support.platforms import as_json
from support.pywb import PROGRAMS, replaying
from support.web import Answer, article, in_turn, redirect

SITE = "http://gone.test/blog/"
NAMES = [f"Reader {number}" for number in range(12)]
PARKED = "<title>gone.test is for sale</title>" + "".join(f"<a href='/ad{n}'>{n**9}</a>" for n in range(400))


def history():
    """URL, year, status and body of each capture. Comments grow until 2012, and then the domain is parked."""
    for year in range(2001, 2020):
        yield f"{SITE}busy", year, 200, article(1, NAMES[: year - 2000]) if year <= 2012 else f"{PARKED}{year}"
    yield "http://www.gone.test:80/blog/quiet?utm_source=x", 2005, 200, article(2, [])
    yield f"{SITE}quiet", 2015, 200, PARKED
    yield f"{SITE}lost", 2005, 404, "Not found"
    yield f"{SITE}busy?replytocom=1", 2005, 200, article(3)
    yield "http://gone.test/blogroll", 2005, 200, article(4)
    yield "http://www.techcrunch.com/2009/05/01/a-post/", 2009, 200, article(5)
    yield "http://www.techcrunch.com/2009/05/01/a-post/", 2016, 200, article(5, [])


@pytest.fixture(scope="module")
def pywb(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pywb")
    if not PROGRAMS.exists():
        needs.lacking("pywb is not installed: .ci/run does that")
    with (folder / "all.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for url, year, status, body in history():
            http = StatusAndHeaders(f"{status} Said", [("Content-Type", "text/html")], protocol="HTTP/1.1")
            dated = {"WARC-Date": f"{year}-06-01T00:00:00Z"}
            payload = io.BytesIO(body.encode())
            writer.write_record(
                writer.create_warc_record(url, "response", payload, warc_headers_dict=dated, http_headers=http)
            )
    with replaying(folder / "all.warc.gz") as url:
        yield url


class WaybackMachine:
    """Its index comes in two pages, with a resume key, and has a revisit of a 404."""

    def __init__(self, site):
        self.site, self.options = site, ("--source", "wayback", "--archive", site.url)
        self.bodies = {(f"{year}0601000000", url): body for url, year, _, body in history()}
        self.rows = [
            [url, f"{year}0601000000", url, "text/html", str(status), str(zlib.crc32(body.encode())), str(len(body))]
            for url, year, status, body in history()
        ]
        self.rows.append(["", "20060601000000", f"{SITE}lost", "warc/revisit", "-", str(zlib.crc32(b"Not found")), "1"])
        site.otherwise = self.answer

    def answer(self, visit):
        if visit.path.startswith("/web/"):
            time, _, url = visit.path.removeprefix("/web/").partition("id_/")
            return Answer(self.bodies[time, url], headers={"Memento-Datetime": "then"})
        query = dict(parse_qsl(urlsplit(visit.path).query))
        rows = [row for row in self.rows if query["url"] in row[2].replace(":80", "") and row[1] <= query["to"]]
        names = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"]
        if "resumeKey" in query:
            return as_json([names, *rows[9:]])
        return as_json([names, *rows[:10], *[[], ["a%2Fkey+1"]] * (len(rows) > 10)] if rows else [])


def stored(cli):
    return {entry["url"]: entry["fetched"][:4] for entry in cli.manifest()}


def test_pywb_gives_the_last_capture_before_the_domain_was_parked(cli, pywb):
    said = cli.crawl(SITE, "--source", "wayback", "--archive", pywb)
    assert stored(cli) == {f"{SITE}busy": "2012", "http://www.gone.test/blog/quiet": "2005"}
    assert cli.counts() == dict.fromkeys(NAMES, 1)
    assert "lower bound" in said
    assert "A lower bound" in (cli.out / "report" / "index.html").read_text()
    cli.out = cli.folder / "earlier"
    cli("crawl", SITE, "--source", "wayback", "--archive", pywb, "--until", "2004", "--out", cli.out)
    assert stored(cli) == {f"{SITE}busy": "2004"}


def test_techcrunch_is_asked_of_the_archive(cli, pywb):
    cli.crawl("techcrunch", "--archive", pywb)
    assert cli.counts() == {"Ann": 1, "Bob": 1, "Cy": 1}


def test_a_list_that_pywb_cuts_is_asked_for_in_halves_of_time():
    first, second = index._halves(index.Query("gone.test/", "prefix", "20000101000003", "20000101000000"))
    assert (first.since[-1], first.until[-1], second.since[-1], second.until[-1]) == ("0", "1", "2", "3")


def test_the_wayback_machine_is_asked_little_and_within_its_limits(cli, site):
    machine = WaybackMachine(site)
    cli.crawl(SITE, *machine.options, "--header", "X-Token: for-the-site-alone")
    assert stored(cli) == {f"{SITE}busy": "2012", "http://www.gone.test/blog/quiet": "2005"}
    assert site.paths[1].endswith("&resumeKey=a%2Fkey+1")
    assert site.gaps()[1] >= 2.5
    assert sum(gaps := site.gaps()[2:]) / len(gaps) >= 0.125
    assert len(site.paths) <= 13
    assert not any("lost" in visit.path or visit.headers["X-Token"] for visit in site.visits)
    site.visits.clear()
    cli.crawl(SITE, *machine.options)
    assert all(path.startswith("/cdx/") for path in site.paths)


def test_a_capture_that_fails_is_reported_and_tried_again(cli, site):
    machine, quiet = WaybackMachine(site), "/web/20050601000000id_/http://www.gone.test:80/blog/quiet?utm_source=x"
    site.pages[quiet] = in_turn(*[Answer(status=502)] * 3, machine.answer)
    cli.crawl(SITE, *machine.options, "--until", "2006", code=3)
    cli.crawl(SITE, *machine.options, "--until", "2006")
    assert len(stored(cli)) == 2


@pytest.mark.parametrize(
    "replay",
    [
        redirect(f"/web/20150601000000id_/{SITE}busy"),
        redirect(f"/web/20010601000000id_/{SITE}busy"),
        Answer(status=429, headers={"Memento-Datetime": "then"}),
    ],
)
def test_a_replay_of_a_later_date_a_circle_or_an_error_is_no_page(cli, site, replay):
    site.pages[f"/web/20010601000000id_/{SITE}busy"] = replay
    assert "replays no page" in cli.crawl(SITE, *WaybackMachine(site).options, "--until", "2001", code=1)


def test_an_excluded_or_unknown_site_is_told_as_such(cli, site):
    machine = WaybackMachine(site)
    assert "gave no page under" in cli.crawl("http://never.test/", *machine.options, code=1)
    site.otherwise = Answer("org.archive.wayback.exception.AdministrativeAccessControlException: Blocked", 403)
    assert "has excluded this site" in cli.crawl(SITE, *machine.options, code=1)


@pytest.mark.parametrize("parked", [0, 3, 40])
@pytest.mark.parametrize("comments", [[0, 9], [0, 0, 0, 2, 9], [1, 2, 3, 5, 7, 8, 9, 0, 0], [0] * 20 + [9]])
def test_the_capture_with_most_comments_is_found(comments, parked):
    async def fetch(place):
        is_own = place < len(comments)
        return Tried(Page(SITE, b"<title>Post" if is_own else b"<title>For sale"), comments[place] if is_own else 0)

    assert asyncio.run(best_capture([*comments, *range(100, 100 + parked)], fetch)).comments == 9


def test_a_block_by_the_archive_is_a_failure_and_a_tighter_bound_drops_later_captures(cli, site):
    machine = WaybackMachine(site)
    site.pages[f"/web/20050601000000id_/{SITE}busy"] = in_turn(Answer(status=403), machine.answer)
    cli.crawl(SITE, *machine.options, "--captured-until", "2005", code=3)
    cli.crawl(SITE, *machine.options, "--captured-until", "2005")
    assert cli.total() == 5
    cli.crawl(SITE, *machine.options, "--captured-until", "2003")
    assert stored(cli) == {f"{SITE}busy": "2003"}
