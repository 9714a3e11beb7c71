"""What is learnt from a whole site, on made-up ones."""

import json
import tomllib
from pathlib import Path

import pytest

from crawl_and_count import Failure, Page, Site
from crawl_and_count.testing import comments, count
from support.threads import NAMES, sentence, thread
from support.web import comment, page

CASES = Path(__file__).with_name("cases")
PAID_EXECUTOR = """
import pickle
from pathlib import Path
from crawl_and_count.registry import JobStatus

class Paid:
    name = description = "paid"
    stream = jobs = cancel = print

    def count(self, job, context):
        context.console.say("A paid job")
        job.shortcut = None
        lines = list(context.executor("local").count(job, context))
        Path("job").write_bytes(pickle.dumps((job.request, lines)))
        return lines

    def watch(self, job_id, context):
        return JobStatus(job_id, "", "", "done", pickle.loads(Path("job").read_bytes())[0])

    def collect(self, job_id, context):
        return pickle.loads(Path("job").read_bytes())[1]

@hookimpl
def register_executors():
    return [Paid()]
"""


def total(*pages, site=None):
    return sum(count("comment-authors", *pages, site=site).values())


def options(**given):
    return Site(name="test", options={"comment-authors": given})


@pytest.mark.parametrize("case", sorted(path.name for path in CASES.iterdir() if path.is_dir()))
def test_a_made_up_site_is_exact(cli, case):
    cli("import", "http://a.test/", CASES / case, "--out", cli.out)
    cli("count", "http://a.test/", "--out", cli.out)
    assert cli.counts() == json.loads((CASES / case / "truth.json").read_bytes())
    if (dates := CASES / case / "dates.json").exists():
        assert {row["key"]: row["first"] for row in cli.rows()} == json.loads(dates.read_bytes())


def test_short_threads_bear_each_other_out_and_get_their_own_titles():
    sizes = [1, 2, 1, 2, 2, 1]
    found = comments(*(thread(number, size) for number, size in enumerate(sizes)))
    assert (len(found), sum(each.opens for each in found)) == (9, 6)
    assert {each.title for each in found} == {f"Topic {number}" for number in range(6)}
    assert total(thread(0, 1)) == 0


def test_a_template_that_the_sample_missed_is_still_read():
    blog = [f"<title>Post {number}</title>{comment('Ann', number)}" for number in range(1, 900)]
    for place in (0, 400, 899):
        assert total(*blog[:place], thread(1, 6), *blog[place:]) == 899 + 6


def test_a_box_that_stands_on_every_page_is_furniture():
    box = "".join(
        f'<div class="comment-teaser"><b class="author">{name}</b> May 5, 2013<p>{sentence(name)}</div>'
        for name in NAMES
    )
    pages = [f"<title>Post {number}</title><p>{sentence(number)}<div>{box}</div>" for number in range(6)]
    assert count("comment-authors", *pages, comment("Ann", 1) + box) == {"Ann": 1}


def test_another_page_settles_the_order_of_day_and_month():
    def dated(number, when):
        return f'<li id="comment-{number}"><cite class="fn">Ann</cite><p class="comment-meta">{when}</li>'

    assert [each.time for each in comments(dated(1, "04/06/2014"))] == [""]
    assert comments(dated(1, "04/06/2014"), dated(2, "10/28/2011"))[0].time == "2014-04-06"
    assert comments(dated(1, "04/06/14 9:05"), dated(2, "28/10/11 9:05"))[0].time == "2014-06-04T09:05"
    assert comments(dated(1, "04/06/2014"), site=options(date_order="day-first"))[0].time == "2014-06-04"


@pytest.mark.parametrize("month", ["marzo", "giugno", "марта", "stycznia", "kesäkuuta", "Şubat"])
def test_a_thread_is_found_whatever_the_language_of_its_dates(month):
    markup = f'<div class="x"><b>{{name}}</b> <i>{{day}} {month} 2020</i><p>{{text}}</p></div>'
    found = comments(thread(0, 3, markup).replace("<div id", "<h3>Comments</h3><div id"))
    assert [each.time[:4] for each in found] == ["2020"] * 3


def test_the_sites_figures_choose_a_template_over_a_rule_that_falls_short():
    answer = '<div class="comment"><b class="author">{name}</b> May {day}, 2013<p>{text}</p></div>'
    pinned = '<div itemscope itemtype="https://schema.org/Comment"><i itemprop="author">Pinned</i>{}</div>'
    pages = [thread(number, 4, answer, f"<h3>4 comments</h3>{pinned.format(number)}") for number in range(3)]
    assert total(*pages) == 12


def test_a_rule_is_kept_where_a_template_would_meet_the_figures_only_with_pingbacks():
    row = '<div class="columns"><b class="author {0}">{1}</b> <time>May {2}, 2013 10:15</time><p>{3}</p></div>'

    def post(number):
        items = (
            f'<li id="comment-{20 * number + n}" class="{"comment" if n % 4 else "pingback"}">'
            + row.format("fn", NAMES[n % 5], n + 1, sentence((number, n)))
            for n in range(16)
        )
        byline = row.format("", "admin", 1, sentence(number))
        return f"<h1>Post {number}</h1><main>{byline}<h3>17 comments</h3><ol>{''.join(items)}</ol></main>"

    assert [each.rule for each in comments(*map(post, range(4)))] == ["wordpress"] * 48


def test_entries_with_only_a_rule_between_them():
    entry = "<b>{name}</b> May {day}, 2003 10:15<br>{text}<hr>"
    found = comments(thread(0, 4, entry).replace("<div id", "<h3>Guestbook</h3><div id"), thread(1, 1, entry))
    assert [(each.author, each.text) for each in found][:2] == [
        ("orvane", sentence((0, 0))),
        ("Tilbrook", sentence((0, 1))),
    ]
    assert len(found) == 5


@pytest.mark.parametrize(
    ("url", "head"),
    [
        ("printthread.php?tid={}", ""),
        ("archive/index.php?thread-{}.html", ""),
        ("showthread.php?tid={}&view=print", ""),
        ("amp/{}", "<html amp>"),
    ],
)
def test_a_second_view_counts_only_where_it_is_the_only_copy(url, head):
    post = '<div id=posts><div class="post" id="post_{0}"><div class="author_information"><span class="largetext">{1}'
    original = "".join(
        post.format(100 + place, name) + f"</span></div><p class=post_body>{sentence((0, place))}</div></div>"
        for place, name in enumerate(NAMES * 2)
    )
    pages = [Page("http://a.test/showthread.php?tid=1", original.encode())]
    pages += [Page(f"http://a.test/{url.format(1)}", (head + thread(0, 10)).encode())]
    assert total(*pages) == total(pages[1]) == 10
    if not head:
        assert total(*pages, Page(f"http://a.test/{url.format(2)}", thread(2, 10).encode())) == 20


def test_known_second_views_are_not_fetched(cli, site):
    views = ["/viewtopic.php?t=1&view=print", "/printthread.php?tid=1", "/archive/index.php?thread-1.html"]
    views += ["/search.php?author_id=5&sr=posts", "/t/amp/"]
    site.pages["/"] = '<link rel="amphtml" href="/t/amp/">' + page(links=[*views, "/guitars/amp/"])
    site.otherwise = page("Ann")
    cli.crawl(site.url)
    assert sorted(site.paths) == ["/", "/guitars/amp/"]
    cli.crawl(site.url, "--filter", "+*printthread*")
    assert "/printthread.php?tid=1" in site.paths


@pytest.mark.parametrize("start", ['<div class="comment" id="comment-{0}">', '<div id="comment-{0}"><div>'])
def test_a_theme_that_leaves_an_element_open_in_each_comment(start):
    found = comments("".join(f'{start.format(n)}<cite class="fn">Ann</cite><p>No. {n}</p>' for n in range(1, 601)))
    assert [(each.text, each.parent) for each in found] == [(f"No. {n}", "") for n in range(1, 601)]


def test_what_cannot_be_read_past_the_nesting_limit_fails_its_page():
    with pytest.raises(Failure, match="nested more than 512 deep"):
        comments("".join(f"<x-{number}>" for number in range(600)) + comment("Ann", 1))


def test_new_writes_selectors_that_a_user_can_edit(cli, site):
    site.pages = {"/": page(links=["/1", "/2"]), "/1": thread(1, 6), "/2": thread(2, 1)}
    cli("new", "board", site.url, "--delay", "0")
    file = cli.folder / "sites" / "board.toml"
    (template,) = tomllib.loads(file.read_text())["options"]["comment-authors"]["templates"]
    assert template["text"] == "div.said"
    file.write_text(file.read_text().replace('author = [":scope > h4"]', 'author = [".said"]'))
    cli("run", "board", "--out", cli.out)
    assert len(cli.counts()) == 7


def test_the_profile_travels_in_the_bundle(cli):
    cli.count_files("http://a.test/", {"1.html": thread(1, 6), "2.html": thread(2, 1)})
    cli("bundle", "http://a.test/", "--out", cli.out)
    job = json.loads((cli.out / "bundle" / "job.json").read_bytes())
    assert job["site"]["options"]["comment-authors"]["templates"][0]["text"] == "div.said"


@pytest.mark.parametrize(
    "given", [{"not_comments": ["a >"]}, {"templates": [{"item": "[", "author": ["b"]}]}, {"rules": ["phpb"]}]
)
def test_a_wrong_profile_is_refused(given):
    with pytest.raises(Failure, match=r"no CSS selector|no rule named"):
        total("<p>", site=options(**given))


def test_pingbacks_in_unknown_markup_are_left_out():
    entry = '<div class="comment"><b class="author">{}</b> May 5, 2013<p>{}</p></div>'.format
    said = entry("Ann", sentence(1)) + entry("Pingback by A blog", sentence(2)) + entry("A blog", "[...] of rye [...]")
    assert count("comment-authors", said) == {"Ann": 1}


def test_a_forum_that_states_its_replies_keeps_every_post():
    sizes = [1, 1, 2, 2, 3, 6]
    pages = [
        thread(number, size).replace("</h2>", f"</h2><p>Replies: {size - 1}</p>") for number, size in enumerate(sizes)
    ]
    assert total(*pages) == sum(sizes)


def test_a_rare_template_gets_a_second_look_with_its_short_threads_and_dates(cli):
    dated = '<title>Post {0}</title><li id="comment-{0}"><cite class="fn">Ann</cite><p class="comment-meta">{1}</li>'
    pages = {f"{number}.html": dated.format(number, "04/06/2014") for number in range(1, 1500)}
    pages |= {f"{2000 + number}.html": thread(number, 1 if number else 7) for number in range(9)}
    cli.count_files("http://a.test/", pages | {"3000.html": dated.format(3000, "25/06/2014")})
    assert cli.total() == 1500 + 15
    assert all("time" in record for record in cli.records())
    cli.install(PAID_EXECUTOR)
    said = cli("count", "http://a.test/", "--store", cli.out, "--out", "paid", "--executor", "paid")
    assert said.count("A paid job") == 1
    assert "that the survey had not seen" in said
    assert "that the survey had not seen" in cli("jobs", "collect", "1", "--executor", "paid")


def test_a_forum_that_is_stored_only_in_its_archive_mode_counts_beside_a_blog():
    archived = Page("http://a.test/forum/archive/index.php?thread-1.html", thread(0, 8).encode())
    assert total(comment("Ann", 1), archived) == 9


def test_striped_comments_that_are_left_open():
    entry = '<div class="{0}" id="comment-{1}"><cite class="fn">Ann</cite><p>No. {1}</p>'
    assert total("".join(entry.format(("odd", "even")[number % 2], number) for number in range(1, 601))) == 600


def test_two_blogs_of_one_host_with_the_same_long_id_on_one_day():
    pages = [Page(f"http://a.test/{blog}/p", comment("Ann", 1200, sentence(blog)).encode()) for blog in ("rye", "oat")]
    assert total(*pages) == 2


def test_a_rare_thread_without_class_names_is_found_on_a_large_site(cli):
    pages = {f"{number}.html": comment("Ann", number) if number % 3 else "<p>Quiet, 2014" for number in range(1, 900)}
    bare = "<div><h4>{name} - Mar {day}, 2011 1:15 pm</h4><p>{text}</p></div>"
    cli.count_files("http://a.test/", pages | {"1000.html": thread(0, 7, bare)})
    assert cli.total() == 600 + 7


def test_a_rare_thread_that_shares_its_only_class_with_lists_is_found(cli):
    pager = "<div class=pagination>1 2</div>"
    others = {0: "<ul>" + "<li><a href=1.html>Rye</a> May 5, 2013 9:15" * 30 + f"</ul>{pager}", 1: "Quiet", 2: "Calm"}
    pages = {f"{number}.html": f"<body>{others.get(number % 6) or comment('Ann', number)}" for number in range(1, 901)}
    bare = "<div><h4>{name} - Mar {day}, 2011 1:15 pm</h4><p>{text}</p></div>"
    cli.count_files("http://a.test/", pages | {"1000.html": thread(0, 7, bare, pager)})
    assert cli.total() == 450 + 7


def test_a_guestbook_with_only_rules_between_its_entries_is_found_on_a_large_site(cli):
    entries = (f"<b>{NAMES[day % 5]}</b> - 04/2{9 - day}/98 18:27:05<br>{sentence(day)}<hr>" for day in range(9))
    pages = {f"{number}.html": f"<p>{sentence(number)}" for number in range(900)}
    cli.count_files("http://a.test/", pages | {"1000.html": f"<title>Guestbook</title>{''.join(entries)}"})
    assert cli.total() == 9


def test_comments_that_are_only_a_heading_and_the_paragraphs_after_it():
    markup = "<h3>On {day} May 2005 at 07:21 PM, <a href='http://b.test/'>{name}</a> commented:</h3><p>{text}</p>"
    pages = [thread(number, 3, markup).replace("id=list", "class=comments") for number in range(3)]
    pages[0] = pages[0].replace("<a href='http://b.test/'>quenna</a>", "A guest").replace("</div>", "<p>More.</p>")
    found = comments(*pages)
    assert len(found) == 9
    assert [each.text for each in found if each.author == "A guest"] == [f"{sentence((0, 2))}\n\nMore."]


def test_a_guestbook_is_known_by_its_title_though_its_newest_entry_comes_first():
    entry = "<table><tr><td>Name:<td>{name}<tr><td>Comments:<td>{text}<tr><td><td>May {day}, 2002 19:41</table>"
    entries = (entry.format(name=name, text=sentence(name), day=9 - day) for day, name in enumerate(NAMES))
    assert total(f"<title>Our Guest Book</title>{''.join(entries)}") == 5


def test_a_forms_empty_preview_is_no_comment():
    preview = '<form><div id="previewComment"><li id="comment-9"><cite class="fn">Anonymous</cite></li></div></form>'
    assert count("comment-authors", comment("Ann", 1) + preview) == {"Ann": 1}


def test_a_template_from_a_page_of_pingbacks_takes_no_comments_from_a_rule():
    item = '<li id="comment-{}"><cite>{}</cite> Says: <small>May 5, 2013 at 10:15</small><p>{}</p></li>'
    linked = '<a class="url" href="http://b.test/">{}</a>'
    blog = [
        item.format(f"{n}1", linked.format("Ann"), sentence(n)) + item.format(f"{n}2", "Bob", sentence(-n))
        for n in range(1, 5)
    ]
    ping = item.format(9, linked.format("A blog"), f"[…] {sentence(9)} […]").replace("</li>", "<a>Reply</a></li>")
    pages = [f'<h3>Comments</h3><ol class="commentlist">{each}</ol>' for each in (*blog, ping)]
    assert count("comment-authors", *pages) == {"Ann": 4, "Bob": 4}


def test_short_sentences_without_spaces_are_no_names():
    markup = '<div class="item"><p>{text}</p><div><a href="/member/1">{name}</a> 2019-12-2{day} 10:15</div></div>'
    said = ["我不觉得，真的。", "显示服务器出错，又恢复了。", "这个办法很好，谢谢！", "还有别的办法吗？"]
    posts = (markup.format(name=NAMES[n % 3], day=n, text=text) for n, text in enumerate(said))
    assert [each.text for each in comments("<h3>Comments</h3>" + "".join(posts))] == said
