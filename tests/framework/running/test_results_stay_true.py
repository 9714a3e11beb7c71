import os
import shutil
import subprocess

import pytest

from support.command import PROGRAM
from support.web import page


def report(cli):
    return (cli.out / "report" / "index.html").read_text()


def test_counting_one_extractor_keeps_the_others_and_the_users_own_files(cli, site):
    site.blog(2)
    cli.crawl(site.url)
    before = cli.rows(), cli.records()
    cli.write("out/counts/mine.txt", "")
    assert "again" not in cli("count", site.url, "--out", cli.out, "--extract", "words")
    assert (cli.rows(), cli.records()) == before
    assert [section["name"] for section in cli.summary()["extractors"]] == ["comment-authors", "words"]
    cli("report", site.url, "--out", cli.out)
    (cli.out / "counts" / "words.jsonl").unlink()
    cli.crawl(site.url)
    assert {path.name for path in (cli.out / "report").iterdir()} == {"index.html", "comment-authors.csv"}
    assert (cli.out / "counts" / "mine.txt").exists()


def test_other_counts_are_made_again_once_the_store_has_changed(cli, site):
    site.blog(2)
    cli.crawl(site.url)
    expected = site.blog(5)
    cli("crawl", site.url, "--out", cli.out, "--delay", "0")
    assert "comment-authors again" in cli("count", site.url, "--out", cli.out, "--extract", "words")
    assert cli.counts() == expected
    assert len(cli.records()) == 5


def test_a_report_is_brought_up_to_date_with_the_pages_and_the_settings(cli, site):
    cli.write("sites/blog.toml", f"seeds = '{site.url}'")
    site.blog(2)
    cli.crawl("blog")
    site.blog(6)
    cli("crawl", "blog", "--out", cli.out, "--delay", "0")
    assert "6 comments" in cli("report", "blog", "--out", cli.out)
    cli.write("sites/blog.toml", f"seeds = '{site.url}'\nignore = 'Reader 0'")
    cli("report", "blog", "--out", cli.out)
    assert "5 comments" in report(cli)


def test_a_report_tells_of_a_newer_crawl_that_failed_and_changed_no_page(cli, site):
    site.blog(2)
    cli.crawl(site.url)
    site.pages["/1"] = ""
    cli("crawl", site.url, "--out", cli.out, "--delay", "0", code=3)
    cli("report", site.url, "--out", cli.out, code=3)
    assert "Partial result" in report(cli)


def test_a_report_on_outdated_counts_of_pages_on_s3_is_refused(cli, site, bucket):
    site.blog(2)
    cli.crawl(site.url, "--store", bucket.url)
    cli("report", site.url, "--out", cli.out)
    site.blog(3)
    cli("crawl", site.url, "--out", cli.out, "--delay", "0", "--store", bucket.url)
    for store in ((), ("--store", bucket.url)):
        assert "count SITE" in cli("report", site.url, "--out", cli.out, *store, code=1)


@pytest.mark.parametrize(
    "damage", [lambda _: "", lambda text: text.partition("\n")[0], lambda text: text.replace(":1,", ":2,")]
)
def test_a_report_on_a_damaged_counts_file_is_refused(cli, damage):
    cli.count_files("techcrunch", {"a.html": page("Ann", "Bob")})
    cli.write("out/counts/comment-authors.jsonl", damage((cli.out / "counts" / "comment-authors.jsonl").read_text()))
    assert "count SITE` again" in cli("report", "techcrunch", "--out", cli.out, code=1)


@pytest.mark.parametrize("redirection", ["| true", "2>&1 | true", ">&-"])
def test_closing_the_output_early_is_no_failure(cli, site, redirection):
    site.blog(1)
    command = f"set -o pipefail; {PROGRAM} {site.url} --out out --delay 0 {redirection}"
    assert subprocess.run(["bash", "-c", command], cwd=cli.folder).returncode == 0
    assert "Reader 0" in report(cli)


def test_an_out_that_is_not_utf_8_works(cli, site):
    expected = site.blog(3)
    cli.out = cli.folder / os.fsdecode(b"caf\xe9")
    cli.crawl(site.url, "--max-pages", "2")
    assert "Resuming" in cli.crawl(site.url)
    assert "fetched" in cli("why", site.url, "/0", "--out", cli.out)
    cli("bundle", site.url, "--out", cli.out)
    assert cli.counts() == expected


def test_why_needs_no_right_to_write(cli, site):
    site.blog(1)
    cli.crawl(site.url)
    subprocess.run(["chmod", "-R", "a-w", cli.out], check=True)
    # Root may write anywhere, until it gives up that right.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    said = subprocess.run([*as_user, PROGRAM, "why", site.url, "/0", "--out", cli.out], capture_output=True, text=True)
    subprocess.run(["chmod", "-R", "u+w", cli.out], check=True)
    assert "In the last crawl: fetched" in said.stdout, said.stderr


@pytest.mark.parametrize("as_folder", [False, True])
def test_junk_in_the_state_folder_is_passed_over_or_named(cli, site, as_folder):
    expected = site.blog(1)
    cli.crawl(site.url)
    state = cli.out / ".state"
    for path in {*state.iterdir(), state / "drafts"}:
        path.unlink(missing_ok=True)
        cli.write(path / "junk" if as_folder else path, b"../manifest.jsonl\n" + b"\xff" * (path.suffix != ".files"))
    assert "Delete frontier.sqlite" in cli.crawl(site.url, code=1)
    assert "frontier.sqlite" in cli("why", site.url, "/0", "--out", cli.out, code=1)
    (shutil.rmtree if as_folder else os.remove)(state / "frontier.sqlite")
    cli.crawl(site.url)
    assert cli.counts() == expected
    assert len(cli.manifest()) == 2


def test_a_forgotten_or_mistyped_store_starts_no_second_one(cli, site):
    site.blog(1)
    cli.crawl(site.url, "--store", "elsewhere")
    assert "Add --store elsewhere" in cli.crawl(site.url, code=2)
    assert "Write s3://bucket/x" in cli.crawl(site.url, "--store", "s3:/bucket/x", code=2)
    cli.crawl(site.url, "--store", cli.out)
    cli.crawl(site.url)
