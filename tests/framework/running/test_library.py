import asyncio
import signal
import threading

import pandas
import pytest

from crawl_and_count import Failure, Site, UsageError, open_results, run
from support.community import pages


@pytest.fixture
def blog(site):
    site.pages = {f"/{name}": html for name, html in pages().items()}
    site.pages["/"] = "".join(f'<a href="{path}">Post</a>' for path in site.pages)
    return site.url


def test_it_runs_twice_and_inside_an_event_loop(blog, tmp_path):
    async def cell():
        return run(blog, out=tmp_path, delay=0, extract="threads", since=2013, author="søren")

    handler = signal.getsignal(signal.SIGTERM)
    frame = pandas.DataFrame(run(blog, out=tmp_path, delay=0).comments())
    assert frame.author.value_counts().to_dict() == {"Ann Lindqvist": 3, "Søren": 2, "=Bobbin": 1}
    results = asyncio.run(cell())
    assert [comment.id for comment in results.comments()] == ["comment-9102"]
    assert pandas.DataFrame(open_results(tmp_path).rows("threads"))[["key", "count"]].values.tolist() == [["On rye", 1]]
    assert (tmp_path / "report" / "index.html").exists()
    assert signal.getsignal(signal.SIGTERM) == handler


def test_it_takes_a_site_in_any_thread(blog, tmp_path):
    thread = threading.Thread(target=run, args=(Site(name="blog", seeds=[blog], delay=0), tmp_path))
    thread.start()
    thread.join()
    assert open_results(tmp_path).section("comment-authors").total == 6


def test_errors_are_exceptions(site, tmp_path):
    with pytest.raises(UsageError, match="Did you mean 'delay'"):
        run(site.url, tmp_path, dealy=0)
    with pytest.raises(UsageError, match="since: 'soon'"):
        run(site.url, tmp_path, since="soon")
    with pytest.raises(Failure, match="404"):
        run(site.url, tmp_path, delay=0)
    with pytest.raises(Failure, match="There are no counts"):
        open_results(tmp_path)
