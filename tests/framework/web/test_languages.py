import datetime
import re
import runpy
import tomllib

import pytest
from babel.dates import format_date

from crawl_and_count import read_dates
from crawl_and_count.testing import count
from crawl_and_count.web import any_word, tells_time
from support.needs import ROOT

WRITER = runpy.run_path(str(ROOT / "tools" / "write_calendar.py"))
TABLES = tomllib.loads((ROOT / "framework" / "web" / "words.toml").read_text())


def words(kind):
    return [word for table in TABLES.values() for word in table.get(kind, ())]


def test_the_calendar_is_what_cldr_gives():
    assert WRITER["TARGET"].read_text() == WRITER["calendar"]()


@pytest.mark.parametrize("language", WRITER["LANGUAGES"].split())
def test_each_languages_long_dates_are_read(language):
    days = [datetime.date(2020, month, month + 10) for month in range(1, 13)]
    texts = [format_date(day, "d MMMM y", language) for day in days]
    assert read_dates(texts, language=language) == [day.isoformat() for day in days]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2012 May 31 at 23:54", "2012-05-31"),
        ("Mon May 7 09:10:00 UTC 2012", "2012-05-07"),
        ("22 באפריל 2009", "2009-04-22"),
        ("2013 年 5 月 6 日(月) 10:05", "2013-05-06"),
        ("2020. március 5.", "2020-03-05"),
        ("Mi, 04/06/2014", "2014-06-04"),
        ("21 Dec 00 1:23:31 PM", "2000-12-21"),
        ("version 1.2.10", None),
    ],
)
def test_other_orders(text, date):
    assert read_dates([text]) == [date]


def test_every_word_is_in_its_pattern():
    for table in TABLES.values():
        for kind, entries in table.items():
            assert all(re.fullmatch(any_word(kind), word.title()) for word in entries), kind


def test_every_word_around_a_name_is_taken_off():
    bylines = [f"Ann {word}:" for word in words("says")] + [f"{word}: Ann" for word in words("from")]
    bylines += [f"Ann ({word})" for word in words("guest")] + [f"Ann {word} 5 May 2013" for word in words("on")]
    bylines += [f"{word} by Ann" for word in words("posted")] + [f"Posted {word} Ann" for word in words("by")]
    item = '<li id="comment-{}"><div class="comment-author">{}</div></li>'
    assert count("comment-authors", "".join(item.format(*pair) for pair in enumerate(bylines))) == {"Ann": len(bylines)}


def test_every_word_of_time_tells_it():
    texts = [f"3 days {word}" for word in words("ago")] + [f"{word} 3 days" for word in words("before")] + words("days")
    assert [text for text in texts + [f"5 {word} 2013" for word in words("months")] if not tells_time(text)] == []
