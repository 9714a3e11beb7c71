import pytest

from crawl_and_count import Site
from crawl_and_count.testing import count, rows
from support.web import comment, page


def grouped(*arguments, **options):
    return {(row.group, row.key): row.count for row in rows(*arguments, **options)}


FRUIT = [
    '<p>I like <a href="http://foo.com">Bananas</a> and <a href="http://foo.com/#top">Mangoes</a>, as it happens.',
    '<p>More <a href="http://foo.com/?utm_source=x"> bananas</a> for me. <a href="/own"><img alt="Logo"></a>',
    '<p><a href="#top">Top</a> <a href="mailto:a@b.test">Mail</a> <a href="https://www.bar.org/x">Bar</a>',
]


def test_link_texts_by_target():
    assert grouped("link-texts", *FRUIT, FRUIT[0]) == {
        ("http://foo.com/", "Bananas"): 2,
        ("http://foo.com/", "Mangoes"): 1,
        ("https://example.com/own", "Logo"): 1,
        ("https://www.bar.org/x", "Bar"): 1,
    }


def test_link_domains_leave_out_the_site_itself():
    assert count("link-domains", *FRUIT, FRUIT[1]) == {"foo.com": 3, "bar.org": 1}


def test_words_are_those_of_the_main_text():
    article = """<html lang="en-GB"><nav>Menu</nav><ul><li><a href="/a">Archive</a></ul><script>code</script>
        <main><p>The b<b>re</b>ad isn’t bread.</p><p>Rye<br>flour, 500 at http://mill.test/x</main>
        <footer>Served {}</footer>"""
    expected = {"bread": 2, "rye": 1, "flour": 1}
    assert count("words", article.format("at noon"), article.format("at one")) == expected
    assert count("words", article, site=Site(name="a", options={"words": {"stop_words": ["Bread", "rye"]}})) == {
        "flour": 1
    }


def test_an_article_counts_once_across_the_pages_of_its_thread():
    pages = [f'<link rel="canonical" href="/post/comment-page-{n}/"><p>Bread.</p><p>Reply{n}</p>' for n in (1, 2)]
    assert count("words", *pages, "<p>Bread.</p>") == {"bread": 2, "reply1": 1, "reply2": 1}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Das Brot und der Käse", {"brot": 1, "käse": 1}),
        ('<html lang="hi"><p>हिन्दी भाषा', {"हिन्दी": 1, "भाषा": 1}),
        ('<html lang="fr"><p>le thé die', {"thé": 1, "die": 1}),
    ],
)
def test_words_in_other_languages(html, expected):
    assert count("words", html) == expected


def test_scripts_without_spaces_are_refused_by_name(cli):
    assert "--extract char-ngrams" in cli.count_files(
        "techcrunch", {"a.html": "<p>パンが好きですbread"}, "--extract", "words"
    )
    assert cli.counts("words") == {"bread": 1}


def test_ngrams_by_language_stop_at_the_end_of_a_sentence():
    english, japanese = '<html lang="en"><p>Good rye bread. Good rye!', '<html lang="ja"><p>パンパン'
    assert grouped("ngrams", english, english) == {("en", "good rye"): 2, ("en", "rye bread"): 1}
    assert grouped("char-ngrams", japanese) == {("ja", "パン"): 2, ("ja", "ンパ"): 1}
    triples = Site(name="a", options={"ngrams": {"n": 3, "unit": "characters"}})
    assert grouped("ngrams", "<p>bread", site=triples) == {("und", gram): 1 for gram in ("bre", "rea", "ead")}


def test_mentions_are_pairs():
    reply = comment("Bob", 2, "@Ann Lee, yes @ann lee. Ask @cy_d. Not a@b.test, @5pm or <code>@media</code>")
    thread = page(body=comment("Ann Lee", 1, f"Hello <blockquote>@quoted</blockquote><ul>{reply}</ul>"))
    assert {(who, whom.lower()): n for (who, whom), n in grouped("mentions", thread, thread).items()} == {
        ("Bob", "ann lee"): 1,
        ("Bob", "cy_d"): 1,
    }
