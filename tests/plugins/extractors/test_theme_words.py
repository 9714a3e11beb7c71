"""What a theme prints around names and among the words, in any language, is learnt from the whole site."""

import pytest

from crawl_and_count import Page, Site
from crawl_and_count.testing import comments, count
from support.threads import NAMES, sentence, thread
from support.web import comment


def wordpress(body):
    item = '<li id="comment-{n}"><b class="fn">{name}</b><time>May 5, 2013</time>{body}</li>'
    bodies = (body.format(n=n, text=sentence(n)) for n in range(10))
    return "".join(item.format(n=n + 1, name=NAMES[n % 5], body=each) for n, each in enumerate(bodies))


def drupal(*bylines):
    item = '<a id="comment-{}"></a><div class="comment"><div class="submitted">{}</div><p>{}</p></div>'
    return "".join(item.format(n + 1, byline, sentence(n)) for n, byline in enumerate(bylines))


@pytest.mark.parametrize(
    "body",
    [
        "berkata,<p>{text}</p>",
        "<div><div class=tools>Balas | Kutip</div><div class=said>{text}</div></div>",
        "<div>{n}</div><p>{text}</p><div>Balas | Kutip</div>",
        "<div>Lid sinds: {n}1 May 2011</div><div class=x>{text}</div>",
    ],
)
def test_a_line_of_the_theme_is_no_part_of_the_words(body):
    assert [each.text for each in comments(wordpress(body))] == [sentence(n) for n in range(10)]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Bonjour,</p><p>{text}</p>",
        "<div>Bonjour,<br>{text}</div>",
        "<div>Bonjour,<p>{text}</p></div>",
        "<p>Bonjour,</p><ul><li>{text}</ul>",
        "<div class=comment-content>Bonjour, <b>{n}</b> fois</div>",
        "<p>Bonjour,</p>",
    ],
)
def test_a_line_that_everyone_types_is_kept(body):
    assert [each.text[:8] for each in comments(wordpress(body))] == ["Bonjour,"] * 10


@pytest.mark.parametrize("text", ["42", "12 May 2014", "+1"])
def test_a_comment_that_is_only_a_number_stays_where_the_theme_prints_votes(text):
    assert comments(wordpress("<div>{n}</div><p>{text}</p>").replace(sentence(0), text))[0].text == text


def test_a_number_among_the_words_stays_where_the_theme_prints_votes():
    page = wordpress("<div>{n}</div><p>{text}</p>").replace("</p>", "</p><p>42</p><p>In all.</p>", 1)
    assert comments(page)[0].text == f"{sentence(0)}\n\n42\n\nIn all."


def test_a_site_file_can_name_such_a_line():
    site = Site(name="a", options={"comment-authors": {"theme_lines": ["Sent from my phone 12"]}})
    found = comments(wordpress("<p>{text}</p><p>Sent from my phone {n}</p>"), site=site)
    assert [each.text for each in found] == [sentence(n) for n in range(10)]


def test_members_bylines_show_where_a_guests_name_stands():
    byline = "Napsal uživatel {} dne 12 Duben, 2009 - 19:37."
    members = [f'<a href="/user/{name}">{name}</a>' for name in ("Eva", "jrw", "Petr Illek")]
    guests = ["Jan Novák (bez ověření)", "Jan Novák (bez ověření)", "jenda (bez ověření)"]
    found = count("comment-authors", drupal(*map(byline.format, members + guests)))
    assert found == {"Eva": 1, "jrw": 1, "Petr Illek": 1, "Jan Novák": 2, "jenda": 1}


def test_a_members_name_may_start_with_the_themes_word():
    members = ["Eva", "jrw", "Petr", "de Villiers"]
    page = drupal(*(f'de <a href="/user/1">{name}</a>' for name in members), "de Jan")
    assert count("comment-authors", page) == dict.fromkeys([*members, "Jan"], 1)


@pytest.mark.parametrize(("start", "kept"), [("bread.example :: View topic - ", ""), ("Review: ", "Review: ")])
def test_the_sites_name_goes_from_titles_where_only_the_older_pages_have_it(start, kept):
    pages = [f"<title>{start * (n < 9)}Loaf {n}</title>{comment('Ann', 1000 + n, sentence(n))}" for n in range(12)]
    assert {each.title for each in comments(*pages)} == {f"{kept * (n < 9)}Loaf {n}" for n in range(12)}


def test_the_file_that_new_writes_for_such_a_site_can_be_run(cli, site):
    members = [f'oleh <a href="/user/1">{name}</a> pada 5.3.2020' for name in NAMES]
    site.pages = {"/": drupal(*members, "oleh Jan pada 5.3.2020") + '<a href="/1">Board</a>', "/1": thread(1, 6)}
    cli("new", "blog", site.url, "--delay", "0")
    cli("run", "blog", "--out", cli.out)
    assert cli.counts()["Jan"] == 1


def test_a_plugin_may_print_a_hidden_line_twice():
    widget = '<div style="display: none">VA:F [1.9]</div><div class="stars">Rating: {n}/5</div>'
    found = comments(wordpress(f'<div class="comment-content"><p>{{text}}</p>{widget}{widget}</div>'))
    assert [each.text for each in found] == [sentence(n) for n in range(10)]


@pytest.mark.parametrize(
    ("heading", "title"),
    [
        ('<a rel="bookmark" href="/rye/">Rye</a>', "Rye"),
        ('<a rel="bookmark" href="/oats/">Oats</a>', "My blog"),
        ('Rye <a rel="bookmark" href="/rye/">#</a>', "My blog"),
        ('<a rel="bookmark" href="/rye/">May 5, 2013</a>', "My blog"),
    ],
)
def test_where_a_page_has_the_sites_title_its_bookmarked_heading_names_the_thread(heading, title):
    html = f"<title>My blog</title><h3>{heading}</h3>{comment('Ann', 1)}"
    assert [each.title for each in comments(Page("http://a.test/rye/", html.encode()))] == [title]
