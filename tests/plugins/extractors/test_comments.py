import tomllib
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Site, clean_text
from crawl_and_count.testing import comments, count, rows
from crawl_and_count.web import digest
from support.needs import ROOT
from support.web import comment

POSTS = [("Ann Lee", 4101, "The first thing that was said."), ("bob", 4102, "A reply, and a fair one too.")]
POSTS += [("Ann Lee", 4103, "And the last word on the matter.")]
WHEN = "March 5, 2020 at 10:15"

# Markup that the corpus does not have. Each gives the three posts, with their date.
MARKUPS = {
    "movable type": '<div class="comment" id="comment-{n}"><div class="comment-header"><span class="byline">By '
    '<span class="vcard author">{name}</span> on <abbr class="published" title="2020-03-05T10:15">x</abbr>'
    "</span></div>{text}</div>",
    "typepad": '<div class="comment" id="comment-6a0{n}b"><div class="comment-content">{text}</div>'
    '<p class="comment-footer">Posted by: {name} | <a href="#c">{when}</a></p></div>',
    "drupal 9": '<article class="comment" id="comment-{n}"><footer class="comment__meta"><p class="comment__author">'
    '<span>{name} (not verified)</span></p><p class="comment__time">{when}</p></footer>{text}</article>',
    "schema.org": '<div itemscope itemtype="https://schema.org/Comment"><span itemprop="author">{name}</span>'
    '<meta itemprop="dateCreated" content="2020-03-05">{text}</div>',
    "microformats": '<div class="p-comment h-cite"><a class="p-author h-card">{name}</a>'
    '<time class="dt-published" datetime="2020-03-05"></time>{text}</div>',
    "mybb": '<div id="posts"><div class="post" id="post_{n}"><div class="author_information"><span class="largetext">'
    '{name}</span></div><span class="post_date">{when}</span>{text}</div></div>',
    "phpbb 2": '<table><tr><td><span class="name"><a name="{n}"></a><b>{name}</b></span></td>'
    '<td><span class="postdetails">Posted: {when}</span>{text}</td></tr></table>',
    "smf 2.0": '<a id="msg{n}"></a><div class="windowbg"><div class="poster"><h4>{name}</h4></div>'
    '<div class="keyinfo"><div class="smalltext">{when}</div></div><div class="post">{text}</div></div>',
    "intensedebate": '<div class="idc-c" id="IDComment{n}"><p class="idc-i"><a href="/people/1">{name}</a>'
    '<em class="idc-time">{when}</em></p>{text}</div>',
    "vbulletin-5": '<li class="b-post" data-node-id="{n}"><div class="author"><strong><a>{name}</a></strong></div>'
    '<div class="b-post__timestamp"><time datetime="2020-03-05T10:15">Today</time></div>{text}</li>',
    "invision-3": '<div class="post_block" id="post_id_{n}"><h3><span class="author vcard"><a><span itemprop="name">'
    '{name}</span></a></span></h3><p class="posted_info">Posted {when}</p>{text}</div>',
    "spip": '<ul class="forum"><li><div class="forum-message"><div class="forum-chapo"><a name="forum{n}">Rye</a>'
    "<small>5 mars 2020 10:15, par {name}</small></div>{text}</div></li></ul>",
    "nodebb": '<li component="post" data-pid="{n}"><a class="icon">A</a><a itemprop="author">{name}</a>'
    '<span class="timeago" title="2020-03-05T10:15:00Z"></span>{text}</li>',
    "woltlab": '<article class="wbbPost" data-post-id="{n}"><div class="messageAuthor"><span itemprop="name">{name}'
    '</span></div><time datetime="2020-03-05T10:15">Thursday</time>{text}</article>',
    "wpdiscuz": '<div class="wpd-comment-right" id="comment-{n}"><div class="wpd-comment-author">{name}</div>'
    '<div class="wpd-comment-date" title="{when}">3 years ago</div>{text}</div>',
    "fluxbb": '<div class="blockpost" id="p{n}"><h2><a>{when}</a></h2><div class="postleft"><dl><dt><strong>{name}'
    "</strong></dt></dl></div>{text}</div>",
    "xenforo-1": '<li class="message" id="post-{n}"><div class="messageUserInfo"><a class="username">{name}</a></div>'
    '{text}<div class="messageMeta"><span class="DateTime">{when}</span></div></li>',
    "lemmy": '<li class="comment"><article id="comment-{n}" class="comment-node"><a class="person-listing">{name}</a>'
    '<span class="moment-time" data-tippy-content="Thursday, March 5th, 2020 at 10:15:00 AM">3y</span>'
    '<div class="md-div">{text}</div></article></li>',
    "flarum": '<div class="PostStream-item" data-id="{n}"><h3 class="PostUser-name"><span class="avatar">A</span>'
    '<span class="username">{name}</span></h3><time>{when}</time><div class="Post-body">{text}</div></div>',
    "discuz": '<div id="post_{n}"><table id="pid{n}"><tr><td class="pls"><div class="authi"><a>{name}</a></div><td>'
    '<em id="authorposton{n}"><span title="2020-3-5 10:15">3 天前</span></em><p class="t_f">{text}</table></div>',
    "wordpress": '<li id="comment-{n}"><b class="fn">{name}</b><time>{when}</time><p>{text}</li>',
    "disqus": '<li class="comment" id="dsq-comment-{n}"><div class="dsq-comment-meta">{when}</div><cite>http://b.test '
    '<span id="dsq-author-user-{n}">{name}</span></cite><div class="dsq-comment-message">{text}</div></li>',
    "blogger": '<li class="comment" id="c{n}"><div class="comment-block"><cite class="user">{name}</cite>'
    '<span class="datetime">{when}</span><p class="comment-content">{text}</div></li>',
    "blogger-classic": '<dl><dt class="comment-author" id="c{n}">{name} said...<dd class="comment-body">{text}'
    '<dd><span class="comment-timestamp">{when}</span></dl>',
    "stack-exchange": '<li class="comment" id="c{n}" data-comment-id="{n}">{text}<a class="comment-user">{name}</a>'
    '<span class="comment-date"><span title="2020-03-05 10:15:00Z">Mar 5</span></span></li>',
    "reddit": '<div class="thing comment" id="thing_t1_a{n}" data-fullname="t1_a{n}"><div class="entry">'
    '<p class="tagline"><a class="author">{name}</a><time>{when}</time></p>{text}</div></div>',
    "hacker-news": '<table><td class="default"><span class="comhead"><a href="user?id=a">{name}</a>'
    '<span class="age" title="2020-03-05T10:15"><a href="item?id={n}">then</a></span></span>{text}</table>',
    "phpbb": '<div class="post" id="p{n}"><div class="postbody"><p class="author">by <strong>{name}</strong> » {when}'
    '</p><div class="content">{text}</div></div></div>',
    "vbulletin-3": '<table id="post{n}"><tr><td class="thead">{when}<td>'
    '<a class="bigusername">{name}</a>{text}</table>',
    "vbulletin-4": '<li class="postcontainer" id="post_{n}"><span class="postdate">{when}</span>'
    '<a class="username">{name}</a>{text}</li>',
    "xenforo-2": '<article class="message" data-author="x" id="js-post-{n}"><h4 class="message-name">{name}</h4>'
    "<time>{when}</time>{text}</article>",
    "discourse": '<div class="crawler-post" id="post_{n}"><span class="creator"><a>{name}</a></span><time>{when}</time>'
    "{text}</div>",
    "invision": '<article id="elComment_{n}"><div class="ipsComment_author"><strong>{name}</strong></div>'
    "<time>{when}</time>{text}</article>",
    "bbpress": '<div class="bbp-reply-header" id="post-{n}"><span class="bbp-reply-post-date">{when}</span></div>'
    '<div><div class="bbp-reply-author"><a class="bbp-author-name">{name}</a></div>{text}</div>',
    "vanilla": '<li class="ItemComment" id="Comment_{n}"><span class="Author"><a class="Username">{name}</a></span>'
    '<span class="DateCreated">{when}</span>{text}</li>',
    "drupal 7": '<a id="comment-{n}"></a><div class="comment"><div class="submitted"><span class="username">{name}'
    '</span><span property="dc:date" content="2020-03-05T10:15:00+01:00">a year ago</span></div>{text}</div>',
    "askbot": '<div class="post answer" id="post-id-{n}" data-post-id="{n}"><div><div class="post-update-info">'
    '<abbr class="timeago">{when}</abbr><div class="user-info"><a>{name}</a></div></div></div>{text}</div>',
    "question2answer": '<div class="qa-a-list-item" id="a{n}">{text}<span class="qa-a-item-who-data">{name}</span>'
    '<span class="qa-a-item-when-data">{when}</span></div>',
    "movable type 3": '<div id="c{n}"><p>{text}</p></div><p class="posted">投稿者 {name} : 2020年03月05日 10:15</p>',
    "osqa": '<div class="answer" id="answer-container-{n}"><div class="answer-body">{text}</div><div '
    'class="post-update-info-user"><strong>05 Mar \'20, 10:15</strong><a href="/users/1">{name} ♦</a></div></div>',
    "trac": '<div id="changelog"><div class="change" id="trac-change-{n}"><h3 class="change"><a href="#comment:1">'
    'comment:1</a> Changed <a class="timeline" title="2020-03-05T10:15:00Z in Timeline">3 years</a> ago by {name}</h3>'
    '<div class="comment"><p>{text}</p></div></div></div>',
    "nabble": '<div class="classic-row"><div class="classic-author-name"><a>{name}</a></div><span class="post-date">'
    "<script>show(new Date(1583403300015));</script></span>"
    '<div id="message{n}" class="message-text">{text}</div></div>',
    "unknown, aged": '<div class="comment"><h4>Added by <a href="/users/1">{name}</a> '
    '<a title="2020-03-05 10:15">almost 9 years</a> ago</h4><p>{text}</p></div>',
    "unknown, signed below": '<div class="comment"><p>Quite so</p><div>@<a href="/member/9">cy</a> {text}</div>'
    '<div class="foot"><a href="/member/1">{name}</a> at {when}</div></div>',
    "unknown, announced": '<div class="comment"><b>Comment posted by {name}</b> <i>{when}</i><p>{text}</p></div>',
    "unknown, listed": '<ul class="comments-info"><li class="comment-name">{name}<li>{when}</ul><p>{text}</p>',
    "unknown, footed": '<li id="comment-{n}"><p class="who"><cite>{name}</cite>:</p><p>{text}</p>'
    '<p><small>comment at <a href="#comment-{n}">{when}</a></small></p></li>',
    "unknown, with a card": '<div class="comment"><div><b>{name}</b><br>Member number : {n}<br>Known from:2007-09-21'
    "</div><div>{text}</div><span>Time of writing : {when}</span></div>",
    "unknown, bold": '<li id="comment-{n}"><strong>{name}</strong> sagte,<p>{text}</p><small>{when}</small></li>',
    "drupal, Slovak": '<a id="comment-{n}"></a><div class="comment"><div class="submitted">5.3.2020 - 10:15 poslal '
    "{name} (bez overenia).</div><p>{text}</div>",
    "unknown, with handles": '<div class="comment"><span>@<a href="/u/1">{name}</a></span> {when}<p>{text}</p></div>',
    "unknown, named": '<div class="kommentar"><span class="autor">{name}</span> <small>{when}</small>'
    "<p>{text}</p></div>",
    "unknown, hashed": '<li id="{hash}"><b>{name}</b> <i>{when}</i><p>{text}</p></li>',
    "unknown, unnamed": '<div class="x1"><b>{name}</b> <i>{when}</i><p>{text}</p></div>',
    "unknown, titled": '<li id="comment-{n}"><h3 class="commenttitle"><a>{name}</a> Said,</h3>'
    "<p>{when}</p><p>{text}</p></li>",
    "unknown, Chinese": '<div class="comments-body"><span>由 {name} 發表於 {when}</span><p>{text}</p></div>',
    "unknown, labelled": '<div class="comment"><span class="poster">From: <b>{name}</b></span>{when}<p>{text}</div>',
    "unknown, numbered": '<div class="comment"><div class="comment-author">#{n} {name} - {when}</div><p>{text}</div>',
    "unknown, signed": "<blockquote><p>{text}</p><footer>— {name}, {when}</footer></blockquote>",
    "unknown, with a town": '<div class="e"><div class="k">{name} from Bath wrote on {when}:</div><p>{text}</p></div>',
    "unknown, flat": '<h4 class="reply-head">{name} wrote:</h4><p class="d">{when}</p><p>{text}</p>',
    "unknown, rows": '<table><tr class="h"><td><a href="/user/{name}">{name}</a> {when}</td></tr><tr>'
    "<td>{text}</td></tr></table>",
}


def thread(markup, title="Kettles", posts=POSTS):
    items = "".join(markup.format(name=name, n=n, hash=digest(text), text=text, when=WHEN) for name, n, text in posts)
    return f"<title>{title}</title><h1>{title}</h1><p>The article.</p><h3>3 Comments</h3><div>{items}</div>"


@pytest.mark.parametrize("markup", sorted(MARKUPS.keys() - {"discourse"}))  # which always has a canonical link
def test_a_markup_is_read_and_its_copies_count_once(markup):
    page = thread(MARKUPS[markup])
    site = Site(name="a", options={"comment-authors": {"general": markup.startswith("unknown")}})
    found = rows("comment-authors", page, page + "<p>Cancel reply</p>", site=site)
    assert [(row.key, row.count, row.first) for row in found] == [
        ("Ann Lee", 2, "2020-03-05"),
        ("bob", 1, "2020-03-05"),
    ]


@pytest.mark.parametrize("markup", sorted(MARKUPS.keys() - {"unknown, flat", "unknown, rows", "unknown, signed"}))
def test_a_lone_comment_is_found(markup):
    assert count("comment-authors", thread(MARKUPS[markup], posts=POSTS[:1])) == {"Ann Lee": 1}


def test_dates_that_a_theme_prints_in_several_ways_are_all_read():
    def posted(name, when):
        return f'<li class="comment" id="comment-{len(name)}"><cite class="fn">{name}</cite>{when}</li>'

    page = posted("A", f'<p class="comment-meta">{WHEN}</p>')
    page += posted("Bo", '<p class="comment-meta" title="March 6, 2020">an hour ago</p>')
    page += posted("Cyd", '<time datetime="2020-03-07">Saturday</time>') + posted("Dana", "")
    assert [row.first for row in rows("comment-authors", page)] == ["2020-03-05", "2020-03-06", "2020-03-07", ""]


def test_borrowed_wordpress_markup_may_number_each_thread_from_1():
    pages = [comment("Ann", 1, text) for text in ("On kettles.", "On pans.", "On pans.")]
    assert count("comment-authors", *pages) == {"Ann": 2}


def test_without_ids_the_same_words_count_again_in_another_thread_or_twice_in_one():
    markup = MARKUPS["schema.org"] + "{n} minutes ago"
    later = [(name, n + 5, text) for name, n, text in POSTS]
    markup = markup.replace("{text}</div>{n} minutes ago", "{text} {n} minutes ago</div>")
    pages = [thread(markup), thread(markup, posts=later), thread(markup, "Pans", POSTS + POSTS[1:2])]
    assert count("comment-authors", *pages) == {"Ann Lee": 4, "bob": 3}


def test_ids_that_restart_count_in_each_thread_and_once_across_its_pages():
    def topic(url):
        post = (
            '<div id="post_1" class="crawler-post"><span class="creator"><span itemprop="name">Ann</span></span></div>'
        )
        return f'<link rel="canonical" href="https://forum.test{url}">{post}'

    assert count("comment-authors", topic("/t/a/1"), topic("/t/a/1?page=2"), topic("/t/b/2")) == {"Ann": 2}
    assert count("comment-authors", *map(topic, ["/i?page=rye", "/i?page=oat", "/i?view=rye"])) == {"Ann": 3}


def test_one_id_on_two_blogs_is_two_comments():
    pages = [
        f'<link rel="canonical" href="{url}">{comment("Ann", 1)}'
        for url in ("https://a.test/p", "http://www.a.test/q", "https://b.test/p")
    ]
    assert count("comment-authors", *pages) == {"Ann": 2}


def test_pingbacks_quotes_widgets_and_deleted_parents_are_not_counted():
    page = f"""
        <li class="pingback" id="comment-1"><div id="div-comment-1"><cite class="fn">A blog</cite></div></li>
        <li id="comment-2"><cite>An old blog</cite> Says: <p>[...] quoted [...]</p></li>
        <li class="comment" id="comment-3"><blockquote><cite>Quoted</cite></blockquote><ul>{comment("Ann", 4)}</ul></li>
        {comment("None", 5)}{comment("None", 5)}<li class="comment"><cite class="fn">No id</cite></li>
        <li class="recentcomments"><span class="comment-author-link">Widget</span></li>"""
    assert count("comment-authors", page) == {"Ann": 1, "None": 1, "No id": 1}


@given(
    st.sampled_from(["Simon Says", "by chance", "Dream on", "Re:"])
    | st.text(st.characters(categories="LNPSZ"), max_size=30)
)
def test_a_name_in_its_own_element_is_kept_as_written(name):
    page = f'<li id="comment-1"><div class="comment-author"><b class="fn">{escape(name)}</b> says:</div></li>'
    if clean_text(name):
        assert count("comment-authors", page) == {clean_text(name): 1}


@pytest.mark.parametrize(
    "markup",
    [
        '<article class="post" id="post-{n}"><h2><a href="/p/{n}">Title {n}</a></h2>'
        '<span class="author">{name}</span> {when}<p>{text}</p></article>',
        '<table><tr class="topic"><td><a href="/t/{n}">{text}</a></td><td>'
        '<a href="/user/{name}">{name}</a> {when}</td></tr></table>',
        '<article class="post" id="post-{n}"><h2>No {n}</h2>by <b class="author">{name}</b> {when}<p>{text}</article>',
        '<div class="recent-comment"><b class="author">{name}</b> {when}<p>{text}</p></div>',
    ],
)
def test_teasers_topic_lists_and_widgets_are_silent(markup):
    assert count("comment-authors", thread(markup)) == {}


def test_a_comment_counts_once_whichever_rule_finds_it_and_a_forums_post_apart():
    markups = [comment("Ann Lee", 4101), thread(MARKUPS["movable type"], posts=POSTS[:1])]
    markups += [thread(MARKUPS["unknown, named"].replace("<div ", '<div id="kommentar-comment-{n}" '), posts=POSTS[:1])]
    assert count("comment-authors", *markups) == {"Ann Lee": 1}
    assert count("comment-authors", *markups, thread(MARKUPS["mybb"], posts=POSTS[:1])) == {"Ann Lee": 2}


def test_a_comments_identity_does_not_depend_on_its_neighbours():
    pinned = '<li class="comment" id="pinned"><cite class="fn">Cy</cite></li>'
    assert count("comment-authors", comment("Ann", 4101), pinned + comment("Ann", 4101)) == {"Ann": 1, "Cy": 1}
    post = '<div class="Item{0}" id="{0}_12"><span class="Author"><a class="Username">{0}</a></span></div>'.format
    pages = post("Discussion") + post("Comment"), post("Comment")
    assert count("comment-authors", *pages) == {"Discussion": 1, "Comment": 1}


def test_a_stated_date_wins_where_only_a_later_comment_has_one():
    item = '<li class="comment" id="comment-{0}"><b class="fn">{0}</b><p class="comment-meta">{1}</li>'.format
    page = item(1, "March 3, 2014") + item(2, 'edited April 9, 2020 <time datetime="2014-03-04"></time>')
    assert [row.first for row in rows("comment-authors", page)] == ["2014-03-03", "2014-03-04"]


def test_a_title_that_a_comment_cites_is_not_its_author():
    text = '<div class="content"><p><cite>Moby Dick</cite> is long.</p></div>'
    assert count("comment-authors", thread(MARKUPS["drupal 9"], posts=[("Ann", 4101, text)])) == {"Ann": 1}


def test_an_undated_comment_does_not_take_its_replys_date():
    reply = '<ul><li class="comment" id="comment-2"><b class="fn">Bob</b><time>2020-03-05</time></ul>'
    page = f'<li class="comment" id="comment-1"><b class="fn">Ann</b>{reply}'
    assert [row.first for row in rows("comment-authors", page)] == ["", "2020-03-05"]


def test_a_page_too_long_for_the_general_detector_says_so(cli):
    assert "first 200,000 texts" in cli.count_files("http://a.test/", {"a.html": "<p>a" * 200_001})


def test_undated_comments_count_once_over_a_threads_pages_and_its_print_view():
    markup = '<div class="comment"><span class="author">{name}</span><p>{text}</p></div>'
    pages = [thread(markup, "Pans", POSTS[:2]), thread(markup, "Pans - page 2", POSTS[2:])]
    assert count("comment-authors", *pages, thread(markup, "Pans (print view)")) == {"Ann Lee": 2, "bob": 1}


def test_every_rule_has_a_markup():
    rules = tomllib.loads((ROOT / "plugins/extractors/comments/platforms.toml").read_text())
    used = {comments(thread(markup))[0].rule for markup in MARKUPS.values()}
    # These take a whole page: see cases/pipermail and test_comment_fields.py.
    assert rules.keys() - used == {"pipermail", "drupal-topic", "trac-ticket"}
