"""One comment that a site shows under several ids, or on pages that have nothing else in common."""

import pytest

from crawl_and_count import Page
from crawl_and_count.testing import comments
from support.threads import NAMES, sentence


def post(path, title, first_id, time="10:15", markup=None):
    markup = markup or '<li id="comment-{n}"><b class="fn">{name}</b><time>May 5, 2013 {time}</time><p>{text}</li>'
    items = (markup.format(n=first_id + n, name=name, time=time, text=sentence(name)) for n, name in enumerate(NAMES))
    return Page(f"http://a.test/{path}", f"<title>{title}</title><ol>{''.join(items)}</ol>".encode())


def test_a_blog_that_was_imported_twice_counts_once():
    found = comments(post("1", "Rye", 10), post("200", "Rye", 50), post("3", "Oats", 90))
    assert [each.title for each in found] == ["Rye"] * 5 + ["Oats"] * 5


def test_disqus_and_wordpress_each_show_the_same_thread():
    disqus = '<li id="dsq-comment-{n}"><cite>{name}</cite><div class="dsq-comment-message">{text}</div></li>'
    assert len(comments(post("rye/", "Rye", 10, markup=disqus), post("rye/comment-page-1/", "Rye", 50))) == 5


@pytest.mark.parametrize(("time", "expected"), [("10:15:42", 5), ("10:15:00", 10), ("10:15", 10)])
def test_without_ids_one_second_shows_a_copy_under_any_title(time, expected):
    markup = '<li class="comment"><b class="fn">{name}</b><time>May 5, 2013 {time}</time><p>Thanks!</li>'
    assert len(comments(post("rye", "Rye", 0, time, markup), post("2013", "Archive", 0, time, markup))) == expected


def test_a_discourse_topic_is_one_thread_at_each_posts_address():
    markup = '<div class="crawler-post" id="post_{n}"><span class="creator"><a>{name}</a></span>{text}</div>'
    found = comments(*(post(f"t/rye/57{place}", "Rye", 1, markup=markup) for place in ("", "/3", "/5?page=1")))
    assert [each.thread for each in found] == ["http://a.test/t/rye/57"] * 5
