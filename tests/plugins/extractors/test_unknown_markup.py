"""Threads that the general detector must read, though they have something of what it passes over."""

import pytest

from crawl_and_count import Page
from crawl_and_count.testing import comments, count
from support.threads import NAMES, sentence

PLAIN = '<div class="item"><b>{name}</b> <span>May {day}, 2013 10:15</span><p>{text}</p></div>'
MARKED = '<div class="comment"><span class="author">{name}</span> <i>May {day}, 2013 10:15</i><p>{text}</p></div>'
TEXTS = [sentence(name) for name in NAMES]


def page(markup, names=NAMES, texts=TEXTS, days=range(1, 6), above="<h3>Comments</h3>"):
    posts = (markup.format(name=name, text=text, day=day) for name, text, day in zip(names, texts, days, strict=True))
    return f"<title>Rye</title><h1>Rye</h1>{above}<div>{''.join(posts)}</div>"


def said(html):
    return {each.author: each.text for each in comments(html)}


@pytest.mark.parametrize(
    "markup",
    [
        '<div class="comment"><b>{name}</b> <i>May {day}, 2013 10:15</i> <a href="/{day}">#{day}</a><p>{text}</div>',
        '<div class="comment"><span>May {day}, 2013 10:15</span> @ <a href="/u/{day}">{name}</a><p>{text}</p></div>',
        '<div id="comment"><b>{name}</b> <span>May {day}, 2013 10:15</span><p>{text}</p></div>',
        '<div class="item"><b title="2013-05-0{day} 10:15">{name}</b> <i>May {day}, 2013 10:15</i><p>{text}</p></div>',
    ],
)
def test_newest_first(markup):
    assert said(page(markup, days=range(9, 4, -1))) == dict(zip(NAMES, TEXTS, strict=True))


@pytest.mark.parametrize("text", ["My score: 10", "Fwd: this to my sister, she will love it", "Updated!", "AW: Danke"])
def test_words_that_look_like_a_label(text):
    assert said(page(PLAIN, texts=[*TEXTS[:4], text]))[NAMES[4]] == text


@pytest.mark.parametrize("names", [["Domingo", "Sunday", "Friday"], ["小明，你好", "是谁啊？", "加油加油！"]])
def test_names_that_look_like_weekdays_or_sentences(names):
    assert sorted(said(page(MARKED, names=[*NAMES[:2], *names]))) == sorted([*NAMES[:2], *names])


def test_a_date_among_the_words_is_not_the_comments():
    markup = '<div class="comment"><b>{name}</b><div>Posted: May {day}, 2013</div><div class=text><p>{text}</div></div>'
    found = comments(page(markup, texts=["See you on June 7, 2014 at 19:30", *TEXTS[1:]]))
    assert [each.time for each in found] == [f"2013-05-0{day}" for day in range(1, 6)]


def test_posts_that_only_their_classes_show():
    markup = '<div class="post"><div class="user_name">{name}</div><div class="post_content"><p>{text}</p></div></div>'
    html = page(markup, names=["Ann", "Bob", "Ann", "Bob", "Ann"], above="")
    assert count("comment-authors", html) == {"Ann": 3, "Bob": 2}


def test_a_guestbook_in_which_a_stray_paragraph_holds_only_some_entries():
    entry = "<hr>{p}<b>{name}</b> - 04/2{day}/98 18:27:05<br>{text}<br>"
    entries = (entry.format(p="<p>" * (n % 3 == 0), name=NAMES[n % 5], day=9 - n, text=sentence(n)) for n in range(9))
    assert len(comments(f"<title>Guestbook</title><div class=book>{''.join(entries)}<hr></div>")) == 9


def test_line_breaks_may_stand_between_a_heading_and_its_comments():
    rows = (f"<tr><th>{name}<br>May {9 - day}, 1998<th>{TEXTS[day]}" for day, name in enumerate(NAMES))
    html = f"<b>Guest book entries</b><br><br><br><table>{''.join(rows)}</table>"
    assert said(html) == dict(zip(NAMES, TEXTS, strict=True))


def test_undated_paragraphs_with_a_comments_id_beside_an_article_with_bold_words():
    markup = '<p><span id="cmt_{day}">{day}</span>. <strong>{name}</strong><br>{text}</p>'
    note = f"<p><strong>Update</strong> {sentence(0)}</p>"
    html = page(markup, above="").replace("<div>", f'<div class="post">{note}<h3>Komentáře</h3>')
    assert said(html) == dict(zip(NAMES, TEXTS, strict=True))


@pytest.mark.parametrize("markup", [MARKED, MARKED.replace('"comment"', '"comment" id="comment-{day}"')])
def test_a_blank_name_is_anonymous(markup):
    assert said(page(markup, names=[*NAMES[:4], " "]))["Anonymous"] == TEXTS[4]


def test_an_opening_post_whose_parts_are_called_a_topic():
    def topic(n):
        opener = f'<div class="topic-title"><h1>T{n}</h1>By <a href="/member/{n}">{NAMES[n]}</a> at 2013-04-30</div>'
        opener = f'<div class="box">{opener}<div class="topic-content"><p>{sentence(n)}</p></div></div>'
        html = page(MARKED, texts=[sentence((n, name)) for name in NAMES], above=opener)
        return Page(f"http://a.test/t/{n}.html", html.replace("<h1>Rye</h1>", "").replace("Rye", f"T{n}").encode())

    assert [each.author for each in comments(*map(topic, range(5))) if each.opens] == NAMES


def test_posts_in_the_rows_of_a_table_that_stands_in_other_tables():
    row = '<tr><td><a name="{n}"></a><span class="who"><b>{name}</b></span><td><i>May {day}, 2013 10:15</i><p>{text}'
    layout = "<title>T{}</title>" + "<table><tr><td>" * 3 + "<table>{}</table>"

    def topic(n, size):
        rows = (row.format(n=10 * n + at, name=NAMES[at % 3], day=at + 1, text=sentence((n, at))) for at in range(size))
        return layout.format(n, "".join(rows))

    sizes = [6, 5, 7, 1]
    found = comments(*map(topic, range(4), sizes))
    assert sorted(each.text for each in found) == sorted(sentence((n, at)) for n in range(4) for at in range(sizes[n]))


def test_a_comment_keeps_its_place_with_a_reply_in_its_table_or_without_an_anchor():
    row = "<table><tr><td>{anchor}<b>{name}</b> <i>May {day}, 2013 10:15</i><p>{text}</p>{reply}</td></tr></table>"

    def post(n, at, reply=""):
        anchor = f'<a name="c{1000 + 20 * n + at}"></a>' * (at != 5)
        return row.format(anchor=anchor, name=NAMES[at % 5], day=at + 1, text=sentence((n, at)), reply=reply)

    threads = ("".join(post(n, at, post(n, 9) * (at == 2)) for at in range(9)) for n in range(3))
    assert len(comments(*(f"<title>{n}</title><div id=comments>{each}</div>" for n, each in enumerate(threads)))) == 30


def test_the_place_of_a_deleted_comment_is_nobodys():
    html = page(MARKED.replace('"comment"', '"comment" id="comment-{day}"'), names=[*NAMES[:4], ""])
    assert "Anonymous" not in said(html.replace('"comment" id="comment-5"', '"comment deleted" id="comment-5"'))


def test_undated_comments_under_headings_that_say_who_speaks():
    posts = "".join(f"<h2>{name} commented:</h2><div><p>{sentence(name)}</p></div><br>" for name in NAMES[1:])
    html = f"<title>Rye</title><h1>Rye</h1><h2>opened by {NAMES[0]}</h2><div><p>{TEXTS[0]}</p></div><br>{posts}"
    assert said(html) == dict(zip(NAMES, TEXTS, strict=True))


UNMARKED = (
    "<div align=center><font size=2><b>{day}</b> - {name}</font> <font size=1>May {day}, 2013</font><br>"
    "<font size=1><a href=mailto:none>none</a></font><br><font size=2>{text}</font></div>"
)


REGULARS = [*NAMES[:4], NAMES[0]]
FORM = "<form><textarea name=comment></textarea></form>"


def unmarked(names, texts=TEXTS):
    return page(UNMARKED, names, texts, days=range(9, 4, -1), above="").removesuffix("</div>")


def test_unmarked_blocks_are_comments_where_a_form_for_comments_follows():
    html = unmarked([f"<font color=blue>{NAMES[0]}</font>", *REGULARS[1:]])
    assert comments(html) == []
    assert {each.text: each.author for each in comments(html + FORM)} == dict(zip(TEXTS, REGULARS, strict=True))


def test_an_articles_dated_notes_before_that_form_are_none():
    assert comments(unmarked(["Update", "Second update", "Correction", "Postscript", "Sequel"]) + FORM) == []


def test_the_newest_post_opens_no_thread():
    topics = (unmarked(REGULARS, [sentence((n, name)) for name in NAMES]).replace("Rye", f"T{n}") for n in range(3))
    assert [each.opens for each in comments(*(topic + FORM for topic in topics))] == [False] * 15


def test_an_articles_headings_may_say_who_said_something():
    papers = ["The Guardian", "Kirkus Reviews", "Publishers Weekly"]
    article = "".join(f"<h3>{name} said:</h3><p>{sentence(name)}</p>" for name in papers)
    html = page(PLAIN, NAMES[:2], TEXTS[:2], [7, 8], above=f"<article>{article}</article><h3>Comments</h3>")
    assert list(said(html)) == NAMES[:2]


def test_a_name_that_only_its_colour_marks():
    assert list(said(page("<p><font color=red>{name}</font><br>{text}<br><small>May {day}, 2013</small></p>"))) == NAMES


def test_a_name_that_is_an_address_or_a_number():
    post = '<div class=post><b><a href="mailto:{name}">{name}</a></b> <i>May {day}, 2013 10:15</i><p>{text}</p></div>'
    assert len(said(page(post, [f"{name}@x.test" for name in NAMES], above=""))) == 5
    markup = "<div class=comment><h4>{name} - Mar {day}, 2011 1:15 pm</h4><p>{text}</p></div>"
    assert len(said(page(markup, [*NAMES[:4], "007"]))) == 5


@pytest.mark.parametrize("verb", ["posted", "asked", "replied"])
def test_a_verb_between_the_name_and_the_date(verb):
    html = page(f"<div><h2>{{name}} {verb} on Friday, May {{day}}, 2013</h2>{{text}}</div>")
    assert list(said(html)) == NAMES


def test_a_heading_that_someone_typed_does_not_hide_the_thread():
    assert list(said(page(MARKED, texts=[*TEXTS[:2], f"</p><h1>Hello</h1><p>{TEXTS[2]}", *TEXTS[3:]]))) == NAMES


def test_the_titles_of_one_authors_articles_are_no_names():
    article = (
        '<div class="entry" id="entry-{day}"><h3>{name}</h3><div><p>{text}</p></div>'
        "<p>Posted by <a href=//ann.test>Ann</a> on May {day}, 2013 10:15</p></div>"
    )
    assert said(page(article, names=["Rye", "Oats", "Spelt", "Barley", "Millet"], above="")) == {}


def test_a_list_of_members_in_the_markup_of_posts_is_no_thread():
    row = '<div class="item"><a class="user" href="/user/{name}">{name}</a>'
    post = row + "<i>May {day}, 2013 10:15</i><p>{text}</p></div>"
    threads = [page(post, texts=[sentence((n, name)) for name in NAMES]).replace("Rye", f"T{n}") for n in range(3)]
    assert len(comments(*threads, page(f"{row}</div>", above=""))) == 15


def test_a_byline_that_is_only_a_date_is_nobodys_name():
    markup = '<div class="comment"><small>{day} June 2007 08:30, by {name}</small><p>{text}</p></div>'
    html = page(markup, names=[*NAMES[:4], "NOBODY"]).replace(", by NOBODY", "")
    assert said(html) == dict(zip([*NAMES[:4], "Anonymous"], TEXTS, strict=True))


def test_a_line_that_says_who_started_a_thread_is_no_post():
    post = (
        '<article class="item"><time>May {day}, 2007 4:27 PM</time><b class="author">{name}</b><p>{text}</p></article>'
    )

    def topic(n):
        started = f'<div class="item">Started by: <b class="author">{NAMES[n]}</b></div>'
        posts = (post.format(day=1 + each, name=NAMES[(n + each) % 5], text=sentence((n, each))) for each in range(6))
        return Page(f"http://a.test/forum/{n}", f"<h1>Topic {n}</h1>{started}{''.join(posts)}".encode())

    assert len(comments(*map(topic, range(5)))) == 30


def test_a_list_of_topics_whose_titles_stand_out_more_than_their_authors():
    row = '<li><b>[2001-07-0{0} 13:34]</b> <a href="{0}.html">On {1}</a> <b>({2} replies)</b> - <i>ann</i><br>{3}'
    rows = (
        row.format(n + 1, word, n // 4, sentence(n)) for n, word in enumerate(["rye", "oats", "salt", "jars", "lids"])
    )
    assert not comments(f'<ul class="forum">{"".join(rows)}</ul>')


def test_the_articles_of_a_blog_with_two_writers_are_no_comments():
    def post(n):
        said = "".join(MARKED.format(name=name, day=2, text=sentence((n, name))) for name in NAMES[:3] * (n % 2))
        byline = f'<p class="meta">May 1, 2013 10:15 by <a class="author">{NAMES[n % 4 // 2]}</a></p>'
        return f'<h3>Comments</h3><div class="single">{byline}<p>{sentence(n)}</p></div><h1>Loaf {n}</h1>{said}'

    assert len(comments(*map(post, range(24)))) == 36


def test_posts_and_the_remarks_among_them_count_together():
    remark = '<li class="comment"><a class="author">{}</a> <i>June 9, 2013 11:1{}</i><q>{}</q></li>'

    def topic(n, posts, remarks):
        said = [MARKED.format(name=NAMES[each], day=1 + each, text=sentence((n, each))) for each in range(posts)]
        notes = "".join(remark.format(NAMES[4 - each], each, sentence((each, n))) for each in range(remarks))
        return f"<h1>Topic {n}</h1>{''.join(said[:1])}<ul>{notes}</ul>{''.join(said[1:])}"

    sizes = [(4, 0), (0, 4), (4, 2), (2, 3), (3, 1)]
    assert len(comments(*(topic(n, *each) for n, each in enumerate(sizes)))) == sum(map(sum, sizes))
