import random
import resource
from functools import partial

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


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("私はパンが好きです", {"パン", "好き"}),
        ("我们在阳台种番茄", {"阳台", "种", "番茄"}),
        ("ภาษาไทยของเรา", {"ภาษา", "ไทย"}),
    ],
)
def test_scripts_without_spaces_are_split(text, words):
    assert set(count("words", f"<p>{text}bread")) == words | {"bread"}


def test_a_page_that_declares_english_loses_the_stop_words_of_its_comments_language():
    english = "<p>" + "It is what we have, and they would not be there if you or I had been at this one. " * 9
    german = (
        "<p>Das ist nicht mein Brot, und ich habe auch keine Zeit, aber wir sind doch schon hier."
        "<p>Wenn sie noch einen Ofen hat, dann kann er sich bei uns oder mit dem Teig melden."
        "<p>Eine wird nach der anderen vom Feuer aus durch diese Tür zum Tisch, weil es sehr warm wurde."
        "<p>Ihr seid alle über den Berg, ohne dass jemand etwas gegen unser Mehl hatte, denn nichts war wie immer."
    )
    assert {"das", "und", "nicht"}.isdisjoint(words := count("words", f"<html lang=en>{english}{german * 4}"))
    assert "brot" in words


def forum(number):
    topics = "".join(f'<tr><td><a href="/t{n}">Topic</a> by lister<td>3 weeks ago<td>12 views' for n in range(3))
    said = f'<p>Rye{number} rises. See <a href="http://mill.test/">our mill</a><blockquote>quoted</blockquote>'
    post = f'<div class="reply">{comment("Ann", number, said)}<a href="/reply">Reply</a></div>'
    credit = '<div>Powered by <a href="http://phpbb.test/">phpBB</a></div><p>Mind our rules, neighbours.'
    return f'<title>{number}</title><a href="/">Home</a><table>{topics}</table><p>Posted May 5, 2013{post}{credit}'


def test_a_forums_furniture_is_not_what_people_wrote():
    pages = list(map(forum, range(1, 5)))
    assert count("words", *pages, forum(1) + "<p>") == {
        **dict.fromkeys(["rye1", "rye2", "rye3", "rye4", "mind", "rules", "neighbours", "powered", "phpbb"], 1),
        "rises": 4,
        "mill": 4,
    }
    assert count("comment-words", *pages).keys() == {"rye1", "rye2", "rye3", "rye4", "rises", "mill"}
    assert count("link-domains", *pages) == {"mill.test": 4}
    assert count("link-texts", *pages) == {"our mill": 4}
    with_menus = Site(name="a", options={"link-texts": {"menus": True}})
    assert {"Home", "Reply", "phpBB"} < count("link-texts", *pages, site=with_menus).keys()


def test_a_phrase_starts_and_ends_with_a_telling_word():
    text = '<html lang="en"><p>Bake a loaf of bread in the hot oven for 20 30'
    assert count("ngrams", text) == {"hot oven": 1}
    assert "loaf of bread" in count("ngrams", text, site=Site(name="a", options={"ngrams": {"n": 3}}))
    assert "in the" in count("ngrams", text, site=Site(name="a", options={"ngrams": {"keep_stop_words": True}}))


def test_ignored_names_are_in_no_words():
    site = Site(name="a", ignore=["Spam King"], aliases={"Spam King": ["Spammy"]})
    said = comment("Ann", 1, "Spam  King's loaf, spammy, and a king") + comment("Spammy", 2, "pills")
    assert count("words", said, site=site) == count("comment-words", said, site=site) == {"loaf": 1, "king": 1}


def test_a_first_name_is_resolved_where_it_fits_one_person_in_the_thread():
    head = '<link rel="canonical" href="/t?page={}">'.format
    first = head(1) + "".join(comment(name, n) for n, name in enumerate(["Robert Wall", "Jo Ray", "Jo Day"], 1))
    second = head(2) + comment("Ann", 4, "@robert and @Jo and @glyn") + comment("Bob", 5, "@Glyn, @RobertWall")
    elsewhere = comment("Cy", 6, "@Robert")
    found = {name.lower(): n for name, n in count("mentions", first, second, elsewhere).items()}
    assert found == {"robert wall": 2, "jo": 1, "glyn": 2, "robert": 1}


def test_threads_with_one_title_stay_apart_and_replies_are_pairs():
    nested = comment("Ann", 1, f"Hi<ul>{comment('Bob', 2)}{comment('Bob', 3)}</ul>")
    pages = ["<title>Help</title>" + nested, "<title>Help</title>" + comment("Cy", 4)]
    assert [(row.key, row.count) for row in rows("threads", *pages)] == [("Help", 3), ("Help", 1)]
    assert grouped("replies", *pages) == {("Bob", "Ann"): 2}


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


def test_a_link_in_a_sentence_counts_whatever_its_word():
    said = 'My <a href="http://pics.test/">photos</a> of the oven'
    assert count("link-domains", f"<p>{said}</p>{comment('Ann', 1, said + ' too')}") == {"pics.test": 2}


def test_a_mention_is_of_the_whole_name():
    said = comment("Zoë O'Neill", 1) + comment("Zoë Ray", 2) + comment("Ann", 3, "@Zoë O’Neill and @Troll Face")
    assert count("mentions", said, site=Site(name="a", ignore=["Troll Face"])) == {"Zoë O'Neill": 1}


def test_a_trail_of_links_back_to_the_home_page_is_a_menu():
    assert count("link-texts", '<div><a href="/">Home</a> > All that we have written about rye</div>') == {}


def test_the_phrases_of_a_huge_page_are_counted_in_a_gigabyte(cli):
    pick = random.Random(1)
    words = [f"w{pick.getrandbits(20):x}" for _ in range(1_000_000)]
    cli("import", "https://a.test/", cli.write("a.html", f"<p>{' '.join(words)}"), "--out", cli.out)
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (2**30, 2**30))
    cli("count", "https://a.test/", "--out", cli.out, "--extract", "ngrams", preexec_fn=cap)
    assert len(words) - 100 < cli.summary()["extractors"][0]["total"] < len(words)


@pytest.mark.parametrize(("cell", "is_written"), [("12", False), ("<button>12</button>", True), ("Step", True)])
def test_a_row_with_a_link_and_a_count_is_a_listing(cell, is_written):
    row = f"<tr><td>{cell}</td><td>Sourdough needs patience, as <a href=/x>the guide</a> explains</td></tr>"
    assert ("sourdough" in count("words", f"<table>{row}</table>")) == is_written


def test_words_that_only_a_style_sheet_parts_are_two():
    html = "<p><i>Petra Quill</i><span>Tuesday</span> Java<wbr>Script <b>i</b>Phone"
    assert set(count("words", html)) == {"petra", "quill", "tuesday", "javascript", "iphone"}


def test_an_option_that_takes_a_list_takes_its_one_item_too():
    site = Site(name="a", options={"words": {"stop_words": "rye"}})
    assert "rye" not in (found := count("words", "<p>Rye bread", site=site)) and "bread" in found
