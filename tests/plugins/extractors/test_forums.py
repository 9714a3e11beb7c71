"""Whole forums in unknown markup: their lists are no threads, and their opening posts count."""

import pytest

from crawl_and_count import Page
from crawl_and_count.testing import comments
from support.threads import NAMES, POST, sentence, thread

THREADS = [thread(number, 6) for number in range(9)]
BYLINE = '<span class="author">{name}</span> <small>May {day}, 2012 10:15</small>'


def listing(row, path="list", title="Topics", names=NAMES * 2, days=range(1, 11)):
    rows = (
        row.format(name=name, day=day, title=f"Topic about {sentence(day)[:14]}", text=sentence((path, day)))
        for name, day in zip(names, days, strict=False)
    )
    items = "".join(f'<div class="entry" id="entry{place}">{each}</div>' for place, each in enumerate(rows, 1))
    return Page(f"http://a.test/{path}", f"<title>{title}</title><div class=posts>{items}</div>".encode())


@pytest.mark.parametrize(
    "page",
    [
        listing('<a href="/t/{day}">{title}</a>' + BYLINE + "<p>{text}</p>"),
        listing(BYLINE + '<a href="/t/{day}">{title}</a><p>{text} and so...</p>'),
        listing(BYLINE + '<a href="/t/{day}">{title}</a><b>({day} replies)</b><p>{text}</p>'),
        listing(BYLINE + '<p>{text}</p>in <a href="/t/{day}">{title}</a>', names=["Ann"] * 10),
        listing(BYLINE + "<p>{text}</p>", "profile/comments/7", "Ann", ["Ann"] * 10),
        listing(BYLINE + "<p>{text}</p>", days=[7, 2, 9, 1, 8, 3, 4, 6, 5]),
        listing("<p>{text}</p>Last post " + BYLINE),
        listing(BYLINE + '<p class="snippet">{text}</p>in <a href="/t/{day}">{title}</a>'),
    ],
)
def test_a_list_beside_the_threads_adds_nothing(page):
    assert len(comments(*THREADS, page)) == 54


@pytest.mark.parametrize("days", [range(1, 11), range(10, 0, -1)])
def test_a_thread_in_a_second_kind_of_markup_still_counts(days):
    assert len(comments(*THREADS, listing(BYLINE + "<p>{text}</p>", days=days))) == 64


def with_opener(number, replies, kind, folder):
    opener = (
        f'<div class="{kind}"><div class="head"><span>by {NAMES[number % 5]}</span> <i>Feb 3, 2011 9:00</i></div>'
        f'<div class="said">{sentence(number)}</div></div>'
    )
    html = thread(number, replies).replace("<div id=list>", f"<div id=list>{opener}")
    return Page(f"http://a.test/{folder}/{number}", html.encode())


def test_an_opening_post_in_markup_of_its_own_counts_even_where_nobody_answered():
    found = comments(*(with_opener(number, 6 * bool(number), "topic", "t") for number in range(6)))
    assert len(found) == 6 + 30
    assert {(each.author, each.text) for each in found if each.opens} == {
        (NAMES[number % 5], sentence(number)) for number in range(6)
    }


def test_an_article_in_that_place_is_no_post():
    assert len(comments(*(with_opener(number, 6, "story", "news") for number in range(6)))) == 36


def test_what_stands_around_every_title_is_left_out():
    heading = "Board</title><h1>Board</h1>"
    pages = [each.replace(heading, f"View topic - Rye {n} - Our board</title>") for n, each in enumerate(THREADS)]
    assert {each.title for each in comments(*pages)} == {f"Rye {number}" for number in range(9)}


def test_a_guest_counts_though_the_sample_had_only_members():
    markup = POST.replace("<h4>{name} - ", '<div class="who"><a href="/member/1">{name}</a></div><h4>')
    pages = [thread(number, 4, markup) for number in range(400)]
    pages[7] = pages[7].replace('<a href="/member/1">quenna</a>', "A visitor")
    assert sum(each.author == "A visitor" for each in comments(*pages)) == 1


def test_a_comment_that_a_list_of_whole_threads_shows_again_counts_once():
    markup = POST.replace('<div class="row">', '<div class="row" id="c{day}">')
    threads = [thread(number, 6, markup).replace("Board", f"Rye {number}") for number in range(3)]
    assert len(comments(*threads, threads[1].replace("Rye 1", "Latest"))) == 18


def test_articles_that_share_a_class_with_their_comments_are_left_out():
    article = '<div class="approved"><p>{text}</p><div class="meta">by <b>Owner</b> Mar {day}, 2011 9:00</div></div>'
    reply = article.replace("approved", "approved comment").replace("Owner", "{name}")
    pages = [thread(number, 4, reply) for number in range(4)]
    lists = [thread(number, 8, article) for number in range(10, 16)]
    assert {each.author for each in comments(*pages, *lists)} == set(NAMES)


def test_posts_that_each_take_several_plain_rows():
    markup = (
        '<tr><td rowspan=2><a href="/user/1">{name}</a><td><a name="270{day}"></a>Posted: Mar {day}, 2011 - 21:40'
        "<tr><td>{text}"
    )
    menu = "<table><tr><td>Today: May 5, 2020<tr><td><a href='/user/9'>webmaster</a></table>"
    pages = [thread(number, 3, markup.replace("270", f"27{number}")) for number in range(3)]
    pages = [each.replace("<div id=list>", f"{menu}<table>") for each in pages]
    assert sorted(each.author for each in comments(*pages)) == sorted(
        NAMES[(number + place) % 5] for number in range(3) for place in range(3)
    )


def test_a_table_of_topics_with_only_figures_beside_them_is_no_thread():
    row = '<tr class="replies"><td class="name"><a href="/t/{0}">{1}</a><td>{0}<td>2003-08-1{0} 08:54'
    assert not comments(f"<table>{''.join(row.format(number, sentence(number)[:20]) for number in range(9))}</table>")


def test_a_name_after_its_date():
    markup = '<div class="post"><div>{text}</div><div class="meta">Posted on 2002-12-0{day} 19:46 by {name}</div></div>'
    assert [each.author for each in comments(thread(0, 5, markup), thread(1, 0))] == NAMES


def test_a_mirror_that_makes_each_address_of_a_thread_canonical():
    copies = [f'<link rel="canonical" href="http://a.test/t/36{end}">{THREADS[0]}' for end in ("", "/33")]
    assert len(comments(*copies)) == 6


def test_links_under_every_article_are_no_comment():
    entry = '<li id="c70{day}"><p>{text}</p><p class="comment-data">By <b>{name}</b>, at May {day}, 2005 1:15</p></li>'
    links = '<p class="comment-data"><a href="/new">Write to us</a></p><p class="comment-data"><a href="/">Home</a></p>'
    pages = [thread(number, 3 * (number < 3), entry.replace("c70", f"c70{number}"), links) for number in range(20)]
    assert len(comments(*(f'<div id="comments">{each.partition("</h2>")[2]}</div>' for each in pages))) == 9


def test_a_board_where_nearly_all_are_anonymous_keeps_its_short_threads():
    markup = POST.replace("{name}", "Anonymous")
    pages = [thread(number, 6 if number < 3 else 1, markup if number else POST) for number in range(70)]
    assert len(comments(*pages)) == 18 + 67


def test_comments_whose_subjects_link_to_their_own_pages():
    markup = '<div class="comment"><a href="/comment/{day}">About {day}</a> by ' + BYLINE + "<p>{text}</p></div>"
    assert len(comments(thread(0, 6, markup).replace("id=list", 'id="preview-of-the-season"'))) == 6


def test_an_article_on_a_topic_is_no_opening_post_where_comments_follow_it():
    pages = [with_opener(number, 6, "topic-health", "topics") for number in range(6)]
    assert len(comments(*(Page(each.url, each.body.replace(b'"row"', b'"comment"')) for each in pages))) == 36


def test_a_short_comment_on_an_index_page_counts_once_and_in_its_own_thread():
    def page(path, *days):
        item = '<li id="comment-500{0}"><cite class="fn">Ann</cite><time>May {0}, 2013 10:15</time><p>Thanks!</li>'
        head = f'<link rel="canonical" href="http://a.test/{path}"><title>{path}</title>'
        return Page(f"http://a.test/{path}", (head + "".join(f"<ol>{item.format(day)}</ol>" for day in days)).encode())

    found = comments(page("posts/rye", 1, 2), page("posts/oats", 3, 4), page("p1", 3, 4, 1, 2))
    assert [each.title for each in found] == ["posts/oats", "posts/oats", "posts/rye", "posts/rye"]


def test_a_template_from_one_misjudged_page_does_not_read_every_archive():
    def articles(number, heading):
        article = f'<div class="story">{heading}<p>{{text}}</p>{BYLINE}</div>'
        return thread(number, 7, article)

    pages = [articles(20, ""), *(articles(number, "<h3>{text}</h3>") for number in range(21, 40))]
    assert len(comments(*THREADS, *pages)) == 54


def test_a_thread_whose_posts_each_have_no_replies_and_a_link():
    row = BYLINE + '<b>0 replies</b><p>{text}</p>See <a href="/t/{day}">{title}</a>'
    assert len(comments(listing(row))) == 10


def test_a_post_whose_rows_of_buttons_look_like_its_heading():
    markup = (
        '<tr><td class="row1"><span class="name">{name}</span><td>Mar {day}, 2011 1:15 pm'
        "<td><i>On the baking of rye loaves</i>"
        '<tr><td class="row2">Joined: 19.04.2002<td>{text}'
        '<tr><td class="row1"><a href="/profile/1">Profile</a>'
    )
    pages = [thread(number, 6, markup).replace("<div id=list>", "<table>") for number in range(4)]
    lines = {line for each in comments(*pages) for line in each.text.splitlines()}
    assert lines >= {sentence((number, place)) for number in range(4) for place in range(6)}


def test_an_opening_post_that_shares_only_one_of_the_replies_classes():
    reply = f'<div class="reply message" id="m{{day}}">{BYLINE}<div class="said">{{text}}</div></div>'
    opener = f'<div class="message">{BYLINE}<div class="said">{{text}}</div></div><h3>Replies ({{size}})</h3>'
    pages = [
        thread(n, size, reply).replace(
            "<div id=list>", "<div id=list>" + opener.format(name=NAMES[n % 5], day=1, text=sentence(n), size=size)
        )
        for n, size in enumerate([0, 0, 1, 1, 1, 4, 5, 6, 5, 4])
    ]
    assert len(comments(*pages)) == 10 + 27


@pytest.mark.parametrize(("folder", "expected"), [("forum", 20), ("news", 0)])
def test_a_forum_that_gives_each_post_a_page(folder, expected):
    markup = f'<div class="posting"><h1>Rye {{day}}</h1><p>{BYLINE}</p><p>{{text}}</p></div>'
    bodies = (markup.format(name=NAMES[day % 5], day=day, text=sentence(day)) for day in range(1, 21))
    pages = (Page(f"http://a.test/{folder}/{number}", body.encode()) for number, body in enumerate(bodies))
    assert len(comments(*pages)) == expected


@pytest.mark.parametrize(
    "around",
    [
        '<div class="area"><h5><a href="#m{day}">Re: Rye</a></h5><div class="smalltext">{when}</div>{body}</div>',
        '<div class="comment-text">{body}<span class="comment-time"><span>{when}</span></span></div>',
    ],
)
def test_a_subject_and_a_date_beside_the_words_are_no_part_of_them(around):
    around = around.replace("{when}", "Mar {day}, 2011 1:15 pm").replace("{body}", '<div class="said">{text}</div>')
    markup = f'<div class="post"><div class="poster">{{name}}</div>{around}</div>'
    assert [each.text for each in comments(thread(0, 6, markup))] == [sentence((0, place)) for place in range(6)]


def test_an_article_and_the_box_of_its_comments_are_no_run():
    article = f'<div id="content"><div>Posted by: <a href="/user/2">Ann</a> May 4, 2008</div><p>{sentence(1)}</p></div>'
    said = f'<li><div class="comment-submitted"><cite>Bob</cite> on June 5, 2008</div><p>{sentence(2)}</p></li>'
    assert [each.author for each in comments(f'<div>{article}<div id="comments">{said}</div></div>')] == ["Bob"]


def test_a_drupal_discussion_whose_theme_prefixes_its_classes():
    post = (
        '<div id="{0}-{1}" class="{0} {0}-discussion"><div class="{0}-submitted"><a class="username">{2}</a> '
        '<div class="date">3:08am May {1}, 2013</div></div><div class="{0}-content"><p>On {0}s.</p></div></div>'
    )
    found = comments(post.format("node", 5, "Ann") + post.format("comment", 6, "Bob"))
    assert [(each.author, each.time, each.text, each.opens) for each in found] == [
        ("Ann", "2013-05-05T03:08", "On nodes.", True),
        ("Bob", "2013-05-06T03:08", "On comments.", False),
    ]
