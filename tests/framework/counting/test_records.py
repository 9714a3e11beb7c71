"""Each comment is one record, whatever copies of it the pages show."""

from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Page, Site
from crawl_and_count.testing import comments, count
from support.web import comment, page

LONG = "I have had the same trouble with mine since the winter, and nothing helped."


def at(url, *items, title="Kettles", canonical=None, article="", **details):
    link = f'<link rel="canonical" href="{canonical}">' if canonical else ""
    html = f"<title>{title}</title>{link}<h1>{title}</h1><p>{article}</p><h3>Comments</h3><ol>{''.join(items)}</ol>"
    return Page(url, html.encode(), "utf-8", **details)


def dated(name, number, text="Well put.", when="May 5, 2013 at 9:15 pm", replies=""):
    return comment(name, number, text).replace("<p>", f"<time>{when}</time><p>").replace("</li>", f"{replies}</li>")


def unnumbered(name, text, when="2013-05-05 10:15"):
    return f'<li class="comment"><cite class="fn">{name}</cite><time>{when}</time><p>{text}</p></li>'


def test_a_record_has_every_field_that_is_known_and_no_other(cli):
    reply = f"<ul class=children>{dated('Bob', 13, 'Yes.', '2013-05-06T08:00:05+02:00')}</ul>"
    html = at("", dated("Ann", 12, "One.</p><p>Two<br>lines.", replies=reply), comment("Cy", 14), title="Kettles").body
    cli.count_files("https://blog.test/", {"kettles.html": html})
    url = "https://blog.test/kettles.html"
    shared = {"thread": url, "title": "Kettles", "rule": "wordpress"}
    assert cli.records() == [
        shared | {"id": "comment-14", "author": "Cy", "url": f"{url}#comment-14", "text": "Well put."},
        shared
        | {
            "id": "comment-12",
            "author": "Ann",
            "time": "2013-05-05T21:15",
            "url": f"{url}#comment-12",
            "text": "One.\n\nTwo\nlines.",
        },
        shared
        | {
            "id": "comment-13",
            "author": "Bob",
            "time": "2013-05-06T08:00:05+02:00",
            "parent": "comment-12",
            "url": f"{url}#comment-13",
            "text": "Yes.",
        },
    ]


@pytest.mark.parametrize("copy", ["/a?print=1", "/print/a", "/a/longer"])
@pytest.mark.parametrize("canonical", [None, "/a/post"])
def test_one_id_under_two_names_is_one_comment_under_the_best_copys(copy, canonical):
    pages = [
        at(f"http://b.test{url}", dated(name, 12), canonical=canonical)
        for url, name in ((copy, "Ann Smith"), ("/a/post", "Ann Lee"))
    ]
    assert [(each.id, each.author) for each in comments(*pages)] == [("comment-12", "Ann Lee")]


def test_an_edited_comment_keeps_its_id_and_has_its_latest_words():
    old = at("http://b.test/a", dated("Ann", 12, "Frist."), imported=True)
    (record,) = comments(old, at("http://b.test/a", dated("Ann", 12, "First, and more.")))
    assert (record.id, record.text) == ("comment-12", "First, and more.")


def test_a_blog_that_has_moved_has_each_comment_once_at_its_new_address():
    items = dated("Ann", 1), dated("Bob", 2, LONG)
    old = at("http://old.test/a", *items, canonical="http://old.test/a", imported=True)
    found = comments(old, at("https://new.test/blog/a", *items, canonical="https://new.test/blog/a"))
    assert [(each.id, each.thread) for each in found] == [(f"comment-{n}", "https://new.test/blog/a") for n in (1, 2)]


def test_two_blogs_on_one_host_each_have_their_own_comment_12_and_its_replies():
    def blog(name, when):
        reply = f"<ul>{dated('Bob', 13, f'On {name}', when)}</ul>"
        return at(f"http://b.test/{name}/a", dated("Ann", 12, when=when, replies=reply), title=name)

    cats, _, dogs, answer = found = comments(blog("cats", "2013-05-05"), blog("dogs", "2014-01-01"))
    assert len({each.id for each in found}) == 4
    assert (cats.id, answer.parent) == ("comment-12", dogs.id)


def test_threads_that_each_number_from_1_stay_apart():
    pages = [at(f"http://b.test/{n}", comment("Ann", 1, f"On number {n}."), title=f"No {n}") for n in range(40)]
    assert len({each.id for each in comments(*pages, *pages)}) == 40


def test_without_ids_the_same_words_under_one_title_count_on_each_post():
    pages = [at(f"http://b.test/{n}", unnumbered("Ann", "Thanks!"), article=f"This is post {n}.") for n in range(5)]
    copy = at("http://b.test/copy", unnumbered("Ann", "Thanks!"), article="This is post 3.")
    assert len({each.id for each in comments(*pages, copy)}) == 5


def test_without_ids_a_mended_typo_is_one_comment_and_a_second_remark_another():
    old = at("http://b.test/a", unnumbered("Ann", LONG.replace("trouble", "truoble")), imported=True)
    new = at("http://b.test/a", unnumbered("Ann", LONG), unnumbered("Ann", f"{LONG}!"))
    assert [each.text for each in comments(old, new)] == [LONG, f"{LONG}!"]


def test_the_author_is_as_counted():
    site = Site(name="a", aliases={"Robert": ["bob"]}, ignore=["spam"])
    html = "".join(comment(name, number) for number, name in enumerate(["ZOË", "Zoë", "Zoë", "Bob", "Spam"]))
    assert [each.author for each in comments(html, site=site)] == ["Zoë", "Zoë", "Zoë", "Robert"]


@given(st.text('a\t"\\|,%<&\x85\u2028é😀～', min_size=1).map(lambda text: f"[{text}]"))
def test_any_text_survives_both_passes(text):
    (record,) = comments(page(body=comment("Ann", 1, f"<pre>{escape(text)}</pre>")))
    assert record.text == text


OWN_FINDER = """
from crawl_and_count import Comment, Extractor, hookimpl

def notes(page):
    for note in page.dom.select("q"):
        yield Comment(author=note.attr("cite"), text=note.text, time=note.attr("title"))

@hookimpl
def register_extractors():
    return [Extractor("comment-authors", notes)]
"""


def test_a_site_can_find_its_comments_itself(cli):
    cli.write("sites/blog.py", OWN_FINDER)
    html = '<title>A</title><q cite="Ann" title="2013-05-05T10:00">Hello @Bob</q>'
    cli.count_files("blog", {"a.html": html, "b.html": f"{html}<p>Copy"}, "--extract", "comment-authors,mentions")
    assert [(each["author"], each["text"], each["title"]) for each in cli.records()] == [("Ann", "Hello @Bob", "A")]
    assert cli.counts("mentions") == {"Bob": 1}


def test_a_comment_from_any_other_extractor_is_refused():
    with pytest.raises(Exception, match="where a Hit is expected"):
        count(lambda page: page.comments, comment("Ann"))
