import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import normalise_url, read_date, read_dates, resolve_url
from crawl_and_count.web import original_of, read_times


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("HTTP://Example.COM:80/a/./b/../%7ec%2f?#x", "http://example.com/a/~c%2F"),
        ("https://ann:pw@bücher.example", "https://xn--bcher-kva.example/"),
        ("/t?b=1&utm_medium=x&a=2&&sid=3a2b3c4d", "http://a.test/t?b=1&a=2"),
        ("/?s=bread&side=left", "http://a.test/?s=bread&side=left"),
        ("/t?s=" + "0f" * 16, "http://a.test/t"),
        ("/a?sid=how-to-bake-rye-bread", "http://a.test/a?sid=how-to-bake-rye-bread"),
        ("/a?sid=20130512103000", "http://a.test/a?sid=20130512103000"),
        ("/a?sid=story101", "http://a.test/a?sid=story101"),
        ("/article.php?sid=1234", "http://a.test/article.php?sid=1234"),
        ("/@ann?to=a@b", "http://a.test/@ann?to=a@b"),
    ],
)
def test_the_normal_form(href, url):
    assert normalise_url(resolve_url("http://a.test/", href)) == url


def test_a_site_can_keep_or_drop_a_parameter():
    assert normalise_url("http://a.test/?cfid=1&skin=2", keep=["cfid"], drop=["skin"]) == "http://a.test/?cfid=1"


@given(st.text("ab/?&=#;:@[]. \\é") | st.text(), st.sampled_from([None, "windows-1251", "UTF-16LE"]))
def test_any_href_resolves_to_nothing_or_to_a_stable_url(href, encoding):
    url = resolve_url("http://a.test/b/", href, encoding)
    if url and url.startswith("http"):
        normal = normalise_url(url)
        assert normal.isascii()
        assert normalise_url(resolve_url("http://other.test/", normal)) == normal


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)))
def test_clear_spellings_give_the_date(day):
    for form in ("%Y-%m-%dT10:00:00Z", "%B %d, %Y at 9:15 pm", "on %a, %d %b %Y", "%d.%m.%Y", "%Y年%m月%d日"):
        assert read_date(day.strftime(form)) == day.isoformat()


@pytest.mark.parametrize(
    ("texts", "dates"),
    [
        (["04/06/2014", "3 days ago", "10/11/12", "February 30, 2020"], [None] * 4),
        (["04/06/2014", "28/10/2011"], ["2014-06-04", "2011-10-28"]),
        (["04/06/2014", "10/28/2011"], ["2014-04-06", "2011-10-28"]),
        (["04/06/2014", "10/28/2011", "28/10/2011"], [None, "2011-10-28", "2011-10-28"]),
        (["3. März 2020", "1er août 2019", "5 de mayo de 2018"], ["2020-03-03", "2019-08-01", "2018-05-05"]),
    ],
)
def test_an_ambiguous_date_is_settled_by_its_page_or_left_out(texts, dates):
    assert read_dates(texts) == dates


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("May 5, 2013", "2013-05-05"),
        ("May 5, 2013 at 12:05 am PST", "2013-05-05T00:05"),
        ("Posted: 9:15 p.m. on 5 May 2013", "2013-05-05T21:15"),
        ("Fri, 05/04/2013 - 18:51.", "2013-04-05T18:51"),
        ("2013-05-05T10:15:30.25Z", "2013-05-05T10:15:30Z"),
        ("Sun, 05 May 2013 10:15:00 -0700", "2013-05-05T10:15:00-07:00"),
        ("5 mai 2013 à 9h05 UTC+02", "2013-05-05T09:05+02:00"),
        ("10:15", None),
    ],
)
def test_a_time_is_as_exact_as_its_text_and_no_zone_is_invented(text, time):
    assert read_times([text]) == [time]


@given(st.datetimes(datetime.datetime(1990, 1, 1), datetime.datetime(2100, 1, 1)))
def test_clear_spellings_give_the_time(moment):
    for form in ("%B %d, %Y at %I:%M %p", "%d.%m.%Y, %H:%M", "%H:%M, %d %b %Y"):
        assert read_times([moment.strftime(form)]) == [moment.isoformat(timespec="minutes")]


@pytest.mark.parametrize(
    "view",
    [
        "?view=print",
        "?action=printpage",
        "?printable=yes",
        ";wap2",
        "?amp=1",
        "/AMP/",
        ".amp",
        "/archive/index.php?t-1",
    ],
)
def test_each_kind_of_second_view_has_an_original(view):
    assert original_of(f"http://a.test/t{view}").startswith("http://a.test/t")


def test_a_date_is_read_after_any_name():
    texts = [f"Submitted by {name} on Sun, 13/04/2014 - 22:05" for name in ("Ann", "May Lee", "R2 D2")]
    assert read_times(texts) == ["2014-04-13T22:05"] * 3


def test_a_zone_that_no_place_has_is_left_out():
    assert read_times(["2013-05-05T10:15:00+15:00"]) == ["2013-05-05T10:15:00"]
