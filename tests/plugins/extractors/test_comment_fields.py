"""A comment's words, its parent, and whether it opens its thread."""

import pytest

from crawl_and_count import Page, Site
from crawl_and_count.testing import comments
from support.web import comment


def phpbb(number, name, content, subject="Re: Pumps"):
    return (
        f'<div id="p{number}" class="post"><div class="postbody"><h3>{subject}</h3><p class="author">by <strong>{name}'
        f'</strong> » Fri Nov 09, 2012 10:{number % 60:02} pm</p><div class="content">{content}</div>'
        '<div class="signature">My motto</div></div></div>'
    )


def drupal(number, name):
    return (
        f'<a id="comment-{number}"></a><div class="comment"><div class="submitted">Submitted by <a href="/user/1">'
        f'{name}</a> on Sun, 13/04/2014 - 22:{number:02}.</div><div class="content"><p>Said by {name}.</p></div></div>'
    )


def node(classes="", crumbs=""):
    return (
        f'<div class="breadcrumb"><a href="/">Home</a>{crumbs}</div><div class="node {classes}">'
        '<span class="submitted">Submitted by <a href="/user/2">Ann</a> on Sun, 13/04/2014 - 18:51</span>'
        '<div class="content">Why?</div></div>'
    )


@pytest.mark.parametrize(
    "html",
    [
        phpbb(1, "Ann", "<blockquote><cite>Bob wrote:</cite>Quoted</blockquote>One.<br><br><br>Two&nbsp;too."),
        '<li id="comment-1"><cite>Ann</cite> Says:<br><small class="commentmetadata">May 5, 2013</small><p>One.</p>'
        '<blockquote>Quoted</blockquote><p>Two too.</p><div class="reply"><a>Reply</a></div>',
        '<li id="comment-1"><b class="fn">Ann</b><blockquote><p>One.</p><p>Two too.</p></blockquote>',
        '<h3>Comments</h3><div class="kommentar"><span class="autor">Ann</span> <small>May 5, 2013</small>'
        '<p>One.</p><p>Two too.</p><a href="#r">Reply</a></div>',
    ],
)
def test_the_text_is_the_authors_own_words(html):
    assert [each.text for each in comments(html)] == ["One.\n\nTwo too."]


def parents(*pages):
    found = comments(*pages)
    names = {each.id: each.author for each in found}
    return {each.author: names[each.parent] for each in found if each.parent}


def test_a_parent_by_nesting_has_none_of_its_replys_words():
    html = comment("Ann", 1, "Asked.").replace("</li>", f"<ol>{comment('Bob', 2)}{comment('Cy', 3)}</ol></li>")
    assert parents(html + comment("Di", 4)) == {"Bob": "Ann", "Cy": "Ann"}
    assert comments(html)[0].text == "Asked."


def test_a_parent_by_an_indented_block_after_it():
    replies = f'{drupal(2, "Bob")}<div class="indented">{drupal(3, "Cy")}</div>{drupal(4, "Di")}'
    html = f'<div id="comments">{drupal(1, "Ann")}<div class="indented">{replies}</div>{drupal(5, "Ed")}</div>'
    assert parents(html) == {"Bob": "Ann", "Cy": "Bob", "Di": "Ann"}


def test_a_parent_by_a_reply_link_but_by_no_other_link():
    link = '<a href="#comment-1">{}</a> Quite so.'.format
    assert parents(comment("Ann", 1) + comment("Bob", 2, link("@Ann")) + comment("Cy", 3, link("This"))) == {
        "Bob": "Ann"
    }


def test_a_parent_by_a_quotation_that_names_its_post_on_any_page():
    first = phpbb(1, "Ann", "It stalls.", "Pumps") + phpbb(2, "Bob", "Clean it.")
    first += phpbb(3, "Cy", "<blockquote><div><cite>Bob wrote:</cite>Clean it.</div></blockquote>Yes.")
    second = phpbb(
        4, "Di", '<blockquote><cite>Ann wrote: <a href="viewtopic.php?p=1#p1">↑</a></cite>It</blockquote>No.'
    )
    assert parents(first, second + phpbb(5, "Ed", "<blockquote>Clean it.</blockquote>Well.")) == {
        "Cy": "Bob",
        "Di": "Ann",
    }


def test_an_element_that_a_theme_leaves_open_makes_no_parents():
    item = '<div class="comment" id="comment-{0}"><cite class="fn">N{0}</cite><p>Said {0}.</p>'.format
    found = comments("".join(map(item, range(1, 9))))
    assert [(each.parent, each.text) for each in found] == [("", f"Said {number}.") for number in range(1, 9)]


def test_only_the_first_post_of_a_threads_first_page_opens_it():
    pages = {"t=1": phpbb(1, "Ann", "A", "Pumps") + phpbb(2, "Bob", "B"), "t=1&start=2": phpbb(3, "Cy", "C", "Pumps")}
    pages["p=4"] = phpbb(4, "Di", "D")
    found = comments(*(Page(f"http://f.test/viewtopic.php?{query}", html.encode()) for query, html in pages.items()))
    assert [each.author for each in found if each.opens] == ["Ann"]


@pytest.mark.parametrize(
    "opener", [node("node-forum"), node("node--type-forum"), node(crumbs='<a href="/forum">Forums</a>')]
)
def test_a_drupal_forums_opening_post_is_a_comment(opener):
    found = comments(f'{opener}<div id="comments">{drupal(1, "Bob")}</div>', opener)
    assert [(each.author, each.opens, each.text) for each in found] == [
        ("Ann", True, "Why?"),
        ("Bob", False, "Said by Bob."),
    ]


def test_a_drupal_topic_is_known_by_its_links_to_the_next_in_any_theme():
    topic = node().replace('"node "', '"article"').replace("Why?", 'Why?<div class="forum-topic-navigation">Next</div>')
    found = comments(topic + drupal(1, "Bo"))
    assert [(each.author, each.opens, each.text) for each in found] == [
        ("Ann", True, "Why?"),
        ("Bo", False, "Said by Bo."),
    ]


def test_a_drupal_blogs_article_is_none():
    html = node("node-blog", '<a href="/blog">Blogs</a>') + f'<div id="comments">{drupal(1, "Bob")}</div>'
    assert [each.author for each in comments(html)] == ["Bob"]


@pytest.mark.parametrize(
    "html",
    [
        '<title>Rye « The Slow Oven</title><h1><a href="/">The Slow Oven</a></h1><h2>Rye</h2><h2>The</h2>',
        "<title>Rye - Page 2</title>",
        '<title>Oven: Rye</title><meta property="og:title" content="Rye">',
    ],
)
def test_the_title_is_the_discussions_own(html):
    assert comments(html + comment("Ann"))[0].title == "Rye"


def test_words_that_a_stray_block_has_left_outside_any_paragraph_are_kept():
    item = '<li class="comment" id="comment-{}"><div><cite class="fn">Ann</cite></div><p>One {}</p></li>'
    html = (
        item.format(1, "") + item.format(2, "<div>two</div> three") + item.format(3, "<blockquote>not</blockquote> two")
    )
    assert [each.text.split() for each in comments(html)] == [["One"], ["One", "two", "three"], ["One", "two"]]


@pytest.mark.parametrize(
    "after", ["<div>More.</div>", "<blockquote>Bob: <p>Not mine.</p></blockquote><div class=x>More.</div>", "More."]
)
def test_words_beside_the_paragraphs_of_a_later_comment_are_kept(after):
    second = comment("Bob", 2, "Two.").replace("</li>", f"{after}</li>")
    assert [each.text for each in comments(comment("Ann", 1, "One.") + second)] == ["One.", "Two.\n\nMore."]


def test_a_comment_that_answers_thousands_of_quotations():
    answers = "<blockquote><p>Why?</p></blockquote><p>Because.</p>" * 10_000
    found = comments(comment("Ann", 1) + comment("Bob", 2, "Well.").replace("</li>", f"{answers}</li>"))
    assert found[1].text == "Well." + "\n\nBecause." * 10_000


def test_a_link_to_another_comment_stays_among_the_words_and_a_linked_date_does_not():
    html = (
        '<li id="comment-2"><cite>Bob</cite><p><a href="#comment-2">May 5, 2013</a></p>'
        '<p><a href="#comment-1">Ann’s class</a> works.</p><pre>x = 1</pre></li>'
    )
    assert [each.text for each in comments(html)] == ["Ann’s class works.\n\nx = 1"]


def test_a_post_that_is_laid_out_with_tables_keeps_its_lines_and_the_words_after_a_quotation():
    quote = '<table><tr><td>Bob wrote:<tr><td class="quote"><span class="postbody">Quoted</span></table>'
    html = (
        '<table><tr><td><span class="name"><a name="7"></a><b>Ann</b></span><td><span class="postdetails">May 5, 2013'
        f'</span><tr><td>Joined<td><table><tr><td><span class="postbody"></span>{quote}<span class="postbody">'
        "One.<br>Two.<br>_________________<br>My motto</span></table></table>"
    )
    assert [each.text for each in comments(html)] == ["One.\nTwo."]


@pytest.mark.parametrize(
    "html",
    [
        '<li id="comment-1"><p>Hello.</p><p><cite>Comment by <a>Ann</a> — April 9, 2010 @ '
        '<a href="#comment-1">11:21 pm</a></cite></p>',
        '<a id="comment-1"></a><div class="comment"><div class="submitted"><a class="username">Ann</a></div>'
        '<div class="content">Hello.</div><span class="comment-time">April 9, 2010 - 23:21</span></div>',
    ],
)
def test_a_date_is_found_where_the_theme_has_moved_it(html):
    assert [(each.author, each.time, each.text) for each in comments(html)] == [("Ann", "2010-04-09T23:21", "Hello.")]


def test_a_date_among_the_words_never_stands_in_for_one_that_is_unclear():
    html = comment("Ann", 1, "Due on May 5, 2013.").replace("<p>", '<div class="comment-meta">04/06/2014</div><p>', 1)
    assert [each.time for each in comments(html)] == [""]


def test_an_advert_in_the_markup_of_a_post_and_an_imported_pingback_are_no_comments():
    advert = '<div class="post"><div class="postbody"><p class="author"><strong>Sponsor</strong></p></div></div>'
    assert [each.author for each in comments(phpbb(1, "Ann", "Hi") + advert + phpbb(2, "Bob", "Hi"))] == ["Ann", "Bob"]
    pingback = drupal(2, "A blog").replace("Said by A blog.", "[...] as Ann says [...]")
    assert [each.author for each in comments(drupal(1, "Ann") + pingback)] == ["Ann"]


def test_a_long_rule_after_the_words_is_left_out():
    words = "A first line that is a good deal longer than any byline."
    assert [each.text for each in comments(comment("Ann", 1, f"{words}<p>{'-' * 60}"))] == [words]


def test_a_ticket_opens_its_thread():
    ticket = (
        '<div class="ticket"><div id="ticket"><table><td headers="h_reporter">Ann</table>'
        '<div class="description"><h3>Description</h3><div class="searchable"><p>It leaks.</div></div></div></div>'
    )
    assert [(each.author, each.opens, each.text) for each in comments(ticket)] == [("Ann", True, "It leaks.")]


@pytest.mark.parametrize(
    ("text", "is_comment"),
    [
        ("<p><strong>Their title…</strong></p><p>The start of their article…</p>", False),
        ("<p><strong>Their title...</strong></p><p>All of their article….</p>", False),
        ("<p>Well…</p><p>I wonder…</p>", True),
        ("<p><strong>And now…</strong></p><p>The plan.</p><p>And the parts…</p>", True),
    ],
)
def test_a_trackback_is_known_by_its_bold_title(text, is_comment):
    byline = '<a class="fn" href="http://b.test/">Bob</a>'
    assert len(comments(f'<li id="comment-2">{byline}{text}</li>', comment("Ann", 1, text))) == 1 + is_comment


def test_a_notice_that_a_topic_was_closed_is_no_post():
    post = '<div class="crawler-post" id="post_{}"><b class="creator"><a>Ann</a></b><div class="post">{}</div></div>'
    assert len(comments(post.format(1, "<img src=a.png>") + post.format(2, "\n "))) == 1


def test_a_template_may_take_the_whole_page():
    site = Site(name="a", options={"comment-authors": {"templates": [{"item": "html", "author": ["b"]}]}})
    assert [each.text for each in comments("<b>Ann</b><p>Well put.</p>", site=site)] == ["Well put."]


def test_the_last_of_a_flat_thread_ends_with_its_own_words():
    flat = "".join(f"<h4>{name} wrote on May 5, 2013:</h4><p>This is what {name} has to say.</p>" for name in "ABC")
    template = {"item": "h4", "author": [":scope"], "siblings": 9}
    site = Site(name="a", options={"comment-authors": {"templates": [template]}})
    assert comments(f"{flat}<p>Comments are closed.</p>", site=site)[-1].text == "This is what C has to say."


def test_a_byline_of_items_with_underscores_in_their_classes():
    byline = '<ul class="comment_meta"><li class="comment_author">Ann <li>Nov 28, 2008 at 4:46 pm</ul>'
    (found,) = comments(f'<div id="comment-4">{byline}<p>Well put.</p></div>')
    assert (found.time, found.text) == ("2008-11-28T16:46", "Well put.")


@pytest.mark.parametrize(("rest", "lines"), [("Um anexo foi limpo\nURL: a.html", 1), ("It failed.", 3)])
def test_an_emails_attachment_is_left_out_in_any_language(rest, lines):
    heading = '<h1>Rye</h1><b>Ann</b><a href="mailto:a">a</a><i>Sun May 5 10:15:00 2013</i>'
    (mail,) = comments(f"{heading}<pre>Look.\n-------------- Próxima Parte ----------\n{rest}</pre>")
    assert len(mail.text.splitlines()) == lines


def test_a_pingback_is_known_by_a_page_title_in_the_place_of_a_name():
    ping = comment("Rye » Blog Archive » Ovens", text="Says: […] on ovens")
    assert [each.author for each in comments(comment("Ann » Bob") + ping)] == ["Ann » Bob"]


def test_a_mailing_lists_notice_of_attachments_is_left_out():
    notice = "<br><br>[Non-text portions of this message have been removed]"
    assert comments(phpbb(1, "Ann", f"See the photo.{notice}"))[0].text == "See the photo."


@pytest.mark.parametrize(
    ("footer", "time"),
    [
        ('<p class="my_time">May 5, 2013 @ <a href="#c1">8:01 am</a></p>', "2013-05-05T08:01"),
        ('<a href="/rye.html?showComment=1143331320000#c1">7:02 PM</a>', "2006-03-26T00:02:00Z"),
        ('<p>As I said <a href="//b.test/?showComment=1143331320000">here</a>.</p>', ""),
        ('<span class="user-date">Joined Jan 1, 2009</span>', ""),
        ('<aside class="onebox"><div class="date">4:11 PM - 28 Aug 2023</div></aside>', ""),
    ],
)
def test_a_date_where_the_platforms_rule_does_not_look(footer, time):
    assert comments(f'<li id="comment-1"><b class="fn">Ann</b><p>Thanks!</p>{footer}</li>')[0].time == time


def test_a_lone_comment_without_a_name_counts_where_its_byline_has_the_date():
    (lone,) = comments('<div id="c12"><p>Thanks!</p></div><p class="posted">Posted by: at May 5, 2013 10:15 PM</p>')
    assert lone.author == "Anonymous"


@pytest.mark.parametrize(("link", "expected"), [("2006/08/rye.html", 0), ("", 1), ("ann1984", 1)])
def test_a_bold_title_above_an_excerpt_is_a_trackback_if_it_links_to_an_article(link, expected):
    words = "<p><strong>On rye</strong><br>It needs patience, and…</p>"
    assert len(comments(f'<li id="comment-1"><a class="fn" href="http://b.test/{link}">Bakers</a>{words}')) == expected


def test_a_day_that_stands_beside_the_link_with_its_time():
    when = '<small>25/08/2006 at <a href="#comment-1">2:41 pm</a></small>'
    assert comments(f'<li id="comment-1"><p><b class="fn">Ann</b><p>{when}<p>Hi')[0].time == "2006-08-25T14:41"
