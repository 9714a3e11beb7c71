import ast
import shutil
import subprocess
import sys

import pytest

from support.needs import ROOT

PACKAGES = {"framework": "crawl_and_count", "plugins": "crawl_and_count.plugins", "sites": "crawl_and_count.sites"}
PUBLIC = ("crawl_and_count", "crawl_and_count.streaming", "crawl_and_count.bundling")


def imports(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = [*PACKAGES[folder].split("."), *path.relative_to(ROOT / folder).parent.parts]
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((alias.name, "") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                start = package[: len(package) - node.level + 1] if node.level else []
                yield from ((".".join([*start, *filter(None, [node.module])]), alias.name) for alias in node.names)


def test_the_framework_never_imports_a_plugin():
    found = {f"{module}.{name}" for module, name in imports("framework")}
    assert "crawl_and_count.errors.Failure" in found
    assert not [name for name in found if name.startswith(("crawl_and_count.plugins", "crawl_and_count.sites"))]


@pytest.mark.parametrize("folder", ["plugins", "sites"])
def test_built_ins_use_only_the_public_api(folder):
    ours = [(module, name) for module, name in imports(folder) if module.startswith("crawl_and_count")]
    outside = [(module, name) for module, name in ours if not module.startswith(PACKAGES[folder])]
    assert outside
    for module, name in outside:
        assert module in PUBLIC
        assert name in __import__(module, fromlist=["__all__"]).__all__


def test_libraries_load_only_when_their_stage_runs(cli):
    cli("crawl", "demo", "--max-pages", "3")
    cli.env["PYTHONPROFILEIMPORTTIME"] = "1"

    def loaded(*command):
        return {line.rpartition("|")[2].strip() for line in cli(*command).splitlines()}

    assert not loaded("count", "demo") & {"scrapy", "boto3", "jinja2", "bs4"}
    assert loaded("report", "demo") & {"scrapy", "boto3", "jinja2"} == {"jinja2"}
    assert not loaded("--help") & {"pluggy", "msgspec", "rich"}


def test_the_wheel_has_one_top_level_name_and_runs_outside_the_checkout(cli):
    unwanted = shutil.ignore_patterns(".*", "build", "crawls", "*.egg-info", "tests")
    source, installed = shutil.copytree(ROOT, cli.folder / "source", ignore=unwanted), cli.folder / "installed"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-deps"]
    subprocess.run([*install, "--target", installed, source], check=True)
    shutil.rmtree(source)
    assert {path.name for path in installed.iterdir() if "dist-info" not in path.name} == {"bin", "crawl_and_count"}
    for folder in ("framework", "plugins", "sites", "templates"):
        for path in (ROOT / folder).rglob("*.*"):
            place = path.relative_to(ROOT / "framework" if folder == "framework" else ROOT)
            assert path.suffix == ".pyc" or (installed / "crawl_and_count" / place).exists()
    cli.env["PYTHONPATH"] = str(installed)
    assert "Marguerite" in cli("demo")
