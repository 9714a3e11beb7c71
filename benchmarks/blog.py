"""A seeded WordPress-like blog. A page has about 50 kB, 150 links, and 0 to 50 comments by 20,000 people."""

import random
from collections import Counter
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path

_AUTHORS = 20_000
_MOST_COMMENTS = 50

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
<div class="comment-meta commentmetadata"><a href="{path}#comment-{number}">
<time datetime="{when:%Y-%m-%dT%H:%M:%S}+00:00">{when:%B %d, %Y at %H:%M}</time></a></div>
{text}
<div class="reply"><a class="comment-reply-link" href="#respond">Reply</a></div></div>{replies}</li>"""
_PINGBACK = '<li id="comment-{number}" class="pingback">Pingback: <a href="http://{number}.example/">{title}</a></li>'


def _path(number: int) -> str:
    return f"/posts/{number // 1000}/{number}.html" if number else "/"


class _Blog:
    def __init__(self, pages: int) -> None:
        self.pages, self.pick, self.truth, self.number = pages, random.Random(pages), Counter(), 0
        pick = self.pick
        words = ["".join(pick.choices("etaoinshrdlucmfwypvbgk", k=pick.randint(2, 9))) for _ in range(_AUTHORS)]
        self.weights = list(accumulate(1 / (rank + 1) for rank in range(_AUTHORS)))
        self.sentences = [
            " ".join(pick.choices(words, cum_weights=self.weights, k=14)).capitalize() + pick.choice("....?…")
            for _ in range(5000)
        ]
        self.authors = [f"{word.title()}{'é' * (rank % 9 == 0)} {rank}" for rank, word in enumerate(words)]

    def paragraphs(self, count: int, sentences: int) -> str:
        return "\n".join(f"<p>{' '.join(self.pick.choices(self.sentences, k=sentences))}</p>" for _ in range(count))

    def comments(self, count: int, page: int, when: datetime) -> str:
        """One in 25 is a pingback, one in ten has a reply nested in it, and one in twenty quotes another."""
        pick, items = self.pick, []
        while count > 0:
            self.number += 1
            number, when = self.number, when + timedelta(seconds=pick.randrange(400_000))
            if pick.random() < 0.04:
                items.append(_PINGBACK.format(number=number, title=pick.choice(self.sentences)[:40]))
                continue
            (name,) = pick.choices(self.authors, cum_weights=self.weights)
            self.truth[name] += 1
            is_answered = count > 1 and pick.random() < 0.1
            count -= 1 + is_answered
            fields = {
                "author": f'<a href="http://{name.split()[1]}.example/" class="url">{name}</a>' if number % 3 else name,
                "text": f"<blockquote>{self.paragraphs(1, 1)}</blockquote>" * (pick.random() < 0.05)
                + self.paragraphs(pick.randint(1, 3), pick.randint(1, 5)),
                "replies": f'<ol class="children">{self.comments(1, page, when)}</ol>' if is_answered else "",
            }
            items.append(_COMMENT.format(number=number, path=_path(page), when=when, **fields))
        return "".join(items)

    def links(self, numbers) -> str:
        return "\n".join(
            f'<li><a href="{_path(n % self.pages)}">{self.sentences[n % 5000][:30]}</a></li>' for n in numbers
        )

    def page(self, number: int) -> str:
        count, posted = (
            self.pick.randint(0, _MOST_COMMENTS),
            datetime(2010, 1, 1) + timedelta(3650 * number / self.pages),
        )
        related = [*range(number * 20 + 1, number * 20 + 21), *(self.pick.randrange(self.pages) for _ in range(40))]
        return _PAGE.format(
            title=f"{self.sentences[number % 5000][:40].strip()} {number}",
            path=_path(number),
            menu=self.links(range(30)),
            article=self.paragraphs(12, 10),
            count=count,
            comments=self.comments(count, number, posted),
            sidebar=self.links(related),
        )


def write_blog(folder: Path, pages: int) -> Counter[str]:
    """Write the pages, all reachable from `/`, and give the true counts."""
    blog = _Blog(pages)
    for number in range(pages):
        file = folder / (_path(number)[1:] or "index.html")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(blog.page(number), encoding="utf-8")
    return blog.truth
