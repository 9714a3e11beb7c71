"""Debian's WordPress and MariaDB on loopback, filled from a seed."""

import getpass
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from .command import free_port, is_listening, wait_until

INSTALLATION = Path("/usr/share/wordpress")
_OURS = Path(__file__).parents[1] / "wordpress"
_NAMES = ["Ann", "Pat O'Brien", "Åsa", "山田太郎", "Tom &amp; Jerry", "", 'J. -- "Doc" ...']
_WORDS = ["quince", "lantern", "ferry", "meadow", "anvil", "it's", "orchard", "tide", "chalk", "heron", "cellar"]
_PUBLIC = """comment_approved = '1' AND comment_type = 'comment'
    AND comment_post_ID IN (SELECT ID FROM wp_posts WHERE post_status = 'publish' AND post_password = '')"""


class WordPress:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}/"
        self.socket, self.log = folder / "socket", folder / "requests"
        self.env = os.environ | {"BLOG_URL": self.url, "BLOG_SOCKET": str(self.socket), "BLOG_LOG": str(self.log)}
        self.env |= {"PATH": f"{os.environ['PATH']}:/usr/sbin", "PHP_CLI_SERVER_WORKERS": "2"}

    def run(self, *command, stdin=None):
        return subprocess.run(command, env=self.env, input=stdin, capture_output=True, check=True, text=True).stdout

    def sql(self, statements):
        options = ("--no-defaults", f"--socket={self.socket}", "--user=root", "--default-character-set=utf8mb4", "-N")
        return self.run("mariadb", *options, stdin=f"CREATE DATABASE IF NOT EXISTS blog; USE blog; {statements}")

    def php(self, code, before=""):
        start = f"$_SERVER['HTTP_HOST'] = '127.0.0.1'; {before} require '{self.folder}/site/wp-load.php';"
        return self.run("php", "-r", f"{start} {code}")

    def choose(self, theme, permalinks):
        self.php(f"switch_theme('{theme}'); update_option('permalink_structure', '{permalinks}');")
        self.php("delete_option('rewrite_rules');")

    def export(self):
        return self.php("require ABSPATH . 'wp-admin/includes/export.php'; export_wp();")

    def public_ids(self):
        return {
            f"comment-{number}" for number in self.sql(f"SELECT comment_ID FROM wp_comments WHERE {_PUBLIC}").split()
        }

    def take_requests(self):
        requests = self.log.read_text().splitlines() if self.log.exists() else []
        self.log.write_text("")
        return requests


def _insert(table, **fields):
    values = (json.dumps(str(value), ensure_ascii=False) for value in fields.values())
    return f"INSERT INTO {table} ({', '.join(fields)}) VALUES ({', '.join(values)});"


def _content(posts):
    """Post 3 is locked, with enough comments to empty a page of the API. Post 4 is private, and 5 a draft."""
    draw, number = random.Random(7), 0

    def said(words):
        return " ".join(draw.choices(_WORDS, k=words)).capitalize() + "."

    for post in range(1, posts + 1):
        time, answerable = datetime(2019, 1, 1, 22) + timedelta(days=4 * post), [0]
        state = {4: "private", 5: "draft"}.get(post, "publish")
        yield _insert(
            "wp_posts", ID=post, post_author=1, post_title=f"Don't miss {post}", post_name=f"note-{post}",
            post_content=said(120), post_status=state, post_password="open sesame" * (post == 3),
            post_date=time, post_date_gmt=time + timedelta(hours=5),
        )  # fmt: skip
        for turn in range(230 if post == 3 else draw.randrange(32)):
            number, when = number + 1, time + timedelta(minutes=17 * turn + 1)
            yield _insert(
                "wp_comments", comment_ID=number, comment_post_ID=post, comment_content=f"{said(9)}\n\n{said(20)}",
                comment_author=draw.choice([*_NAMES, *(f"Reader {draw.randrange(150)}" for _ in range(9))]),
                comment_author_email="private@mail.invalid", comment_author_IP="192.0.2.77",
                comment_approved=draw.choices(["1", "0", "spam", "trash"], [94, 3, 2, 1])[0],
                comment_type=(kind := draw.choices(["comment", "pingback"], [96, 4])[0]),
                comment_parent=draw.choice([0, draw.choice(answerable)]),
                comment_date=when, comment_date_gmt=when + timedelta(hours=5),
            )  # fmt: skip
            answerable += [number] * (kind == "comment")


def _fill(blog, posts):
    blog.sql("")
    installing = (
        "require ABSPATH . 'wp-admin/includes/upgrade.php'; wp_install('Notes', 'owner', 'o@mail.invalid', true);"
    )
    blog.php(installing, before="define('WP_INSTALLING', true);")
    recount = "(SELECT count(*) FROM wp_comments WHERE comment_post_ID = ID AND comment_approved = '1')"
    blog.sql(
        f"SET sql_mode = ''; TRUNCATE wp_posts; TRUNCATE wp_comments; BEGIN; {''.join(_content(posts))} "
        f"UPDATE wp_posts SET comment_count = {recount}; COMMIT;"
    )
    options = {"page_comments": 1, "comments_per_page": 20, "gmt_offset": -5, "show_avatars": 0}
    blog.php("".join(f"update_option('{name}', {value});" for name, value in options.items()))
    blog.choose("twentytwentyone", "/%year%/%postname%/")


@contextmanager
def _running(blog, *command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=blog.env, start_new_session=True, **quiet) as server:
        try:
            yield
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@contextmanager
def running_wordpress(posts):
    with tempfile.TemporaryDirectory() as folder:  # a socket's path has to be short
        blog = WordPress(Path(folder))
        site, data = blog.folder / "site", f"--datadir={folder}/data"
        shutil.copytree(INSTALLATION, site, ignore=shutil.ignore_patterns(".htaccess", "wp-config.php", "akismet"))
        shutil.copytree(_OURS, site, dirs_exist_ok=True)
        small = ("--no-defaults", data, "--innodb-log-file-size=8M")
        blog.run("mariadb-install-db", *small, "--auth-root-authentication-method=normal", "--skip-name-resolve")
        private = ("--skip-networking", f"--socket={blog.socket}", f"--user={getpass.getuser()}")
        serving = ("-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{blog.port}", "-t", site, site / "serve.php")
        with _running(blog, "mariadbd", *small, *private), _running(blog, "php", *serving):
            wait_until(lambda: blog.socket.exists() and is_listening(blog.port))
            _fill(blog, posts)
            yield blog
