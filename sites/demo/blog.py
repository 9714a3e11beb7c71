"""The demo's pages: WordPress markup with the usual traps for a count. They are the same on every run."""

import random
from dataclasses import dataclass
from datetime import date, timedelta
from html import escape

_REGULARS = (
    "Marguerite, Tomás Vega, 山田さくら, crumb_shot, Priya N., Дмитрий, Old Tom, ليلى, Zoë O'Neill, Kwame, Søren, "
    "rye & reason, Ελένη, 민준, Baker Street, Nguyễn Lan, Hattie, नेहा, levain42, João, Ingrid, 王小明, Aoife, "
    "Proof Reader, Małgorzata, נועה, Fenwick, Chiara, dough-re-mi, Oğuz, Bram, Anaïs, Toasty 🍞, Wanjiru, Mateo, "
    "สมชาย, Gudrún, Ravi, second_rise, Noor, Ilse, Callum, Yuki, Beatriz, Miller's Lad, Tariq, Freya, Émile, Sunniva, "
    "Kofi, Lucía, spelt wrong, Hana, Piotr, Odette, Arjun, Maeve, Luca, Thandi, Iris, Bao, Greta, Idris, Wren"
)
_BREADS = ("sourdough", "rye", "focaccia", "bagels", "brioche", "flatbread", "pretzels", "baguettes", "challah", "buns")
_ANGLES = ("Notes on {}", "Overnight {}", "What went wrong with my {}", "Weekday {}", "Cold kitchen {}", "Better {}")
_REMARKS = (
    "I tried the {} with less water, and the crust was far better.",
    "How long does the dough for {} keep in the fridge?",
    "My oven runs hot, so the {} needed ten minutes less.",
    "A spoon of honey helps the {} brown.",
    "The starter was sleepy, but the {} still rose overnight.",
    "Whole grain flour gave the {} a deeper taste.",
)
_SHOPS = {
    "https://mill.example/flour": ("stone-ground flour", "this mill"),
    "https://pots.example/": ("a cast-iron pot",),
}
_COMMENTS_PER_PAGE = 20
_POSTS_PER_PAGE = 10


@dataclass
class Comment:
    number: int
    author: str
    day: date
    html: str


@dataclass
class Post:
    path: str
    title: str
    comments: list[Comment]


class Blog:
    def __init__(self) -> None:
        self._random = random.Random(2010)
        self._authors = _REGULARS.split(", ")
        self._numbers = iter(range(1001, 10**6))
        topics = [(angle, bread) for angle in _ANGLES for bread in _BREADS]
        self.posts = [self._post(place, *topic) for place, topic in enumerate(topics)]

    def _post(self, place: int, angle: str, bread: str) -> Post:
        pick, title = self._random, angle.format(bread)
        posted = date(2021, 1, 9) + timedelta(days=18 * place)
        weights = [1 / (rank + 0.6) for rank in range(1, len(self._authors) + 1)]
        comments: list[Comment] = []
        for author in pick.choices(self._authors, weights, k=pick.randint(4, 16) + place * (60 - place) // 40):
            text = pick.choice(_REMARKS).format(bread)
            if comments and pick.random() < 0.15:
                text = f"@{escape(pick.choice(comments).author)} {text}"
            if pick.random() < 0.08:
                shop = pick.choice(list(_SHOPS))
                text += f' I use <a href="{shop}">{pick.choice(_SHOPS[shop])}</a>.'
            spelling = author.lower() if pick.random() < 0.05 else author
            comments.append(Comment(next(self._numbers), spelling, posted + timedelta(len(comments)), text))
        return Post(f"/{posted.year}/{title.lower().replace(' ', '-')}/", title, comments)

    def pages(self) -> dict[str, str]:
        pages = {"/robots.txt": "User-agent: *\nDisallow: /wp-admin/\n"}
        for post in self.posts:
            pages[post.path] = self._thread(post, post.comments)
            for start in range(0, len(post.comments), _COMMENTS_PER_PAGE):
                some = post.comments[start : start + _COMMENTS_PER_PAGE]
                pages[_comment_page(post, start)] = self._thread(post, some)
        for start in range(0, len(self.posts), _POSTS_PER_PAGE):
            teasers = "".join(
                f'<article><h2><a href="{post.path}">{post.title}</a></h2>{_BYLINE}</article>'
                for post in self.posts[start : start + _POSTS_PER_PAGE]
            )
            number = start // _POSTS_PER_PAGE + 1
            more = (
                f'<nav><a href="/page/{number + 1}/">More</a></nav>'
                if number * _POSTS_PER_PAGE < len(self.posts)
                else ""
            )
            path = f"/page/{number}/" if start else "/"
            pages[path] = self._page("The Slow Oven", path, teasers + more)
        return pages

    def _thread(self, post: Post, comments: list[Comment]) -> str:
        items = "".join(
            f'<li id="comment-{comment.number}" class="comment">'
            f'<div class="comment-author vcard"><b class="fn">{escape(comment.author)}</b> '
            f'<span class="says">says:</span></div><time datetime="{comment.day}">{comment.day:%B %d, %Y}</time>'
            f'<p>{comment.html}</p><div class="reply"><a href="?replytocom={comment.number}">Reply</a></div></li>'
            for comment in comments
        )
        pingback = (
            f'<li id="comment-{post.comments[0].number + 500_000}" class="pingback"><div class="comment-author">'
            '<cite class="fn"><a href="https://links.example/">Weekend links</a></cite></div></li>'
        )
        starts = range(0, len(post.comments), _COMMENTS_PER_PAGE)
        paging = " ".join(f'<a href="{_comment_page(post, start)}">From comment {start + 1}</a>' for start in starts)
        body = f"<article><h1>{post.title}</h1>{_BYLINE}</article><h3>{len(post.comments)} comments</h3>"
        body += f'<ol class="comment-list">{items}{pingback}</ol>'
        return self._page(post.title, post.path, f"{body}<nav>{paging}</nav>")

    def _page(self, title: str, path: str, main: str) -> str:
        last = self.posts[-1]
        recent = "".join(
            f'<li class="recentcomments"><span class="comment-author-link">{escape(comment.author)}</span> on '
            f'<a href="{last.path}#comment-{comment.number}">{last.title}</a></li>'
            for comment in last.comments[-3:]
        )
        return (
            f'<!doctype html><html lang="en"><head><title>{title}</title><link rel="canonical" href="{path}"></head>'
            '<body><nav><a href="/">Home</a> <a href="/wp-admin/">Admin</a> <a href="/old-shop/">Shop</a></nav>'
            f'<main>{main}</main><aside class="widget"><ul>{recent}</ul></aside></body></html>'
        )


_BYLINE = '<p class="byline">by <span class="author vcard"><span class="fn">The Baker</span></span></p>'


def _comment_page(post: Post, start: int) -> str:
    return f"{post.path}comment-page-{start // _COMMENTS_PER_PAGE + 1}/"
