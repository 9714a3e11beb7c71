import bz2
import gzip
import io
import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import clean_text
from crawl_and_count.plugins.importer.exports import read_export
from crawl_and_count.plugins.importer.streams import Stream
from support.web import comment

SITE = "https://blog.test/"
PRIVATE = "<email>private@mail.invalid</email>"


def wxr(*items, version="1.2"):
    return (
        '<?xml version="1.0" encoding="UTF-8" ?>\n'
        f'<rss xmlns:wp="http://wordpress.org/export/{version}/"><channel>{"".join(items)}</channel></rss>'
    )


def item(number, *comments, status="publish", more=""):
    fields = f"<wp:post_id>{number}</wp:post_id><wp:status>{status}</wp:status>{more}"
    return f"<item><title>A post</title><link>{SITE}{number}/</link>{fields}{''.join(comments)}</item>"


def said(number, name, approved="1", text="Well put.", kind=""):
    fields = {"id": number, "author": name, "approved": approved, "content": text, "type": kind}
    fields |= {"author_email": "private@mail.invalid", "date": "2013-05-01 10:00:00", "date_gmt": "0000-00-00 00:00:00"}
    inside = "".join(f"<wp:comment_{tag}>{escape(str(value))}</wp:comment_{tag}>" for tag, value in fields.items())
    return f"<wp:comment>{inside}</wp:comment>"


WXR = wxr(
    item(1, said(1, "Åsa"), said(2, "Bob", text="A\x0bB"), said(3, "Held", "0"), said(4, "Ping", kind="pingback")),
    item(2, said(5, "On a private post's picture"), status="inherit", more="<wp:post_parent>3</wp:post_parent>"),
    item(3, said(6, "Private"), status="private"),
    item(4, said(7, "Locked"), more="<wp:post_password>x</wp:post_password>"),
)


def disqus_post(number, name, thread=1, more=""):
    return (
        f'<post dsq:id="{number}"><message><![CDATA[<p>Well put.</p>]]></message>'
        "<createdAt>2013-05-01T10:00:00Z</createdAt>"
        f'<author>{PRIVATE}<name>{name}</name></author><thread dsq:id="{thread}"/>{more}</post>'
    )


DISQUS = (
    '<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">'
    f'<thread dsq:id="1"><link>{SITE}1/</link><title>A post</title></thread>'
    f'<thread dsq:id="2"><link>{SITE}2/</link><isDeleted>true</isDeleted></thread>'
    + disqus_post(1, "Åsa")
    + disqus_post(2, "Bob", more='<parent dsq:id="1"/>')
    + disqus_post(3, "Spammer", more="<isSpam>true</isSpam>")
    + disqus_post(4, "In a deleted thread", thread=2)
    + "</disqus>"
)


def takeout_entry(number, kind, name="", status="LIVE", post=10):
    place = f"<blogger:parent>tag:blogger.com,1999:blog-5.post-{post}</blogger:parent>"
    return (
        f"<entry><id>tag:blogger.com,1999:blog-5.post-{number}</id><title>A post</title>"
        f"<author><name>{name}</name>{PRIVATE}<blogger:type>BLOGGER</blogger:type></author>"
        f"<blogger:type>{kind}</blogger:type><blogger:status>{status}</blogger:status><content>Well put.</content>"
        "<published>2013-05-01T10:00:00Z</published>"
        f"{place if name else '<blogger:filename>/1/</blogger:filename>'}</entry>"
    )


def atom(*entries):
    spaces = 'xmlns:blogger="http://schemas.google.com/blogger/2018" xmlns:thr="http://purl.org/syndication/thread/1.0"'
    return f'<feed xmlns="http://www.w3.org/2005/Atom" {spaces}>{"".join(entries)}</feed>'


FEED = atom(
    takeout_entry(1, "COMMENT", "Åsa"),
    takeout_entry(10, "POST"),
    takeout_entry(11, "POST", status="DRAFT"),
    takeout_entry(2, "COMMENT", "Bob"),
    takeout_entry(3, "COMMENT", "Spammer", "SPAM"),
    takeout_entry(4, "COMMENT", "On a draft", post=11),
)


def backup_entry(number, kind, more):
    category = f'<category term="http://schemas.google.com/blogger/2008/kind#{kind}"/><published>2013-05-01</published>'
    return f"<entry><id>tag:blogger.com,1999:blog-5.post-{number}</id>{category}<title>A post</title>{more}</entry>"


BACKUP = atom(
    backup_entry(10, "post", f'<link rel="alternate" href="{SITE}1/"/>'),
    *(
        backup_entry(n, "comment", f'<author><name>{name}</name></author><thr:in-reply-to ref="blog-5.post-10"/>')
        for n, name in ((1, "Åsa"), (2, "Bob"))
    ),
)


def takeout(*blogs):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("Takeout/archive_browser.html", f"<html>{PRIVATE}")
        for blog in blogs:
            archive.writestr(f"Takeout/Blogger/Blogs/{blog}/feed.atom", FEED)
    return data.getvalue()


FORMS = {
    "blog.xml": WXR,
    "warned.xml": "\n<b>Warning</b>: in a plugin\n"
    + WXR.replace("/1.2/", "/1.0/").replace("\n", "\r\n")
    + "<!-- 3 s --> 1",
    "utf-16.xml": WXR.encode("utf-16"),
    "latin.xml": WXR.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "blog.xml.bz2": bz2.compress(WXR.encode("utf-8-sig")),
    "disqus.xml.gz": gzip.compress(DISQUS.encode()),
    "takeout.zip": takeout("Mine"),
    "backup.xml": BACKUP,
}


@pytest.mark.parametrize("name", FORMS)
def test_only_public_comments_are_taken_and_each_counts_once_beside_its_page(cli, name):
    for _ in range(2):
        cli("import", SITE, cli.write(name, FORMS[name]), "--out", cli.out)
    assert len(cli.manifest()) == 1
    cli.count_files(SITE, {"1/index.html": f"<meta charset=utf-8><ol>{comment('Åsa', 1)}{comment('Cy', 9)}</ol>"})
    assert cli.counts() == {"Åsa": 1, "Bob": 1, "Cy": 1}
    first = next(each for each in cli.records() if each["id"] == "comment-1")
    assert (first["thread"], first["title"], first["time"][:10]) == (f"{SITE}1/", "A post", "2013-05-01")
    assert b"mail.invalid" not in cli.stored_bytes()


def test_a_name_and_a_url_that_a_page_spells_otherwise_make_no_second_comment_or_person(cli):
    cli("import", SITE, cli.write("a.xml", wxr(item(1, said(1, "O'Brien", text="It's so :)")))), "--out", cli.out)
    moved = f'<link rel=canonical href="{SITE}2013/renamed/"><meta charset=utf-8>'
    cli.count_files(SITE, {"a.html": moved + comment("O’Brien", 1, "It’s so") + comment("O’Brien", 2)})
    assert list(cli.counts().values()) == [2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WXR[: WXR.index("Held")], "cut short"),
        (WXR.replace("<rss", '<!DOCTYPE rss [<!ENTITY a "b">]><rss').replace("Held", "&a;"), "undefined entity"),
        (WXR.replace("Held", "<a>" * 30_000), "nested over"),
    ],
    ids=["cut", "entities", "deep"],
)
def test_a_damaged_export_gives_what_came_before_and_says_so(cli, text, cause):
    assert cause in cli("import", SITE, cli.write("a.xml", text), "--out", cli.out, code=3)
    cli("count", SITE, "--out", cli.out, code=3)
    assert cli.total() == 2


def test_a_takeout_of_two_blogs_is_not_counted_as_one(cli):
    assert "holds 2 blogs" in cli("import", SITE, cli.write("a.zip", takeout("One", "Other")), code=2)


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_any_name_comes_through(name):
    (found,) = read_export("wordpress", Stream(io.BytesIO(wxr(item(1, said(1, escape(name)))).encode())), "a", None)
    assert found.comments[0].author == clean_text(name)


def test_comments_that_disqus_has_synced_with_wordpress_count_once(cli):
    synced = wxr(item(1, said(71, "Åsa"), said(72, "Bob"), said(73, "Bob", text="Only here.")))
    cli("import", SITE, cli.write("a.xml", synced), cli.write("b.xml", DISQUS), "--out", cli.out)
    cli.count_files(SITE, {"1/index.html": f"<ol>{comment('Bob', 72)}{comment('Cy', 74)}{comment('Cy', 75)}</ol>"})
    assert cli.counts() == {"Åsa": 1, "Bob": 2, "Cy": 2}


@pytest.mark.parametrize(("site", "is_told"), [(SITE, False), ("http://other.test/", True)])
def test_an_export_from_another_host_is_pointed_out(cli, site, is_told):
    assert ("If that is another site" in cli("import", site, cli.write("a.xml", WXR))) == is_told
