"""The manual's examples, run as they are printed."""

import re
import runpy

import pytest

from crawl_and_count import Site
from crawl_and_count.sites.demo.server import serve
from crawl_and_count.testing import count
from support.examples import run_shell
from support.needs import ROOT


def blocks(name, root=ROOT):
    return re.findall(r"```(\w+)\n(.*?)```", (root / "docs" / name).read_text(), re.DOTALL)


@pytest.fixture(params=["today", "0.2.0"])
def manual(request):
    return ROOT if request.param == "today" else request.getfixturevalue("release_0_2_0")


def test_the_tutorial(cli, manual):
    said = ""
    with serve() as port:
        for language, code in blocks("tutorial.md", manual):
            if language == "sh":
                code = code.replace("https://example.com/blog/", f"http://127.0.0.1:{port}/")
                said += run_shell(code.replace("--max-pages 50", "--max-pages 5"), cli.folder)
            else:
                with (cli.folder / "sites" / f"myblog.{'py' if language == 'python' else language}").open("a") as file:
                    file.write(code)
    assert re.search(r"regulars: [1-9]\d+ matches in", said)
    assert re.search(r"words-written: [1-9][\d,]+ words in", said)
    assert "Who writes most" in (cli.folder / "crawls" / "myblog" / "report" / "index.html").read_text()


def test_each_hooks_example(cli, manual):
    plugin = cli.write(
        "sites/notes.py", "\n".join(code for language, code in blocks("plugins.md", manual) if language == "python")
    )
    hooks = re.findall(r"@hookspec.*\ndef (\w+)", next(manual.glob("framework/**/hookspecs.py")).read_text())
    assert [hook for hook in hooks if f"def {hook}(" not in plugin.read_text()] in ([], ["run_client"])  # the crawler's
    run_shell(dict(blocks("plugins.md", manual))["sh"], cli.folder)
    assert (cli.folder / "crawls" / "notes" / "report" / "winners.txt").read_text() == "rye: 2"
    assert len(list((cli.folder / "vault" / "notes" / "pages").iterdir())) == 2
    runpy.run_path(str(plugin))["test_tags"]()


def test_the_site_file_reference_has_every_key_and_its_examples_work(cli):
    text = (ROOT / "docs" / "site-files.md").read_text()
    assert [key for key in Site.__struct_fields__ if f"`{key}`" not in text] == []
    site = str(cli.write("a.toml", "".join(code for _, code in blocks("site-files.md"))))
    html = '<section><h2>Pans</h2><div class="review" data-id="1">'
    html += '<span class="comment_author vcard"><b class="author">Ann</b></span>'
    assert count("reviewers", html, html, site=site) == {"Ann": 1}
    assert count("classic", html, html, site=site) == {"Ann": 2}


def test_the_help_states_the_true_defaults(cli):
    site = Site(name="any")
    defaults = {name: getattr(site, name) for name in ("delay", "concurrency", "timeout")}
    helps = {text.split()[0]: " ".join(text.split()) for text in cli("run", "--help").split("\n  --")}
    for name, value in defaults.items():
        assert f" {value}." in helps[name.replace("_", "-")]


@pytest.mark.parametrize(
    "path",
    [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/**/*.md"))],
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text())
    assert [link for link in links if not (path.parent / link).exists()] == []
