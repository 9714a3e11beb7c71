import ast
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module

import crawl_and_count
from support.needs import ROOT

PACKAGES = {"framework": "crawl_and_count", "plugins": "crawl_and_count.plugins", "sites": "crawl_and_count.sites"}
# A folder imports only from those before it.
ORDER = [
    *("messages", "web", "extraction", "settings", "storage", "results"),
    *("streaming", "counting", "registry", "bundling", "running", "cli"),
]
FILES = {
    ".".join([package, *path.relative_to(ROOT / folder).with_suffix("").parts]).removesuffix(".__init__"): path
    for folder, package in PACKAGES.items()
    for path in (ROOT / folder).rglob("*.py")
}


def imports(module):
    """Each of our own modules that it imports, with the name taken. Type-only and lazy imports count."""
    package = module.split(".") if FILES[module].name == "__init__.py" else module.split(".")[:-1]
    for node in ast.walk(ast.parse(FILES[module].read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((alias.name, "") for alias in node.names if alias.name in FILES)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) - node.level + 1] if node.level else []
            source = ".".join([*start, *filter(None, [node.module])])
            for name in (alias.name for alias in node.names if source in FILES):
                yield (f"{source}.{name}", "") if f"{source}.{name}" in FILES else (source, name)


def folder_of(module):
    return [*module.split("."), ""][1]


def test_a_folder_of_the_framework_imports_only_from_those_before_it():
    assert {path.parent.name for path in (ROOT / "framework").glob("*/__init__.py")} == set(ORDER)
    for module in (module for module in FILES if folder_of(module) in ORDER):
        allowed = ORDER[: ORDER.index(folder_of(module)) + 1]
        assert [source for source, _ in imports(module) if folder_of(source) not in allowed] == [], module


def test_there_is_no_import_circle():
    graph = {module: {source for source, _ in imports(module)} for module in FILES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_built_ins_use_only_public_names_and_no_other_plugin():
    assert [path.name for path in (ROOT / "plugins").glob("*.py")] == ["__init__.py"]
    for module in (module for module in FILES if folder_of(module) in ("plugins", "sites")):
        for source, name in imports(module):
            if source.split(".")[:3] != module.split(".")[:3]:
                if not name and source != "crawl_and_count":  # a function may have its module's name
                    source, _, name = source.rpartition(".")
                assert source.count(".") <= 1, module
                assert name in import_module(source).__all__, module


def test_every_public_name_has_a_docstring_and_is_in_the_reference():
    reference, lacking = (ROOT / "docs" / "reference.md").read_text(), []
    assert dir(crawl_and_count) == sorted(crawl_and_count.__all__)
    for module in ("crawl_and_count", *(f"crawl_and_count.{folder}" for folder in ORDER)):
        for name in getattr(import_module(module), "__all__", ()):
            thing = getattr(import_module(module), name)
            lacking += [name] * (f"`{name}`" not in reference or (callable(thing) and not thing.__doc__))
    assert lacking == []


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
