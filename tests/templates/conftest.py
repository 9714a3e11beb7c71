import pytest
from playwright.sync_api import sync_playwright

from support import needs
from support.command import Command

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    program = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a report. Any console message, error or request fails the test."""
    incidents, tabs = [], []

    def open_report(path, width=1280, **options):
        tab = browser.new_page(viewport={"width": width, "height": 900}, **options)
        tabs.append(tab)
        for event in ("console", "pageerror", "dialog"):
            tab.on(event, lambda incident: incidents.append(incident))
        tab.on(
            "request", lambda request: request.url.partition("#")[0] == path.as_uri() or incidents.append(request.url)
        )
        tab.goto(path.as_uri())
        return tab

    yield open_report
    for tab in tabs:
        tab.close()
    assert incidents == []


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    cli = Command(tmp_path_factory.mktemp("demo"))
    cli("demo", "--out", cli.out, "--extract", "comment-authors,link-texts,mentions,comment-words")
    return cli.out / "report" / "index.html"
