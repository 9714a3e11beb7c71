"""One comment that a site shows under several ids, or on pages that have nothing else in common."""

import pytest

from crawl_and_count import Page, Site
from crawl_and_count.counting.sampling import sample_of
from crawl_and_count.testing import comments
from support.threads import NAMES, sentence


def post(path, title, first_id, time="10:15", markup=None):
    markup = markup or '<li id="comment-{n}"><b class="fn">{name}</b><time>May 5, 2013 {time}</time><p>{text}</li>'
    items = (markup.format(n=first_id + n, name=name, time=time, text=sentence(name)) for n, name in enumerate(NAMES))
    return Page(f"http://a.test/{path}", f"<title>{title}</title><ol>{''.join(items)}</ol>".encode())


def test_a_blog_that_was_imported_twice_counts_once():
    found = comments(post("1", "Rye", 10), post("200", "Rye", 50), post("3", "Oats", 90))
    assert [each.title for each in found] == ["Rye"] * 5 + ["Oats"] * 5


def test_on_such_a_blog_an_edited_copy_counts_once_and_two_comments_that_start_alike_twice():
    edited = post("3?replytocom=90", "Oats", 90).body.replace(b".</li>", b". Edit: solved.</li>")
    pages = post("1", "Rye", 10), post("200", "Rye", 50), post("3", "Oats", 90)
    assert len(comments(*pages, Page("http://a.test/3?replytocom=90", edited))) == 10
    assert len(comments(*pages, Page("http://a.test/4", edited.replace(b"comment-9", b"comment-7")))) == 15


def test_a_site_can_keep_comments_apart_by_their_ids():
    site = Site(name="a", match_by_text=False)
    assert len(comments(post("1", "Rye", 10), post("200", "Rye", 50), site=site)) == 10


def test_disqus_and_wordpress_each_show_the_same_thread():
    disqus = '<li id="dsq-comment-{n}"><cite>{name}</cite><div class="dsq-comment-message">{text}</div></li>'
    assert len(comments(post("rye/", "Rye", 10, markup=disqus), post("rye/comment-page-1/", "Rye", 50))) == 5


@pytest.mark.parametrize(
    ("name", "time", "smiley", "expected"),
    [
        ("Anónimo", "10:15", "", 1),
        ("Anonymous", "11:15", " :D", 1),
        ("Anonymous", "10:17", " :D", 2),
        ("Bo", "10:15", "", 2),
    ],
)
def test_two_platforms_differ_in_their_word_for_nobody_and_in_smileys(name, time, smiley, expected):
    text = sentence(0)
    ours = f'<li id="comment-7"><b class="fn">Anonymous</b><time>May 5, 2013 10:15</time><p>{text}'
    theirs = (
        f'<li id="dsq-comment-9"><cite>{name}</cite><p class="dsq-comment-meta">May 5, 2013 {time}<p>{text}{smiley}'
    )
    pages = (f"<title>Rye</title>{each}" for each in (ours, theirs))
    assert len(comments(*pages, site=Site(name="a", match_by_text=True))) == expected


@pytest.mark.parametrize(("time", "expected"), [("10:15:42", 5), ("10:15:00", 10), ("10:15", 10)])
def test_without_ids_one_second_shows_a_copy_under_any_title(time, expected):
    markup = '<li class="comment"><b class="fn">{name}</b><time>May 5, 2013 {time}</time><p>Thanks!</li>'
    assert len(comments(post("rye", "Rye", 0, time, markup), post("2013", "Archive", 0, time, markup))) == expected


def test_a_discourse_topic_is_one_thread_at_each_posts_address():
    markup = '<div class="crawler-post" id="post_{n}"><span class="creator"><a>{name}</a></span>{text}</div>'
    found = comments(*(post(f"t/rye/57{place}", "Rye", 1, markup=markup) for place in ("", "/3", "/5?page=1")))
    assert [each.thread for each in found] == ["http://a.test/t/rye/57"] * 5


UNKNOWN = '<li id="comment-{n}">By <strong>{name}</strong> on <i>May 5, 2013</i><div><p>{text}</p></div></li>'


def blog(markup, number_of, title="Post {}", path="{}", threads=range(4)):
    def items(post):
        said = ({"n": number_of(post, n), "name": name, "text": sentence((post, n))} for n, name in enumerate(NAMES))
        return "".join(markup.format(**each) for each in said)

    html = '<title>{}</title><ol class="comments">{}</ol>'
    return [Page(f"http://a.test/{path.format(n)}", html.format(title.format(n), items(n)).encode()) for n in threads]


def test_short_numbers_that_no_two_threads_share_are_the_sites_ids():
    pages = blog(UNKNOWN, lambda post, n: 5 * post + n + 1)
    pages += blog(UNKNOWN, lambda post, n: 5 * post + n + 1, "Archive", "2013/{}", threads=[1])
    assert sorted(each.id for each in comments(*pages)) == sorted(f"comment-{n}" for n in range(1, 21))


@pytest.mark.parametrize("number_of", [lambda post, n: n + 1, lambda post, n: post + 1])
def test_a_place_in_the_thread_or_the_articles_number_is_no_id(number_of):
    found = comments(*blog(UNKNOWN, number_of))
    assert len(found) == 20 and all(each.id.startswith("text-") for each in found)


def test_a_page_that_prints_its_thread_twice():
    (page,) = blog(UNKNOWN, lambda post, n: n + 1, threads=[0])
    assert [each.author for each in comments(Page(page.url, page.body * 2))] == NAMES


HTTRACK = "<!-- Mirrored from a.test/x by HTTrack Website Copier/3.x -->"


def thread_of(path, head, imported):
    page = post(path, "Rye", 10)
    (thread,) = {each.thread for each in comments(Page(page.url, head.encode() + page.body, imported=imported))}
    return thread.removeprefix("http://a.test/")


@pytest.mark.parametrize(
    ("path", "stamp", "canonical", "thread"),
    [
        ("viewtopic.php?t=8&start=15", HTTRACK, "viewtopic8e2c.html?t=8", "viewtopic.php?t=8"),
        ("t/rye/57/23", HTTRACK, "../574658.html?page=2", "t/rye/57"),
        ("2013/rye.html?from=feed", HTTRACK, "rye.html", "2013/rye.html"),
        ("2013/rye/", "", "index.html", "2013/rye/"),
        ("2013/rye/", "", "trackback/index.html", "2013/rye/"),
        ("?p=425&cpage=2", "", "index.html%3Fp=425.html", "?p=425"),
        ("2013/rye.html", "", "./", "2013/rye.html"),
        ("rye", HTTRACK, "/2013/cafe.html?v=2", "2013/cafe.html?v=2"),
        ("show.php?id=5", "", "report-2013.html?id=5", "report-2013.html?id=5"),
        ("index.php?id=5", f'<base href="http://a.test/">{HTTRACK}', "news/rye.html", "news/rye.html"),
    ],
)
def test_a_canonical_link_that_a_mirror_has_rewritten_gives_the_sites_own_url(path, stamp, canonical, thread):
    assert thread_of(path, f'{stamp}<link rel="canonical" href="{canonical}">', imported=True) == thread


def test_a_crawled_pages_relative_canonical_link_is_taken_at_its_word():
    assert thread_of("rye/comments.html", '<link rel="canonical" href="./">', imported=False) == "rye/"


def test_short_numbers_are_no_ids_where_a_copy_lacks_them():
    pages = blog(UNKNOWN, lambda post, n: 5 * post + n + 1)
    pages += blog(UNKNOWN.replace(' id="comment-{n}"', ""), lambda post, n: 0, path="m/{}", threads=[1])
    assert len(comments(*pages)) == 20


def test_two_people_say_the_same_where_all_comments_have_one_id():
    (page,) = blog(UNKNOWN, lambda post, n: 7, threads=[0])
    body = page.body.replace(sentence((0, 1)).encode(), sentence((0, 3)).encode())
    assert [each.author for each in comments(Page(page.url, body))] == NAMES


def test_matching_by_text_keeps_undated_comments_that_only_start_alike():
    item = '<li class="comment"><b class="fn">Ann</b><p>My entry for the giveaway: I follow you on {}</li>'
    assert len(comments(item.format("Twitter") + item.format("Tumblr"), site=Site(name="a", match_by_text=True))) == 2


def test_matching_by_text_gives_different_comments_different_ids_and_keeps_their_parents():
    def thread(title, day):
        item = '<li id="comment-{}"><b class="fn">Ann</b><time>May {}, 2013 10:1{}</time><p>{}</p>'.format
        first, reply = (item(n, day, n, sentence((title, n))) for n in (1, 2))
        return Page(f"http://a.test/{title}", f"<title>{title}</title><ol>{first}<ol>{reply}</ol></ol>".encode())

    pages = thread("oats", 6), thread("rye", 5)
    later, its_reply, earlier, _ = found = comments(*pages, site=Site(name="a", match_by_text=True))
    assert (earlier.id, its_reply.parent) == ("comment-1", later.id)
    assert [each.id for each in found] == [each.id for each in comments(*pages)]


@pytest.mark.parametrize(("title", "expected"), [("My blog: Comments on Rye", 5), ("Rye again", 10), ("Dry Rye", 10)])
def test_a_pop_up_window_repeats_even_the_shortest_comments_of_its_article(title, expected):
    markup = '<li class="comment"><b class="fn">{name}</b><time>May 5, 2013 {time}</time><p>Thanks!</li>'
    assert len(comments(post("rye", "Rye", 0, markup=markup), post("pop-up", title, 0, markup=markup))) == expected


def test_a_posts_record_is_from_its_thread_and_not_from_the_page_that_shows_it_alone():
    whole = post("forums/topic/rye/", "Rye", 1000)
    alone = Page("http://a.test/1000/", whole.body.partition(b"</li>")[0].replace(b"Rye", b"My forum"))
    assert {(each.thread, each.title) for each in comments(alone, whole)} == {(whole.url, "Rye")}


def test_a_second_import_may_print_its_times_to_the_second():
    assert len(comments(post("1", "Rye", 10), post("200", "Rye", 50, time="10:15:42"))) == 5


def test_anchors_that_are_times_of_day_are_no_ids():
    item = '<div class="comment"><a name="10{2}"></a><b>{0}</b> <i>May {1}, 2013 10:{2}</i><p>{3}</p></div>'
    posts = (item.format(name, 1 + n, 15 + n % 4, sentence(name)) for n, name in enumerate(NAMES))
    assert [each.author for each in comments("".join(posts))] == NAMES


def test_an_articles_only_comment_stays_with_it_where_a_listing_shows_it_too():
    item = '<ol><li id="comment-{0}"><b class="fn">Ann</b><time>May 5, 2013 10:{0}</time><p>{1}</li></ol>'
    said = {title: item.format(n, sentence(n)) for n, title in enumerate(["Oats", "Rye"], 10)}
    said["All about baking"] = "".join(said.values())
    pages = (Page(f"http://a.test/{title}", f"<title>{title}</title>{html}".encode()) for title, html in said.items())
    assert [each.title for each in comments(*pages)] == ["Oats", "Rye"]


def test_a_second_import_is_noticed_where_the_sample_has_no_two_copies_of_a_thread(cli):
    urls = [f"http://a.test/{n}.html" for n in range(400)]
    unsampled = sorted(set(range(400)).difference(sample_of(urls)))
    original_of = dict(zip(unsampled[:20], unsampled[20:40], strict=True))
    pages = {}
    for n in range(400):
        loaf = f"Loaf {original_of.get(n, n)}"
        pages[f"{n}.html"] = post("", loaf, 10 * n).body.decode().replace("<p>", f"<p>{loaf}: ")
    cli.count_files("http://a.test/", pages)
    assert cli.total() == 380 * 5
