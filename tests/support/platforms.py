"""Stand-ins for hosted APIs, with the paging, limits and failures that their sources and docs describe."""

import json
from urllib.parse import parse_qsl, urlsplit

from .web import Answer


def as_json(data, status=200, **headers):
    return Answer(json.dumps(data), status, {"Content-Type": "application/json", "ETag": None, **headers})


class StandIn:
    """It has comments 1 to `count`, in threads of ten. Each is by one of seven readers, and answers the one before."""

    def __init__(self, site, count):
        self.site, self.numbers = site, list(range(1, count + 1))
        site.pages["/"], site.otherwise = self.home, self._route

    def _route(self, visit):
        url = urlsplit(visit.path)
        return self.answer(url.path, dict(parse_qsl(url.query)))

    def thread(self, number):
        return f"{self.site.url}{2010 + (number - 1) // 100}/post-{(number - 1) // 10}"

    @staticmethod
    def parent(number):
        return number - 1 if number % 10 != 1 else None


class WordPressStandIn(StandIn):
    home = '<link rel="https://api.w.org/" href="/wp-json/">'
    size = 100  # a plugin can lower it

    def answer(self, path, query):
        if path != "/wp-json/wp/v2/comments":
            return None
        start = (int(query["page"]) - 1) * self.size
        comments = [
            {"id": n, "parent": self.parent(n) or 0, "author_name": f"Reader {n % 7}", "type": "comment"}
            | {
                "date": "2013-05-01T10:00:00",
                "date_gmt": "2013-05-01T08:00:00",
                "link": f"{self.thread(n)}#comment-{n}",
            }
            | {"content": {"rendered": f"<blockquote>Theirs</blockquote><p>Words {n} @Reader <code>@code</code></p>"}}
            for n in self.numbers[start : start + self.size]
        ]
        return as_json(
            comments, **{"X-WP-Total": len(self.numbers), "X-WP-TotalPages": -(-len(self.numbers) // self.size)}
        )


class WordPressCom(StandIn):
    """Every fifth row is a pingback, and the second page is all of a private post. `found` needs type=any."""

    home = '<meta name="generator" content="WordPress.com">'

    def answer(self, path, query):
        if path != "/rest/v1.1/sites/127.0.0.1/comments/" or int(query["number"]) > 100:
            return as_json({"error": "invalid_number", "message": "Not so."}, 400)
        start = (int(query["page"]) - 1) * 100
        comments = [
            {"ID": n, "parent": self.parent(n) and {"ID": n - 1}, "author": {"name": f"Reader {n % 7}", "email": False}}
            | {"type": "comment" if n % 5 else "pingback", "status": "approved", "date": "2013-05-01T10:00:00+02:00"}
            | {"URL": f"{self.thread(n)}/comment-page-1/#comment-{n}", "post": {"title": "A &amp; B"}, "content": "Hi"}
            for n in self.numbers[start : start + 100]
            if start != 100
        ]
        return as_json({"found": len(self.numbers) if query.get("type", "any") == "any" else -1, "comments": comments})


class Discourse(StandIn):
    """It lives in a folder. The posts with ids from 61 to 190 are private."""

    home = '<meta name="generator" content="Discourse 3.4"><meta name="discourse-base-uri" content="/forum">'
    has_windows = False

    def answer(self, path, query):
        if path != "/forum/posts.json":
            return None
        public = [n for n in reversed(self.numbers) if not 60 < n <= 190]
        if self.has_windows:
            last = int(query.get("before", self.numbers[-1]))
            chosen = [n for n in public if last - 50 < n <= last]
        else:
            chosen = [n for n in public if n < int(query.get("before", 10**9))][:50]
        posts = [
            {"id": n, "username": f"reader{n % 7}", "name": "Not shown", "created_at": "2020-02-03T04:05:06.789Z"}
            | {"topic_id": (n - 1) // 10, "topic_slug": "a-topic", "topic_title": "A topic", "post_type": 1}
            | {"post_number": (n - 1) % 10 + 1, "reply_to_post_number": (n - 1) % 10 or None, "cooked_hidden": n == 7}
            | {"cooked": f"<p>Words {n}</p>"}
            for n in chosen
        ]
        return as_json({"latest_posts": posts})


class Blogger(StandIn):
    """It gives fewer entries than are asked for. Comment 7 was removed."""

    home = "<meta content='blogger' name='generator'/>"
    feed_ends_at = None

    def answer(self, path, query):
        start = int(query["start-index"]) - 1
        if path == "/feeds/posts/summary":
            entries = [
                {
                    "id": {"$t": f"tag:blogger.com,1999:blog-5.post-9{n}"},
                    "title": {"$t": f"Post {n}"},
                    "thr$total": {"$t": "10"},
                }
                for n in range(len(self.numbers) // 10)
            ]
        else:
            entries = list(map(self._comment, self.numbers[::-1][: self.feed_ends_at]))
        return as_json({"feed": {"entry": shown} if (shown := entries[start : start + 90]) else {}})

    def _comment(self, n):
        links = [{"rel": "alternate", "href": f"{self.thread(n)}?showComment=1#c{n}"}]
        links += [{"rel": "related", "href": f"https://blogger.invalid/feeds/5/9/comments/default/{n - 1}"}] * bool(
            self.parent(n)
        )
        return {
            "id": {"$t": f"tag:blogger.com,1999:blog-5.post-{n}"},
            "published": {"$t": "2013-05-01T10:00:00.000-07:00"},
            "content": {"$t": f"Words<br />{n}"},
            "link": links,
            "author": [{"name": {"$t": f"Reader {n % 7}"}, "email": {"$t": "noreply@mail.invalid"}}],
            "thr$in-reply-to": {"href": self.thread(n), "ref": f"tag:blogger.com,1999:blog-5.post-9{(n - 1) // 10}"},
            "gd$extendedProperty": [{"name": "blogger.contentRemoved", "value": "true"}] * (n == 7),
        }


class Disqus(StandIn):
    """Only the posts embed it. Comment 7 was deleted."""

    home = '<link rel="https://api.w.org/" href="/wp-json/"><h2><a href="/post">A post</a></h2>'
    key = "k3y0fTheUsersOwn0123456789"
    requests_left = 1000

    def answer(self, path, query):
        if path == "/post":
            return "<div id=disqus_thread></div><script>s.src = 'https://my-blog.disqus.com/embed.js';</script>"
        if (query.get("api_key"), query.get("forum")) != (self.key, "my-blog"):
            return as_json({"code": 5, "response": f"Invalid API key: {query.get('api_key')}"}, 400)
        if (left := self.requests_left) == 0:
            return as_json({"code": 13, "response": "You have exceeded your hourly limit of requests"}, 400)
        self.requests_left, start = left - 1, int(query.get("cursor", "0:0:0").partition(":")[0])
        posts = [
            {"id": str(n), "parent": self.parent(n), "createdAt": "2013-05-01T10:00:00", "message": f"<p>Words {n}</p>"}
            | {"author": {"name": f"Reader {n % 7}", "email": "private@mail.invalid"}, "ipAddress": "192.0.2.77"}
            | {"thread": {"link": self.thread(n), "title": "A post"}, "isDeleted": n == 7, "isApproved": True}
            for n in self.numbers[start : start + 100]
        ]
        cursor = {"next": f"{start + 100}:0:0", "hasNext": start + 100 < len(self.numbers)}
        return as_json({"code": 0, "cursor": cursor, "response": posts})
