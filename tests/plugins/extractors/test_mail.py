"""Archives that give each message a page of its own."""

import pytest

from crawl_and_count import Page
from crawl_and_count.testing import comments
from support.threads import NAMES, sentence


def test_an_archive_with_one_email_on_each_page():
    def mail(sender):
        headers = (
            f"<li><em>Subject</em>: Rye<li><em>From</em>: {sender}<li><em>Date</em>: Wed, 18 Nov 1998 18:15:06 -0500"
        )
        return f"<h1>Rye</h1><ul>{headers}</ul><pre>Bob wrote:\n&gt; Why?\n\nBecause.\n-- \nAnn</pre>"

    by_list = {"a": '"Ann Lee" &lt;ann@a.test&gt;', "b": "bob@a.test (Bob Ray)", "c": "cy@a.test"}
    found = comments(*(Page(f"http://a.test/{name}/1.html", mail(sender).encode()) for name, sender in by_list.items()))
    assert [each.author for each in found] == ["Ann Lee", "Bob Ray", "cy"]
    assert {(each.time, each.title, each.text) for each in found} == {("1998-11-18T18:15:06-05:00", "Rye", "Because.")}
    assert not comments(mail("Ann"), *(f"<p>{sentence(number)}" for number in range(9)))


def test_emails_with_one_subject_are_one_thread_under_the_url_of_the_earliest():
    def mail(day, subject):
        sender = f"<strong>From</strong>: {NAMES[day]} &lt;<a href='mailto:a@a.test'>a@a.test</a>&gt;"
        body = (
            f"<ul><li>Date: {day + 1} Jul 2006 22:20<li>{sender}<li>Subject: {subject}</ul><hr>"
            "<!--X-Body-of-Message-->Try it.<blockquote type=cite>Quoted</blockquote>"
            "<!--X-Body-of-Message-End--><p>Home | Index"
        )
        return Page(f"http://a.test/{9 - day}.html", body.encode())

    found = comments(
        mail(0, "[club] Rye"), mail(1, "Re: [club] Rye"), mail(2, "[club] RE: Rye"), mail(3, "[club] Oats")
    )
    assert [(each.thread, each.title, each.author, each.text) for each in found] == [
        ("http://a.test/6.html", "[club] Oats", NAMES[3], "Try it."),
        *(("http://a.test/9.html", "[club] Rye", name, "Try it.") for name in NAMES[:3]),
    ]


def test_one_subject_is_another_thread_on_another_list_or_years_later():
    def mail(path, when):
        body = f"<h1>Help</h1><ul><li>From: Ann<li>Date: {when}</ul><pre>Asked in {path}</pre>"
        return Page(f"http://a.test/{path}", body.encode())

    found = comments(
        mail("users/2003/1.html", "31 Dec 2003 18:00 +0900"),
        mail("users/2004/2.html", "31 Dec 2003 06:00 -0500"),
        mail("dev/2003/3.html", "31 Dec 2003 20:00 +0000"),
        mail("users/2011/4.html", "5 May 2011 20:00 +0000"),
    )
    assert sorted((each.url[-6], each.thread[-6]) for each in found) == [("1", "1"), ("2", "1"), ("3", "3"), ("4", "4")]


def in_a_table(number, subject):
    date = f"<table><tr><td>Date:<td><div>{9 + number:02}-01-2006 20:45</div></table>"
    post = f"<tr><td><b>{subject}</b><tr><td><b>Author: {NAMES[number]}</b><br>{date}<br>{sentence(number)}"
    return f"<title>Our club</title><table><tr><td>Search | Topics<tr><td><table>{post}</table></table>"


def test_header_lines_in_a_page_that_tables_lay_out():
    found = comments(*(in_a_table(number, "RE: Rye" if number else "Rye") for number in range(5)))
    assert [(each.author, each.time, each.title, each.text) for each in found] == [
        (name, f"2006-01-{9 + number:02}T20:45", "Rye", sentence(number)) for number, name in enumerate(NAMES)
    ]


def test_articles_below_an_author_and_a_date_are_no_messages():
    assert not comments(*(in_a_table(number, f"Recipe {number}") for number in range(5)))


def test_an_empty_header_does_not_take_the_next():
    (mail,) = comments("<h1>Rye</h1>Subject:<br>From: Ann<br>Date: 5 May 2011 20:00<p>Hello.")
    assert (mail.author, mail.text) == ("Ann", "Hello.")


@pytest.mark.parametrize("labels", [("From", "Date"), ("Von", "Datum")])
def test_headers_in_a_plain_table_beside_one_that_lays_out_a_footer(labels):
    headers = {labels[0]: "Ann", "To": "club", "Cc": "bob", "Subject": "Rye", labels[1]: "5 May 2011 20:00"}
    rows = "".join(f"<tr><td>{label}:<td>{value}" for label, value in headers.items())
    (mail,) = comments(f"<table>{rows}</table><p>Hello.</p><table><tr><td><br></table>")
    assert (mail.author, mail.title, mail.text) == ("Ann", "Rye", "Hello.")
