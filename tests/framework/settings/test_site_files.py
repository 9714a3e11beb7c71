import pytest

from crawl_and_count import UsageError, load_site
from crawl_and_count.testing import count, rows
from support import needs
from support.web import page

REVIEWS = """
<title>Kettles</title>
<div class="review" data-n="1"><b>Ann &amp; Co</b><i>good</i><time datetime="2020-05-06">May</time>
  <div class="review" data-n="2"><b>Bob</b><i>bad</i></div></div>
<div class="review" data-n="3"><div class="review" data-n="4"><b>Bob</b><i>bad</i></div></div>
"""


@pytest.fixture
def site_file(cli):
    return lambda text: str(cli.write("blog.toml", text))


@pytest.mark.parametrize(
    "rule",
    [
        'item = ".review"\nkey = "b"\nid = "@data-n"\ngroup = "i"\ndate = "time@datetime"',
        'item = "//div[@class=\'review\']"\nkey = "./b"\nid = "@data-n"\n'
        'group = "xpath:i/text()"\ndate = "./time/@datetime"',
        'item = ".review"\nkey = ":scope > b::text"\nid = "::attr(data-n)"\ngroup = "i"\ndate = "time::attr(datetime)"',
        """regex = 'n="(?<id>\\d)"><b>(?P<key>.*?)</b><i>(\\w+)</i>(?:<time datetime="(?P<date>.*?)")?'
        group = "3\"""",
    ],
)
def test_css_xpath_and_regex_find_the_same(site_file, rule):
    found = rows("reviews", REVIEWS, REVIEWS, site=site_file(f"[extractors.reviews]\n{rule}"))
    assert [(row.key, row.count, row.group, row.first) for row in found] == [
        ("Bob", 2, "bad", ""),
        ("Ann & Co", 1, "good", "2020-05-06"),
    ]


def test_ids_that_restart_are_scoped_to_their_thread(site_file):
    site = site_file('[extractors.r]\nitem = ".review"\nkey = "b"\nid = "@data-n"\nids_restart = true')
    assert count("r", REVIEWS, REVIEWS, REVIEWS.replace("Kettles", "Pans"), site=site)["Bob"] == 4


def test_the_classic_regex_counts_every_match(site_file):
    site = site_file("""[extractors.classic]\nregex = '(?s)<span class="comment_author vcard">(.*?)</span>'""")
    techcrunch = needs.shared("corpus/pages/techcrunch_2010.html")
    assert count("classic", techcrunch, site=site) == count("comment-authors", techcrunch)
    assert sum(count("classic", techcrunch, techcrunch, site=site).values()) == 72


def test_a_regex_rules_key_has_no_markup(site_file):
    site = site_file("""[extractors.names]\nregex = '<cite>(.*?)</cite>'""")
    assert count("names", "<cite><?xml:namespace prefix = o ?><b>Ann</b> &lt;3</cite>", site=site) == {"Ann <3": 1}


def test_a_file_as_people_save_and_type_it(cli):
    clean = load_site(cli.write("a/blog.toml", 'seeds = ["https://a.test/"]\nmax_pages = 5\nmax_time = 5400'))
    typed = '\ufeff\r\nSeeds = " A.test"\r\n\r\nMAX-PAGES = "5"\r\nmax_time = "1.5 H"\r\n'
    assert load_site(cli.write("b/blog.toml", typed)) == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('seed = ["https://a.test/"]', "unknown key 'seed'. Did you mean 'seeds'?"),
        ('[extractors.a]\nitme = "li"', "unknown key 'extractors.a.itme'. Did you mean 'item'?"),
        ('[extractors.a]\nitem = "li"\ndelay = 1', "Move it above the first [table]"),
        ('[extractors.a]\nitem = "li[["', "extractors.a.item: 'li[[' is not valid as a CSS selector"),
        ('[extractors.a]\nitem = "li"\nkey = "./b["', "extractors.a.key: './b[' is not valid as XPath"),
        ("[extractors.a]\nregex = '(a'", "extractors.a.regex: this is not a valid regex"),
        ("[extractors.a]\nregex = '(?P<name>a)'\nkey = 'nmae'", "Did you mean 'name'?"),
        ('[extractors.a]\nregex = "\\d+"', "single quotes"),
        ("[extractors.a]", "give 'item' or 'key'"),
        ("delay = -1", "delay: expected a number >= 0"),
        ('headers = ["X-Key: v"]', "headers: expected a table { ... }, got a list"),
        ('aliases = {}\n[aliases]\nAnn = ["A"]', "An earlier line sets the same key"),
        ('aliases = { A = ["Ann"], B = ["ann"] }', "'ann' is listed under both 'A' and 'B'"),
        ('seeds = "ftp://a.test/"', "is not an http or https URL"),
        ('name = "../up"', "name: a name may hold"),
        ('max_bytes = "1,5 GB"', "max_bytes"),
        ("title = 'caf\udce9'", "Save it as UTF-8"),
    ],
)
def test_a_mistake_gets_the_file_the_key_and_a_remedy(cli, text, message):
    with pytest.raises(UsageError) as raised:
        load_site(cli.write("blog.toml", text))
    assert "blog.toml: " in str(raised.value)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extract = "coment-authors"', "Did you mean 'comment-authors'?"),
        ('[options.ngrams]\nunit = "charcters"', "Did you mean 'characters'?"),
        ("[options.ngrams]\nunits = 1", "Did you mean 'unit'?"),
        ('filters = "*.gif"', "must be + or -"),
    ],
)
def test_a_mistake_stops_the_run_before_any_request(cli, site, text, message):
    cli.write("sites/blog.toml", f'seeds = "{site.url}"\n{text}')
    said = cli("blog", code=2)
    assert message in said
    assert "blog.toml" in said
    assert site.visits == []


def test_the_command_line_beats_the_file(cli, site):
    site.blog(5)
    cli.write("elsewhere/blog.toml", f'seeds = "{site.url}"\nmax_pages = 2\ndelay = 60\nextract = "words"')
    cli.crawl("elsewhere/blog.toml", "--max-pages", "4", "--extract", "comment-authors")
    assert len(cli.counts()) == 3


def test_only_the_named_sites_code_is_loaded(cli):
    cli.write("sites/other.py", "raise SystemExit('loaded')")
    cli.write("sites/blog.toml", "")
    assert "Ann" in cli.count_files("blog", {"a.html": page("Ann")})
    assert "./sites/other.py" in cli("list")
    assert "other.py: SystemExit: loaded" in cli("other", code=2)
    assert "Did you mean 'blog'?" in cli("blgo", code=2)


def test_a_date_that_does_not_fit_the_format_loses_no_match(cli):
    cli.write("sites/blog.toml", "[extractors.own]\nitem = 'p'\nkey = 'b'\ndate = 'i'\ndate_format = '%d/%m/%Y'")
    said = cli.count_files("blog", {"a.html": "<p><b>Ann</b><i>04/06/2014</i><p><b>Bob</b><i>Yesterday</i>"})
    assert "do not fit date_format" in said
    assert [row.get("first") for row in cli.rows("own")] == ["2014-06-04", None]


def test_a_wrong_setting_is_named_as_the_user_gave_it(cli):
    cli.write("sites/blog.toml", "seeds = 'http://127.0.0.1:9/'\nproxy = 'socks5://a'")
    assert "Error: sites/blog.toml: proxy: " in cli("crawl", "blog", code=2)
    assert "Error: --filter: 'bad'" in cli("crawl", "blog", "--filter", "bad", code=2)


def test_extractors_can_be_listed_with_commas_or_by_repeating_the_option(cli):
    cli.write("sites/blog.toml", "extract = 'words, comment-authors'")
    for options in ((), ("--extract", "words", "--extract", "comment-authors")):
        cli.count_files("blog", {"a.html": "<p>rye"}, *options)
        assert [section["name"] for section in cli.summary()["extractors"]] == ["words", "comment-authors"]


def test_a_field_whose_selector_finds_nothing_is_pointed_out(cli):
    cli.write("sites/blog.toml", "[extractors.own]\nitem = 'p'\nkey = 'b'\nid = 'id'")
    assert "id = 'id' finds no text" in cli("try", "blog", cli.write("a.html", "<p id=1><b>Ann</b>"))
