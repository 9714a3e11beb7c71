"""A small blog whose comments differ in author, date and thread."""

from html import escape

EVERY_EXTRACTOR = "comment-authors,threads,replies,mentions,words,comment-words,ngrams,link-texts,link-domains"
HOSTILE = '=HYPERLINK("http://x.test");\'); DROP TABLE comments;-- <b>'
# The id, thread, author, time, parent and text of each.
COMMENTS = [
    (9101, "rye", "Ann Lindqvist", "2012-12-31T23:59", None, "Rye flour needs patience."),
    (9102, "rye", "Søren", "2013-01-01T00:00", 9101, "Thanks @Ann, and lindqvist's oven is hot. Soren agrees."),
    (9103, "rye", "ann lindqvist", "2013-05-31T12:00", 9102, HOSTILE),
    (9104, "oats", "Ann Lindqvist", "2013-12-31T10:00", None, "Oats, again. 😀"),
    (9105, "oats", "=Bobbin", "2014-01-01T09:00", 9104, "Ask @Zebulon about oats."),
    (9106, "oats", "Søren", "", None, "Undated porridge."),
]


def pages(comments=COMMENTS):
    def items(thread, parent):
        return "".join(
            f'<li class="comment" id="comment-{number}"><cite class="fn">{escape(author)}</cite>'
            f'<time datetime="{time}"></time>'
            f'<div class="comment-content"><p>{escape(text)}</p></div><ul>{items(thread, number)}</ul></li>'
            for number, place, author, time, answers, text in comments
            if (place, answers) == (thread, parent)
        )

    threads = dict.fromkeys(thread for _, thread, *_ in comments)
    return {
        f"{each}.html": f"<meta charset=utf-8><title>On {each}</title><ol>{items(each, None)}</ol>" for each in threads
    }
