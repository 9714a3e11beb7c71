"""Pages and sitemaps that are too large or too deep. Each stands beside a good page, which must be counted."""

import gzip
from pathlib import Path

from measure import Contender, counts_are, profile
from servers import nginx

_MEMORY_CAP_KB = 2_000_000  # of address space, for each process


def _sitemap(urls: int) -> bytes:
    return b"<urlset>%b</urlset>" % b"".join(b"<url><loc>http://127.0.0.2/%d</loc></url>" % n for n in range(urls))


CASES = {
    "a page of 200 MB": ("big.html", lambda: b"<p>words</p>" * 17_000_000),
    "a gzip bomb of 2 GB": ("bomb.html", lambda: gzip.compress(b" " * 10**8) * 20),
    "100,000 nested elements": ("deep.html", lambda: b"<div class=comment><b class=author>x 1:30" * 100_000),
    "a page with a million links": ("links.html", lambda: b"".join(b"<a href=%d>x</a>" % n for n in range(10**6))),
    "a sitemap of 50,000 URLs": ("sitemap.xml", lambda: _sitemap(50_000)),
    "a sitemap of a million URLs": ("sitemap.xml", lambda: _sitemap(10**6)),
    "a sitemap of 5 million URLs, gzipped": ("sitemap.xml", lambda: gzip.compress(_sitemap(5 * 10**6), 1)),
}


def pages(folder: Path) -> None:
    print("\nCrawl, count and report a site that has")
    (site := folder / "site").mkdir()
    with nginx(site) as url:
        for title, (name, make) in CASES.items():
            (site / name).write_bytes(make())
            (site / "robots.txt").write_text(f"Sitemap: {url}{name}" if "sitemap" in name else "")
            (site / "index.html").write_text(f'<a href="{name * ("sitemap" not in name)}"></a><a href="good.html"></a>')
            (site / "good.html").write_text('<li id="comment-1"><cite>Ann</cite>')
            command = f"ulimit -v {_MEMORY_CAP_KB}; crawl-and-count {url} --out out --delay 0"
            profile(Contender(title, command, counts_are({"Ann": 1}), codes=(0, 3)))
