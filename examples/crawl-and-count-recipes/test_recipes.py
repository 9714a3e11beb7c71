from crawl_and_count.testing import count

PAGE = '<li class="comment" id="comment-1">Flour, water, more flour.</li><p>Honey in the footer.</p>'


def test_a_comment_on_two_pages_counts_once():
    assert count("ingredients", PAGE, PAGE) == {"flour": 1, "water": 1}
