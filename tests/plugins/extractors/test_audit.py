"""Our counts beside the site's own figures."""

import pytest

from support.threads import thread
from support.web import comment

POST = '<div class="post" id="p{0}"><div class="postbody"><p class="author"><strong>Ann</strong></p>{0}</div></div>'


def article(number, figure, shown, more=""):
    said = "".join(comment("Ann", 100 * number + place) for place in range(shown))
    return f"<title>Post {number}</title><h1>Post {number}</h1><h3>{figure}</h3><ol>{said}</ol>{more}"


def audit_of(cli, pages):
    said = cli.count_files("http://a.test/", {f"{number}.html": html for number, html in enumerate(pages)})
    audit = cli.summary()["audit"]
    return said, (audit["threads"], audit["agreeing"], audit["missing"])


def test_figures_in_many_wordings_agree(cli):
    figures = [
        "3 Comments",
        "Comments (3)",
        "<b>3</b> Kommentare",
        "Ответов: 3",
        "3 thoughts on “5 loaves”",
        "3件のコメント",
    ]
    pages = [article(number, figure, 3) for number, figure in enumerate(figures)]
    pages += [article(10, "One response", 1), article(11, "No comments", 0)]
    pages += [article(12, "4 comments", 3, '<li class="pingback" id="comment-9">A blog</li>')]
    said, audit = audit_of(cli, pages)
    assert audit == (9, 9, 0)
    assert "9 of 9 threads agree with the site's own figures" in said
    assert "missing" not in said


@pytest.mark.parametrize(
    ("shown", "more", "cause"),
    [
        (3, "<button>Load more</button>", '"Load more" button'),
        (3, '<a href="?page=2">Next</a>', "other pages of their threads"),
        (0, "<script data-ghost-comments></script>", "a script (Ghost)"),
        (0, "", "markup is not recognised"),
    ],
)
def test_a_shortfall_is_stated_first_with_its_cause(cli, shown, more, cause):
    said, audit = audit_of(cli, [article(1, "12 comments", shown, more)])
    assert audit == (1, 0, 12 - shown)
    assert said.index(cause) < said.index("comment-authors:")
    assert f"The site says 12, and {shown} found: http://a.test/0.html" in said
    cli("report", "http://a.test/", "--out", cli.out)
    report = (cli.out / "report" / "index.html").read_text()
    assert report.index(f"{12 - shown} of the 12 comments") < report.index('id="counts-')
    assert "0 of 1 thread agrees" in report


def test_a_forums_list_states_replies_over_all_pages_of_a_thread(cli, site):
    row = '<li><a href="/t?id={}">A topic about rye</a> <span class="n">Replies: {}</span></li>'.format
    site.pages = {"/": row(1, 2) + row(2, 0) + row(3, 5), "/t?id=2": POST.format(20), "/t?id=3": POST.format(30)}
    site.pages["/t?id=1"] = POST.format(10) + POST.format(11) + '<a href="/t?id=1&start=2">2</a>'
    site.pages["/t?id=1&start=2"] = POST.format(12)
    site.pages = {path: f"<title>{path[:7]}</title>{html}" for path, html in site.pages.items()}
    assert "2 of 3 threads agree" in cli.crawl(site.url)
    assert cli.summary()["audit"]["missing"] == 5


def test_a_members_or_a_sites_total_is_no_threads_figure(cli):
    pages = [
        POST.format(number).replace("</p>", "</p>Posts: 90") + "<footer>5,000 comments</footer>" for number in (1, 2)
    ]
    assert audit_of(cli, pages)[1] == (0, 0, 0)


def test_ignored_names_and_second_copies_do_not_disturb_it(cli):
    (cli.folder / "blog.toml").write_text('seeds = ["http://a.test/"]\nignore = ["Ann"]')
    cli.count_files("blog.toml", {"a.html": article(1, "3 comments", 3), "b.html": article(1, "3 comments", 3) + "<p>"})
    assert (cli.summary()["audit"]["threads"], cli.summary()["audit"]["agreeing"]) == (1, 1)


@pytest.mark.parametrize(("figure", "is_doubted"), [("", True), ("<h3>6 posts</h3>", False)])
def test_a_count_of_unknown_markup_is_doubted_unless_figures_confirm_it(cli, figure, is_doubted):
    said, _ = audit_of(cli, [figure + thread(number, 6) for number in range(3)])
    cli("report", "http://a.test/", "--out", cli.out)
    assert cli.summary()["extractors"][0]["total"] == 18
    assert ("No rule knows the markup of 18 comments" in said) == is_doubted
    assert ("Unconfirmed." in (cli.out / "report" / "index.html").read_text()) == is_doubted


def test_figures_that_agree_but_cover_little_of_the_count_leave_it_in_doubt(cli):
    said, _ = audit_of(cli, ["<h3>6 posts</h3>" * (number < 2) + thread(number, 6) for number in range(5)])
    assert "of 30 comments, and the site's own figures cover only 12 comments" in said


@pytest.mark.parametrize(
    ("stated", "ping", "missing"), [(12, "Blog {}", 0), (13, "Blog {}", 1), (13, "The same blog on each page", 3)]
)
def test_the_pingbacks_on_all_pages_of_a_thread_are_allowed_for(cli, stated, ping, missing):
    more = f'<li class="pingback">{ping}</li><a href="/rye/comment-page-2/">Next</a>'
    pages = {f"rye/comment-page-{n}/index.html": article(n, f"{stated} comments", 3, more.format(n)) for n in (1, 2, 3)}
    cli.count_files("http://a.test/", pages)
    audit = cli.summary()["audit"]
    assert (audit["threads"], audit["missing"]) == (1, missing)
    assert ("Crawl without a limit" in audit["cause"]) == (missing == 3)
