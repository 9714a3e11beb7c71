import gzip
import io
import re

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from support.web import page

SITE = "https://blog.test/"


def stamped(address, *names):
    stamp = (
        f"<!-- Mirrored from {address} by HTTrack Website Copier/3.x [XR&CO'2014], Mon, 20 Feb 2017 14:07:51 GMT -->"
    )
    return page(*names, head=stamp)


def urls(cli):
    return sorted(entry["url"] for entry in cli.manifest())


def warc(zipped, *records):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=zipped)
    for url, status, headers, body in records:
        http = StatusAndHeaders(status, list(headers.items()), protocol="HTTP/1.1")
        writer.write_record(writer.create_warc_record(url, "response", io.BytesIO(body), len(body), http_headers=http))
    return file.getvalue()


def test_an_httrack_folder_gives_its_urls_and_pages_are_taken_by_content(cli):
    files = {
        "post3af1.html": stamped("blog.test/b/post?p=1&sid=9a2b3c4d", "Ann"),
        "notes.txt": page("Bob"),
        "picture.html": b"\x89PNG\r\n\x1a\n\0",
        "feed.html": '<?xml version="1.0"?><rss><html/></rss>',
        "hts-cache/new.html": page("Cached"),
    }
    cli.count_files(SITE, files)
    assert urls(cli) == ["https://blog.test/b/notes.txt", "https://blog.test/b/post?p=1"]
    assert "2017-02-20T14:07:51Z" in [entry["fetched"] for entry in cli.manifest()]
    assert cli.counts() == {"Ann": 1, "Bob": 1}


def test_a_wget_folder_gives_its_urls(cli):
    cli.count_files(SITE, {"forum.test/viewtopic.php?t=1": page("Ann"), "forum.test/a b/index.html": page("Bob")})
    assert urls(cli) == ["http://forum.test/a%20b/", "http://forum.test/viewtopic.php?t=1"]


def test_two_files_that_claim_one_url_are_both_kept_and_importing_twice_changes_nothing(cli):
    cli.count_files(SITE, {"a.html": stamped("blog.test/x", "Ann"), "b.html": stamped("blog.test/x", "Bob"), "c": "?"})
    assert cli.counts() == {"Ann": 1, "Bob": 1}
    before = (cli.out / "manifest.jsonl").read_bytes()
    assert "2 were stored already" in cli("import", SITE, "saved", "--out", cli.out)
    cli("import", SITE, "saved/b.html", "saved/a.html", "--out", cli.out)
    assert (cli.out / "manifest.jsonl").read_bytes() == before


@pytest.mark.parametrize("form", ["plain", "gzipped by record", "gzipped whole"])
def test_warc_files_into_s3(cli, bucket, form):
    packed = gzip.compress(page("Bob").encode())
    coded = {"Content-Type": "text/html", "Content-Encoding": "gzip", "Transfer-Encoding": "chunked"}
    data = warc(
        form == "gzipped by record",
        (SITE, "200 OK", {"Content-Type": "text/html; charset=koi8-r"}, page("Дима").encode("koi8-r")),
        (SITE + "b", "200 OK", coded, b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)),
        (SITE + "c", "404 Not Found", {"Content-Type": "text/html"}, page("Error page").encode()),
        (SITE + "d", "200 OK", {"Content-Type": "image/png"}, b"\x89PNG"),
    )
    options = ("--out", cli.out, "--store", bucket.url)
    cli("import", SITE, cli.write("crawl.bin", gzip.compress(data) if form == "gzipped whole" else data), *options)
    cli("count", SITE, *options)
    assert cli.counts() == {"Дима": 1, "Bob": 1}


@pytest.mark.parametrize("zipped", [False, True])
def test_a_warc_that_is_cut_short_gives_what_it_has_and_exit_3(cli, zipped):
    records = [(SITE + name, "200 OK", {"Content-Type": "text/html"}, page(name).encode()) for name in ("Ann", "Bob")]
    assert "cut short" in cli(
        "import", SITE, cli.write("a.warc", warc(zipped, *records)[:-40]), "--out", cli.out, code=3
    )
    assert urls(cli) == [SITE + "Ann"]


def test_nothing_to_import_is_an_error(cli):
    assert "nothing to import" in cli("import", SITE, "typo", code=2)
    assert "No HTML page" in cli("import", SITE, cli.write("a.txt", "plain"), code=1)


def test_a_warc_cut_within_its_headers_is_reported(cli):
    data = warc(False, *[(SITE, "200 OK", {"Content-Type": "text/html"}, page("Ann").encode())] * 2)
    assert "cut short" in cli("import", SITE, cli.write("a.warc", data[: len(data) // 2 + 30]), code=3)


def test_linked_folders_are_followed_once(cli):
    cli.write("elsewhere/b.html", page("Bob"))
    (cli.folder / "saved").mkdir()
    (cli.folder / "saved" / "linked").symlink_to("../elsewhere")
    (cli.folder / "saved" / "loop").symlink_to(".")
    cli.count_files(SITE, {"a.html": page("Ann")})
    assert urls(cli) == [SITE + "a.html", SITE + "linked/b.html"]


def test_the_store_and_report_are_not_imported_with_the_folder_around_them(cli):
    cli.write("a.html", page("Ann"))
    for command in (("import", SITE, "."), ("count", SITE), ("report", SITE), ("import", SITE, ".")):
        cli(*command, "--out", cli.out)
    assert urls(cli) == [SITE + "a.html"]


def test_a_password_in_a_skipped_records_url_is_not_kept(cli):
    html = {"Content-Type": "text/html"}
    records = [(SITE, "200 OK", html, b"<p>"), ("http://ann:s3cret@blog.test/2?token=s3cret", "302 Found", html, b"")]
    cli("import", SITE, cli.write("a.warc", warc(False, *records)), "--out", cli.out)
    manifest = (cli.out / "manifest.jsonl").read_text()
    assert "blog.test/2" in manifest
    assert "s3cret" not in manifest


@pytest.mark.parametrize("length", [b"Content-Length: 60\r\n", b""])
def test_a_warc_record_of_the_wrong_length_is_reported_until_it_is_imported_whole(cli, length):
    def records(*names):
        return warc(
            False, *[(SITE + name, "200 OK", {"Content-Type": "text/html"}, page(name).encode()) for name in names]
        )

    damaged = records("Ann") + re.sub(rb"Content-Length: \d+\r\n", length, records("Bob"))
    cli("import", SITE, cli.write("a.warc", damaged), "--out", cli.out, code=3)
    assert urls(cli) == [SITE + "Ann"]
    cli("import", SITE, cli.write("b.warc", records("Cy")), "--out", cli.out, code=3)
    cli("import", SITE, cli.write("a.warc", records("Ann", "Bob")), "--out", cli.out)
    assert urls(cli) == [SITE + "Ann", SITE + "Bob", SITE + "Cy"]


def test_a_mended_warc_clears_its_failure_from_a_crawled_store(cli, site):
    site.blog(1)
    cli.crawl(site.url)
    whole = warc(False, (site.url + "old", "200 OK", {"Content-Type": "text/html"}, page("Bob").encode()))
    good = cli.write("good.html", page("Cy"))
    cli("import", site.url, good, cli.write("a.warc", whole[:-40]), "--out", cli.out, code=3)
    cli("import", site.url, cli.write("a.warc", whole), "--out", cli.out)
    cli("count", site.url, "--out", cli.out)
    assert set(cli.counts()) == {"Reader 0", "Bob", "Cy"}


def test_a_failed_import_can_be_given_up(cli):
    whole = warc(False, (SITE, "200 OK", {"Content-Type": "text/html"}, page("Bob").encode()))
    files = cli.write("part.warc", whole[:40]), cli.write("whole.warc", whole)
    assert "--accept-losses" in cli("import", SITE, *files, "--out", cli.out, code=3)
    cli("count", SITE, "--out", cli.out, code=3)
    assert "Gave up 1 file" in cli("count", SITE, "--out", cli.out, "--accept-losses")
    assert "partial" not in cli("report", SITE, "--out", cli.out)


def test_a_canonical_link_that_only_names_the_home_page_is_no_pages_url(cli):
    home = '<link rel="canonical" href="http://a.test">'
    cli.count_files("http://a.test/", {"t/1.html": page("Ann", head=home), "t/2.html": page("Bob", head=home)})
    assert [record["thread"] for record in cli.records()] == ["http://a.test/t/1.html", "http://a.test/t/2.html"]
