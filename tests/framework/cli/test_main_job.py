import os
import pty
from contextlib import suppress

import pytest

from support.web import page


@pytest.mark.parametrize("store", ["disk", "s3"])
def test_a_real_blog_with_no_site_file(cli, legendofrandom, request, store):
    options = ["--store", request.getfixturevalue("bucket").url] if store == "s3" else []
    said = cli.crawl(legendofrandom.url, *options)
    assert sum(cli.counts().values()) == 880
    records = cli.records()
    ids = {record["id"] for record in records}
    assert len(ids) == len(records) == 880
    assert all(len(record["time"]) == 16 and record["title"] for record in records)
    assert sum("text" in record for record in records) >= 875
    assert {record["parent"] for record in records if "parent" in record} < ids
    assert cli.rows()[0]["key"] == "R4ndom"
    assert "a reply or share copy of another page" in cli.reasons("skipped")
    assert f"Report: {cli.out}/report/index.html" in said
    assert "\x1b" not in said


def test_each_stage_alone_and_only_crawl_touches_the_site(cli, site):
    site.blog(2)
    assert "holds no pages" in cli("count", site.url, code=1)
    assert "no counts" in cli("report", site.url, code=1)
    cli("crawl", site.url)
    site.visits.clear()
    cli("count", site.url)
    cli("report", site.url)
    out = cli.folder / "crawls" / site.host.replace(":", "-")
    assert {path.name for path in (out / "report").iterdir()} == {"index.html", "comment-authors.csv"}
    assert site.visits == []


def test_a_terminal_gets_progress_and_bars_and_no_control_from_a_page(cli, site):
    site.pages["/"] = page("[red]Ann\x1b]0;owned\x07", links=["/a"])
    reader, writer = pty.openpty()
    cli.env["TERM"] = "xterm"
    process = cli.start(site.url, stdout=writer, stderr=writer)
    os.close(writer)
    screen = b""
    with suppress(OSError):
        while block := os.read(reader, 4096):
            screen += block
    assert process.wait() == 0
    assert all(text in screen.decode() for text in ("Crawling: ", " a second, at least ", "━", "[red]Ann", "Report: "))
    assert b"\x1b]0;" not in screen


def test_open_starts_a_browser(cli, site):
    site.blog(1)
    cli.env["BROWSER"] = "echo opened %s"
    assert f"opened {(cli.out / 'report' / 'index.html').as_uri()}" in cli.crawl(site.url, "--open")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["demo", "--executor", "hadop"], "Did you mean 'hadoop'?"),
        (["demo", "--max-pages", "0"], "--max-pages"),
        (["demo", "--num-instances", "9"], "does not apply to --executor local"),
        (["demo", "--store", "gs://bucket"], "no store named 'gs'"),
        (["missing.toml"], "no site file"),
        (["count"], "Missing argument"),
    ],
)
def test_wrong_usage_is_exit_2(cli, arguments, message):
    assert message in cli(*arguments, code=2)
