"""Years, people and the community in real Chromium, against figures worked out from the records."""

import csv
import json
import re
import shutil
from collections import Counter
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from crawl_and_count import Results, Section, Summary
from crawl_and_count.counting.table import Table
from crawl_and_count.plugins.reports.page import render_html
from support.community import pages

AUTHORS = "#counts-comment-authors"


@pytest.fixture(scope="module")
def records(demo):
    return [json.loads(line) for line in (demo.parents[1] / "records" / "comments.jsonl").read_text().splitlines()]


def rendered(folder, rows):
    table = Table(Section(name="x", unit="links"), folder)
    for row in rows:
        table.add(*row)
    table.write(folder)
    Summary(site="a", extractors=[table.section]).save(folder)
    render_html(Results(folder), folder)
    return folder / "index.html"


def assert_shows(tab, comments):
    counts = Counter(each["author"] for each in comments)
    expect(tab.locator(f"{AUTHORS} .lede")).to_contain_text(f"{counts.total():,} comments by {len(counts)} authors")
    for row in tab.locator(f"{AUTHORS} .ranking tbody tr").all()[:8]:
        count = counts[row.locator("th button").text_content()]
        rank = 1 + sum(other > count for name, other in counts.items() if name != "Anonymous")
        cells = row.locator("td").all_text_contents()
        assert cells[0] in (str(rank), "–") and cells[1] == f"{count:,}"
        assert float(cells[2][:-1]) == pytest.approx(100 * count / counts.total(), abs=0.051)
    assert counts[tab.locator(f"{AUTHORS} .cloud button").first.text_content()] == max(counts.values())


def test_a_year_is_in_the_fragment_and_back_restores_all(visit, demo, records):
    tab, year = visit(demo), max(each["time"][:4] for each in records)
    tab.get_by_label("Year", exact=False).first.select_option(year)
    assert tab.url.endswith(f"#year={year}")
    tab.get_by_role("link", name="Community").click()
    expect(tab.get_by_role("link", name="Coverage", exact=True)).to_be_in_viewport()
    tab.reload()
    assert_shows(tab, in_year := [each for each in records if each["time"].startswith(year)])
    most = max(Counter(each["thread"] for each in in_year).values())
    expect(tab.locator(".busiest:visible tbody tr").first.locator("td").last).to_have_text(str(most))
    tab.go_back()
    assert_shows(tab, records)
    expect(tab.locator("#year")).to_have_value("")


def test_a_range_is_dragged_on_the_timeline(visit, demo, records):
    tab = visit(demo)
    bars = tab.locator(f"{AUTHORS} .timeline rect")
    bars.nth(2).drag_to(bars.nth(6))
    first, last = (bars.nth(place).get_attribute("data-period") for place in (2, 6))
    assert tab.url.endswith(f"#from={first}&to={last}")
    assert_shows(tab, [each for each in records if first <= each["time"][:7] <= last])


def test_a_person_leads_to_all_their_comments(visit, demo, records):
    tab = visit(demo)
    tab.locator(f"{AUTHORS} .cloud button").first.click()
    detail, own = tab.get_by_role("dialog"), [each for each in records if each["author"] == "Marguerite"]
    assert tab.url.endswith("#person=Marguerite")
    detail.get_by_role("button", name=f"Show all {len(own)}").click()
    assert set(detail.locator(".part").last.locator("a").evaluate_all("all => all.map(a => a.href)")) == {
        each["url"] for each in own
    }
    expect(detail).to_contain_text(f"Busiest threads, 5 of {len({each['thread'] for each in own})}")
    detail.click(position={"x": 5, "y": 100})
    expect(detail).to_be_visible()
    tab.go_back()
    expect(detail).to_be_hidden()
    assert not any(each["text"] in demo.read_text() for each in own if len(each["text"]) > 30)


def test_the_community_and_a_name_that_many_share(visit, cli):
    said = [(n, "a", "Anonymous", "2012-01-01", None, "x") for n in range(1, 6)]
    said += [
        (10 + n, "b", name, f"{year}-01-01", 10 if n else None, "y")
        for n, (name, year) in enumerate([("Ann", 2012), ("Bob", 2012), ("Bob", 2013), ("Cy", 2013), ("Bob", 2014)])
    ]
    assert "Anonymous (many people)" in cli.count_files("http://a.test/", pages(said))
    cli("report", "http://a.test/", "--out", cli.out)
    for scripts in (False, True):
        tab = visit(cli.out / "report" / "index.html", java_script_enabled=scripts)
        expect(tab.locator(f"{AUTHORS} .lede")).to_contain_text(
            re.compile(r"10 comments\s+by 4 authors\.\s+Bob\s+leads")
        )
        expect(tab.locator(".ranking tbody tr").first).to_contain_text("many people")
    expect(tab.locator("#trust")).to_contain_text("Unknown")
    assert [row.split() for row in tab.locator(".cohorts tbody tr").all_inner_texts()] == [
        ["2012", "2", "0", "0"],
        ["2013", "1", "1", "1"],
        ["2014", "0", "1", "1"],
    ]
    expect(tab.locator(".pairs tbody tr", has_text="Bob")).to_contain_text("3")
    expect(tab.locator(".share")).to_have_count(0)  # a tenth of three people is nobody
    tab.locator(".cloud button", has_text="Ann").click()
    tab.get_by_role("dialog").get_by_role("button", name="Bob").click()
    expect(tab.get_by_role("dialog", name="Bob")).to_contain_text("They answer")


def test_figures_are_right_whatever_was_cut(visit, tmp_path):
    rows = [(f"g{n % 150}", f"key {n}", "2012-01", 5) for n in range(30_000)]
    rows += [(f"g{n}", "spread", "2013-01", 1) for n in range(150)] + [("g7", "late", "2014-01", 2)]
    tab = visit(rendered(tmp_path, rows))
    expect(tab.locator(".lede").first).to_contain_text("spread leads with 150")
    tab.locator("#year").select_option("2014")
    expect(tab.locator(".lede").first).to_contain_text("2 links in 1 row in 2014. late leads with 2")
    tab.locator("#year").select_option("")
    tab.get_by_label("Find a group").fill("G149")
    tab.keyboard.press("Enter")
    expect(tab.locator(".lede").first).to_contain_text("1,001 links in 201 rows, for the group g149")
    expect(tab.locator(".cut")).to_contain_text(re.compile(r"of 1,001\..*export a x.csv --counts=x"))


def test_a_years_leader_is_there_however_small_in_all(visit, tmp_path):
    tab = visit(
        rendered(tmp_path, [("", f"key {n}", "2012-01", 5) for n in range(11_000)] + [("", "late", "2014-01", 2)])
    )
    tab.locator("#year").select_option("2014")
    expect(tab.locator(".ranking tbody th")).to_have_text(["late"])


@pytest.mark.parametrize(
    ("typed", "name"), [("soren", "Søren"), ("malgorzata", "Małgorzata"), ("zoe  o’neill", "Zoë O'Neill")]
)
def test_search_forgives_accents_quotes_and_spaces(visit, demo, typed, name):
    section = visit(demo).locator(AUTHORS)
    section.get_by_role("searchbox").fill(typed)
    expect(section.locator("tbody th button")).to_have_text([name])


def test_the_page_alone_still_gives_its_csv(visit, demo, tmp_path):
    tab = visit(shutil.copyfile(demo, tmp_path / "index.html"))
    with tab.expect_download() as download:
        tab.get_by_role("link", name="CSV").first.click()
    saved, beside = (
        list(csv.reader(path.read_text("utf-8-sig").splitlines()))
        for path in (download.value.path(), demo.with_name("comment-authors.csv"))
    )
    assert saved == beside


def test_a_word_that_wraps_is_saved_in_its_lines(visit, tmp_path):
    key = "A title that is far too long for one line of a phone"
    tab = visit(rendered(tmp_path, [("", key, "", 5)]), 390)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Save as SVG").click()
    lines = list(ElementTree.fromstring(download.value.path().read_bytes()).itertext())
    assert len(lines) > 1 and " ".join(lines) == key


def test_the_keyboard_reaches_the_search_box_in_a_few_steps(visit, demo):
    tab = visit(demo)
    words = tab.locator(f"{AUTHORS} .cloud button")
    words.first.press("ArrowRight")
    expect(words.nth(1)).to_be_focused()
    for _ in range(5):
        tab.keyboard.press("Tab")
    expect(tab.locator(AUTHORS).get_by_role("searchbox")).to_be_focused()
    tab.locator(f"{AUTHORS} .more").press("Enter")
    expect(tab.locator(f"{AUTHORS} .ranking tbody button").nth(25)).to_be_focused()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_shade_of_a_heat_map_can_be_read(visit, tmp_path, scheme):
    tab = visit(rendered(tmp_path, [(f"g{n}", "k", "2012-01", n * n) for n in range(1, 7)]), color_scheme=scheme)
    colours = tab.locator("td[class^=heat]").evaluate_all(
        """cells => cells.map(cell => ["color", "backgroundColor"].map(name => {
            const pen = document.createElement("canvas").getContext("2d");
            pen.fillStyle = getComputedStyle(cell)[name];
            pen.fillRect(0, 0, 1, 1);
            return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
        }))"""
    )

    def light(colour):
        return 0.05 + sum(
            w * ((c / 255 + 0.055) / 1.055) ** 2.4 for w, c in zip((0.2126, 0.7152, 0.0722), colour, strict=True)
        )

    assert len(colours) == 6
    assert all(max(map(light, pair)) / min(map(light, pair)) >= 4.5 for pair in colours)


def test_a_misspelt_block_is_an_error(cli):
    cli.write("mine.html", '{% extends "report.html" %}\n{% block intor %}Hello{% endblock %}')
    cli.write("blog.toml", 'template = "mine.html"')
    cli.count_files("blog.toml", pages())
    assert "line 2" in (said := cli("report", "blog.toml", "--out", cli.out, code=2))
    assert "Did you mean 'intro'" in said
