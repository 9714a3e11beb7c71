"""What is published with --pseudonyms holds no name."""

import re

from support.command import report_of
from support.community import COMMENTS, EVERY_EXTRACTOR, pages
from support.threads import thread

SITE = "http://a.test/"
NAMES = re.compile(r"(?i)lindqvist|s[oø]ren|bobbin")
TELLING_EXTRACTOR = """
from crawl_and_count import Extractor, Hit, Note, hookimpl

def tell(comment):
    return [Note(f"{comment.author} was brief"), Hit(comment.author, rule=comment.author)]

@hookimpl
def register_extractors():
    return [Extractor("brief", tell, reads="comments")]
"""


def test_pseudonyms_leave_no_name_or_link_and_are_stable(cli):
    linked = {"links.html": '<p>Read what <a href="http://lindqvist.test/#comment-9101">Ann wrote</a> on flour today.'}
    cli.count_files(SITE, pages(COMMENTS[:4]), "--extract", EVERY_EXTRACTOR)
    cli.count_files(
        SITE, {f"new-{name}": html for name, html in (pages() | linked).items()}, "--extract", EVERY_EXTRACTOR
    )
    cli("report", SITE, "--out", cli.out)
    cli("report", SITE, "--out", cli.out, "--pseudonyms")
    report = report_of(cli.out)
    assert re.findall(r"(?i)\bann\b|lindqvist|s[oø]ren|bobbin|zebulon|910\d|rye\.html|oats\.html", report) == []
    assert "patience" in report
    labels = (cli.out / "report" / "comment-authors.csv").read_text()
    assert [line[-1] for line in labels.splitlines()[1:]] == ["3", "2", "1"]
    cli("report", SITE, "--out", cli.out, "--pseudonyms")
    assert (cli.out / "report" / "comment-authors.csv").read_text() == labels
    key = cli.out / "pseudonyms.key"
    assert key.stat().st_mode & 0o077 == 0
    key.unlink()
    cli("report", SITE, "--out", cli.out, "--pseudonyms")
    assert (cli.out / "report" / "comment-authors.csv").read_text() != labels


def test_pseudonyms_hide_aliases_joined_names_and_people_who_are_gone(cli, site):
    cli.write("blog.toml", f'seeds = "{site.url}"\naliases = {{ "Zoë O\'Neill" = ["bobcat"] }}')
    said = [(1, "t", "Zoë O'Neill", "", None, "bobcat oneill smith bread"), (2, "t", "Rob Smith", "", None, "Hm")]
    for comments in (said, said[:1], said[:1]):
        site.pages["/"] = pages(comments)["t.html"]
        cli.crawl("blog.toml", "--extract", "comment-words")
    cli("compare", cli.out, cli.out, "--out", "both", "--pseudonyms", "--extract", "comment-words")
    assert (cli.folder / "both/report/shared-names.csv").read_text().splitlines()[1:] == ['"bread",1,1']


def test_names_are_hidden_although_no_comments_were_counted(cli):
    cli.count_files(SITE, pages(), "--extract", "words")
    cli("report", SITE, "--out", cli.out, "--pseudonyms")
    cli("export", SITE, "words.csv", "--out", cli.out, "--counts", "words", "--pseudonyms")
    for published in (report_of(cli.out), (cli.folder / "words.csv").read_text()):
        assert "patience" in published and not NAMES.search(published)
    assert [each["name"] for each in cli.summary()["extractors"]] == ["words"]
    said = cli("compare", cli.out, cli.out, "--out", "both", "--extract", "words", "--pseudonyms", code=2)
    assert "the names to hide are not known" in said


def test_an_extractors_notes_and_rules_give_no_name_away(cli):
    cli.write("sites/a.py", TELLING_EXTRACTOR)
    cli.count_files("a", pages())
    cli("report", "a", "--out", cli.out, "--pseudonyms")
    assert "was brief" in report_of(cli.out) and not NAMES.search(report_of(cli.out))


def test_an_unconfirmed_count_is_called_so_under_pseudonyms_too(cli):
    cli.count_files(SITE, {f"{number}.html": thread(number, 6) for number in range(3)})
    cli("report", SITE, "--out", cli.out, "--pseudonyms")
    assert "Unconfirmed." in report_of(cli.out)
