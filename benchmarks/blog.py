"""A seeded WordPress-like blog. A page has about 45 kB, 150 links and 25 comments."""

import random
from collections import Counter
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

COMMENTS_PER_PAGE = 25
_AUTHORS = 3000

_PAGE = """<!DOCTYPE html>
<html lang="en-US"><head><meta charset="UTF-8"><title>{title} | A blog</title>
<link rel="canonical" href="{path}"><link rel="pingback" href="/wp-pingback"></head>
<body class="single single-post"><div id="page"><header id="masthead"><nav><ul>{menu}</ul></nav></header>
<main><article class="post hentry"><h1 class="entry-title">{title}</h1>
<div class="entry-meta">by <span class="author vcard"><a class="fn" href="/">The editor</a></span></div>
<div class="entry-content">{article}</div></article>
<div id="comments"><h2>{count} comments</h2><ol class="commentlist">{comments}</ol></div></main>
<aside class="widget"><ul>{sidebar}</ul></aside></div></body></html>
"""
_COMMENT = """
<li id="comment-{number}" class="comment even thread-even depth-1"><div class="comment-body">
<div class="comment-author vcard"><cite class="fn">{author}</cite> <span class="says">says:</span></div>
<div class="comment-meta commentmetadata"><a href="{path}#comment-{number}">{when:%B %d, %Y at %H:%M}</a></div>
<p>{text}</p>
<div class="reply"><a class="comment-reply-link" href="#respond">Reply</a></div></div></li>"""


def _path(number: int) -> str:
    return f"/posts/{number // 1000}/{number}.html" if number else "/"


def write_blog(folder: Path, pages: int) -> Counter[str]:
    """Write the pages, all reachable from `/`. Gives the true counts."""
    pick, truth = random.Random(pages), Counter()
    words = ["".join(pick.choices("etaoinshrdlucmfwypvbgk", k=pick.randint(2, 9))) for _ in range(5000)]
    sentences = [" ".join(pick.choices(words, k=14)).capitalize() + "." for _ in range(5000)]
    authors = [f"{word.title()}{'é' * (rank % 9 == 0)} {rank}" for rank, word in enumerate(words[:_AUTHORS])]
    weights = list(accumulate(1 / (rank + 1) for rank in range(_AUTHORS)))

    def links(numbers):
        return "\n".join(f'<li><a href="{_path(n % pages)}">{sentences[n % 5000][:30]}</a></li>' for n in numbers)

    for number in range(pages):
        comments = []
        for place, author in enumerate(pick.choices(authors, cum_weights=weights, k=COMMENTS_PER_PAGE)):
            truth[author] += 1
            comment = {
                "number": number * COMMENTS_PER_PAGE + place + 1,
                "author": f'<a href="http://{author.split()[1]}.example/" class="url">{author}</a>'
                if place % 3 == 0
                else author,
                "when": datetime(2010, 1, 1) + timedelta(days=3650 * number / pages, minutes=97 * place),
                "text": " ".join(pick.choices(sentences, k=7)),
            }
            comments.append(_COMMENT.format(path=_path(number), **comment))
        html = _PAGE.format(
            title=sentences[number % 5000][:40],
            path=_path(number),
            menu=links(range(30)),
            article="\n".join(f"<p>{' '.join(pick.choices(sentences, k=10))}</p>" for _ in range(12)),
            count=COMMENTS_PER_PAGE,
            comments="".join(comments),
            sidebar=links([*range(number * 20 + 1, number * 20 + 21), *(pick.randrange(pages) for _ in range(40))]),
        )
        file = folder / (_path(number)[1:] or "index.html")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(html, encoding="utf-8")
    return truth
