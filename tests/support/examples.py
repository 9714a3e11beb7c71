import os
import re
import shutil
import subprocess
from pathlib import Path

from .command import PROGRAM
from .needs import ROOT, program

INTERPRETERS = {
    "comment-authors": "ruby",
    "new-words": "python3",
    "messages": "php",
    "sightings": "ruby",
    "bigrams": "Rscript",
}


def run_shell(script, folder, env=None):
    env = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"} | (env or {})
    done = subprocess.run(["bash", "-ec", script], cwd=folder, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_example(name, folder, options="", env=None):
    """Run the commands of an example's README in a copy of it. Gives each output's parts, by name."""
    program(INTERPRETERS[name])
    shutil.copytree(ROOT / "examples" / name, folder)
    for command in re.findall(r"```sh\n(.*?)\n```", (folder / "README.md").read_text(), re.DOTALL):
        run_shell(f"{command} {options}", folder, env)
    outputs = [expected.stem for expected in (folder / "expected").iterdir()]
    return {output: {part.name: part.read_bytes() for part in (folder / output).iterdir()} for output in outputs}
