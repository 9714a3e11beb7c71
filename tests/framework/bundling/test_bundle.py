import platform
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest

from support.web import page

SITE = """
from crawl_and_count import Extractor, Hit, Site, hookimpl
import jmespath
from helper import shout

def titles(page):
    print("noise")
    yield Hit(shout(jmespath.search("a", {"a": page.soup.cite.text})))

@hookimpl
def register_extractors():
    return [Extractor("titles", titles)]
"""
CLASSIC = """
extract = ["comment-authors", "titles", "classic", "words"]
headers = { X-Key = "token-77" }
[extractors.classic]
regex = '<cite class="fn">(.*?)</cite>'
"""


def run_bare(bundle, lines=None, *arguments):
    """With no installed package in reach."""
    lines = lines or b"".join(path.read_bytes() for path in sorted((bundle / "input").iterdir()))
    return subprocess.run(
        [sys.executable, "-I", "-S", "mapper.py", *arguments], cwd=bundle, input=lines, capture_output=True
    )


@pytest.fixture
def bundle(cli):
    cli.write("sites/blog.py", SITE)
    cli.write("sites/helper.py", "def shout(text): return text.upper()")
    cli.write("sites/blog.toml", CLASSIC)
    cli.count_files("blog", {f"{name}.html": page(name) for name in ("Ann", "Bob", "Cy")})
    cli("bundle", "blog", "--out", cli.out, "--pages-per-task", "2")
    return cli.out / "bundle"


def test_it_runs_on_a_bare_python_with_the_sites_code_and_what_that_imports(cli, bundle):
    shutil.rmtree(cli.folder / "sites")
    mapped = run_bare(bundle)
    assert mapped.returncode == 0, mapped.stderr
    assert b"LongValueSum:classic|count||Ann|\t1\n" in mapped.stdout
    assert b"reporter:status:" in mapped.stderr
    assert b"noise" in mapped.stderr
    reduced = cli("aggregate", stdin=mapped.stdout)
    assert "titles|count||BOB|\t1\n" in reduced
    counted = cli("aggregate", stdin=run_bare(bundle, reduced.encode(), "count").stdout)
    assert "comment-authors|count||Cy|\t1\n" in counted
    assert "words|count||well|\t3\n" in counted
    assert len(list((bundle / "input").iterdir())) == 2
    assert not {"scrapy", "twisted", "botocore"} & {path.name for path in (bundle / "lib").iterdir()}
    assert "token-77" not in (bundle / "job.json").read_text()


def test_a_store_that_cannot_be_read_fails_the_task(cli, bundle):
    assert b"input/" in run_bare(bundle, b"<html>\n").stderr
    next((cli.out / "pages").iterdir()).unlink()
    mapped = run_bare(bundle)
    assert (mapped.returncode, mapped.stdout) == (1, b"")
    assert b"not in the store" in mapped.stderr


def test_a_secret_in_the_sites_code_is_refused(cli, bundle):
    cli.write("sites/helper.py", "shout = str.upper\nKEY = 'token-77'")
    assert "helper.py holds a password" in cli("bundle", "blog", "--out", cli.out, code=2)


def test_compiled_packages_are_fetched_for_the_nodes_python_and_cpu(cli):
    cpu = "x86_64" if platform.machine() in ("arm64", "aarch64") else "aarch64"
    command = ("bundle", "techcrunch", "--out", cli.out, "--node-cpu", cpu, "--node-python", "3.12")
    cli.count_files("techcrunch", {"a.html": page("Ann")})
    cli.env["PIP_FIND_LINKS"] = str(cli.write("wheels/index.txt", "").parent)
    assert f"Cannot get wheels for Python 3.12 on {cpu}" in cli(*command, code=1)

    for name in ("ada_url", "cffi", "msgspec", "regex", "turbohtml"):
        release = f"{name}-{metadata.version(name)}"
        with zipfile.ZipFile(cli.folder / "wheels" / f"{release}-cp312-cp312-manylinux_2_28_{cpu}.whl", "w") as wheel:
            wheel.writestr(f"{name}/built-for", cpu)
            wheel.writestr(
                f"{release}.dist-info/METADATA",
                f"Metadata-Version: 2.1\nName: {name}\nVersion: {metadata.version(name)}",
            )
            wheel.writestr(f"{release}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false")
            wheel.writestr(f"{release}.dist-info/RECORD", "")
    cli(*command)
    lib = cli.out / "bundle" / "lib"
    assert (lib / "turbohtml" / "built-for").read_text() == cpu
    assert (lib / "pluggy" / "__init__.py").exists()
    assert not list(lib.rglob("*.so"))


def test_a_cookie_file_in_a_folder_of_the_sites_code_stays_out(cli, bundle):
    (cli.folder / "sites" / "helper.py").unlink()
    cli.write("sites/helper/__init__.py", "shout = str.upper")
    cli.write("sites/helper/cookies.txt", "a.test\tFALSE\t/\tFALSE\t0\tsession\tmember-42")
    cli.write("sites/blog.toml", f'cookies = "helper/cookies.txt"\n{CLASSIC}')
    cli("bundle", "blog", "--out", cli.out)
    assert [path.name for path in (bundle / "site_code" / "helper").iterdir()] == ["__init__.py"]
