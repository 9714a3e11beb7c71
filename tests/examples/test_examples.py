import shutil
import subprocess
import sys

import pytest

from support.examples import INTERPRETERS, run_example
from support.needs import ROOT


@pytest.mark.parametrize("name", INTERPRETERS)
def test_a_job_gives_its_exact_output(tmp_path, name):
    for output, parts in run_example(name, tmp_path / name).items():
        lines = sorted(b"".join(parts.values()).splitlines(keepends=True))
        assert b"".join(lines) == (tmp_path / name / "expected" / f"{output}.tsv").read_bytes()


def test_the_plugin_package_installs_runs_and_bundles(cli):
    source = shutil.copytree(ROOT / "examples" / "crawl-and-count-recipes", cli.folder / "source")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-deps"]
    subprocess.run([*install, "--target", cli.folder / "installed", source], check=True)
    cli.env["PYTHONPATH"] = str(cli.folder / "installed")

    assert "crawl-and-count-recipes 1.0" in cli("list")
    cli("recipes", "--out", cli.out)
    assert set(cli.counts("ingredients")) == {"flour", "honey", "starter", "water"}
    assert (cli.out / "report" / "ingredients-top.txt").read_text().count("\n") == 3
    subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=source, env=cli.env | {"PATH": "/usr/bin:/bin"}, check=True
    )

    cli("bundle", "recipes", "--out", cli.out)
    bundle = cli.out / "bundle"
    lines = (bundle / "input" / "part-00000").read_bytes()
    mapped = subprocess.run([sys.executable, "-I", "-S", bundle / "mapper.py"], input=lines, capture_output=True)
    assert cli("aggregate", stdin=mapped.stdout).count('["flour",') == cli.counts("ingredients")["flour"], mapped.stderr
