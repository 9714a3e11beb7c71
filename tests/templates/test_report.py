"""The report in real Chromium."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from crawl_and_count import Results, Section, Summary
from crawl_and_count.counting.table import Table
from crawl_and_count.plugins.reports.page import render_html
from support.examples import run_example
from support.web import Answer

BOXES = "words => words.map(word => word.getBoundingClientRect().toJSON())"


def rendered(folder, rows):
    table = Table(Section(name="x"), folder)
    for row in rows:
        table.add(row.get("group", ""), row["key"], "", row["count"])
        table.row(row.get("group", ""), row["key"]).widen(link=row.get("url", ""))
    table.write(folder)
    Summary(site="a", title="<b>A</b>", extractors=[table.section]).save(folder)
    render_html(Results(folder), folder)
    return folder / "index.html"


def assert_well_laid_out(tab):
    for cloud in tab.locator(".cloud").all():
        frame, boxes = (
            cloud.evaluate("c => c.getBoundingClientRect().toJSON()"),
            cloud.locator("button").evaluate_all(BOXES),
        )
        assert boxes
        for box in boxes:
            assert frame["left"] - 1 <= box["left"] < box["right"] <= frame["right"] + 1
            assert frame["top"] - 1 <= box["top"] < box["bottom"] <= frame["bottom"] + 1
        for one, other in combinations(boxes, 2):
            across = min(one["right"], other["right"]) - max(one["left"], other["left"])
            assert across <= 0 or min(one["bottom"], other["bottom"]) <= max(one["top"], other["top"])
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("scripts", [True, False])
def test_words_never_overlap_and_lie_the_same_way_on_every_load(visit, demo, width, scripts):
    first, second = (visit(demo, width, java_script_enabled=scripts) for _ in range(2))
    assert_well_laid_out(first)
    assert first.locator(".cloud button").evaluate_all(BOXES) == second.locator(".cloud button").evaluate_all(BOXES)
    expect(first.locator(".ranking tbody th").first).to_contain_text("Marguerite")


def test_it_is_packed_again_for_a_new_width_and_flows_in_print(visit, demo):
    tab = visit(demo)
    tab.emulate_media(media="print")
    assert_well_laid_out(tab)
    tab.emulate_media(media="screen")
    tab.set_viewport_size({"width": 500, "height": 900})
    expect(tab.locator("#counts-link-texts .cloud li")).not_to_have_count(130)
    assert_well_laid_out(tab)


def test_area_follows_count(visit, tmp_path):
    tab = visit(rendered(tmp_path, [{"key": "a", "count": 100}, {"key": "b", "count": 25}]))
    large, small = tab.locator(".cloud li").evaluate_all("all => all.map(li => parseFloat(li.style.fontSize))")
    assert large == pytest.approx(2 * small, rel=0.001)


def test_search_sort_and_detail_by_keyboard(visit, demo):
    tab = visit(demo)
    section = tab.locator("#counts-comment-authors")
    names = section.locator("tbody th button")
    section.get_by_role("button", name="Author").press("Enter")
    expect(names.first).to_have_text("Anaïs")
    expect(section.locator("[aria-sort=ascending]")).to_have_text("Author")
    section.get_by_role("button", name="Show more").press("Enter")
    expect(names).to_have_count(64)
    section.get_by_role("searchbox").fill("TOMAS")
    expect(names).to_have_text(["Tomás Vega"])
    section.locator(".cloud button").first.press("Enter")
    detail = tab.get_by_role("dialog", name="Marguerite")
    expect(detail).to_contain_text("Marguerite, marguerite")
    assert "#comment-" in detail.get_by_role("link").last.get_attribute("href")
    tab.keyboard.press("Escape")
    expect(section.locator(".cloud button").first).to_be_focused()


def test_groups_can_be_browsed(visit, demo):
    section = visit(demo).locator("#counts-link-texts")
    section.get_by_label("Group").select_option("https://mill.example/flour")
    assert set(section.locator(".cloud button").all_text_contents()) == {"stone-ground flour", "this mill"}
    expect(section.locator("tbody tr")).to_have_count(2)


def test_the_cloud_is_saved_as_svg_and_png(visit, demo):
    tab, saved = visit(demo), {}
    for kind in ("SVG", "PNG"):
        with tab.expect_download() as download:
            tab.get_by_role("button", name=f"Save as {kind}").first.click()
        saved[kind] = download.value.path().read_bytes()
    assert "山田さくら" in ElementTree.fromstring(saved["SVG"]).itertext()
    assert saved["PNG"].startswith(b"\x89PNG")
    assert len(saved["PNG"]) > 30_000


def test_dark_mode(visit, demo):
    colours = [
        visit(demo, color_scheme=scheme).evaluate("getComputedStyle(document.body).color")
        for scheme in ("light", "dark")
    ]
    assert colours[0] != colours[1]


@pytest.mark.parametrize("scripts", [True, False])
def test_names_stay_text(visit, tmp_path, scripts):
    keys = ["W" * 500, "</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "<!--", "{{ 7*7 }}"]
    keys += ["ليلى", "王小明", "🍞", "__proto__"]
    rows = [
        {"key": key, "count": 20 - n, "group": keys[n - 1], "url": "javascript:alert(1)"} for n, key in enumerate(keys)
    ]
    tab = visit(rendered(tmp_path, rows), 360, java_script_enabled=scripts)
    assert tab.locator(".cloud button").all_text_contents() == ["W" * 59 + "…", *keys[1:]]
    assert_well_laid_out(tab)
    tab.locator(".cloud button").nth(1).click()
    expect(tab.locator("img, b, a[href^=javascript]")).to_have_count(0)
    policy = tab.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy


@pytest.mark.parametrize("counts", [[7], [3] * 300, [5, 0, -2]])
def test_one_row_equal_counts_and_negative_ones(visit, tmp_path, counts):
    assert_well_laid_out(visit(rendered(tmp_path, [{"key": f"name {n}", "count": c} for n, c in enumerate(counts)])))


def test_no_rows(visit, tmp_path):
    expect(visit(rendered(tmp_path, [])).get_by_text("Nothing was found")).to_be_visible()


def test_a_million_rows_stay_under_5_mb(visit, tmp_path):
    url = "https://example.com/" + "long/" * 60
    path = rendered(
        tmp_path, ({"key": f"<名前 {n}>", "count": 10**6 - n, "group": str(n), "url": url} for n in range(10**6))
    )
    assert path.stat().st_size < 5_000_000
    expect(visit(path).get_by_text("The full list is in the CSV")).to_be_visible()


def test_a_partial_result_says_so_at_the_top(visit, cli, site):
    site.blog(2)
    site.pages["/1"] = Answer(status=400)
    cli.crawl(site.url, code=3)
    tab = visit(cli.out / "report" / "index.html")
    expect(tab.get_by_text("Partial result")).to_be_in_viewport()
    expect(tab.locator("#coverage details[open]")).to_contain_text(site.url + "1")


def test_the_sightings_example_shows_state_by_year_and_month(visit, tmp_path):
    run_example("sightings", tmp_path / "job")
    tab = visit(tmp_path / "job" / "crawls" / "by-state" / "report" / "index.html")
    california = tab.locator(".heat tbody tr").first.locator("th, td")
    expect(california).to_have_text(["CA", "1", "1", "1", "2", "", "5", "1", "4", "2", "9"])
    tab.get_by_label("Columns").select_option(label="Months of 1999")
    expect(california).to_have_text(["CA", "", "", "", "1", "", "", "2", "1", "1", "", "", ""])


def test_a_site_overrides_a_block(visit, cli):
    cli.write("sites/blog.toml", 'template = "report.html"')
    own = '{% extends "report.html" %}{% block style %}#own { color: rgb(1, 2, 3) }{% endblock %}'
    cli.write("sites/report.html", own + '\r\n{% block intro %}<p id="own">{{ summary.stored }} page</p>{% endblock %}')
    cli.count_files("blog", {"a.html": "<p>"})
    cli("report", "blog", "--out", cli.out)
    expect(visit(cli.out / "report" / "index.html").locator("#own")).to_have_css("color", "rgb(1, 2, 3)")
    cli.write("sites/report.html", own + "\n{% block intro %}")
    assert "report.html, line 2" in cli("report", "blog", "--out", cli.out, code=2)
