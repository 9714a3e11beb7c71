"""Jobs recorded on real Hadoop. Each gives the same bytes here, fails here too, or is listed as different."""

import bz2
import gzip
import io
import json
import os
import re
import sys
import tarfile
import zipfile

import pytest

from support import needs

CASES = needs.shared_json("hadoop-cases.json", [])

# By a word that the message must hold. docs/streaming.md lists them all.
REFUSED = {
    "uniq_count_limit_2": "aggregate.max.num.unique.values",
    "input_custom_delimiter": "textinputformat.record.delimiter",
    "long_overflow_wraps": "wrap around",
    "env_vars": "first space",
} | {case["name"]: "-inputformat" for case in CASES if "-inputformat" in case["options"]["args"]}
WORKS_ONLY_HERE = {
    "files_crlf_shebang": "x\t\n",
    "generic_option_after_streaming_option": "k\t1\n",
    "two_files_options": "one.txt\t\ntwo.txt\t\n",
    "colon_in_file_name": "",
}
INTERPRETERS = {"ruby_": "ruby", "php_": "php", "r_": "Rscript"}

RECORDER = f"""#!{sys.executable} -I
import json, os, sys
folder, role, mode = sys.argv[1:]
data = sys.stdin.buffer.read()
with open(f"{{folder}}/{{role}}-{{os.getpid()}}.json", "w") as file:
    json.dump([data.decode(errors="surrogateescape"), dict(os.environ)], file)
sys.stdout.buffer.write(data if mode == "tee" else b"" if mode == "capture" else open(mode, "rb").read())
"""


def raw(text):
    return text.encode("utf-8", "surrogateescape")


def content(spec):
    if isinstance(spec, str):
        return raw(spec)
    ((kind, value),) = spec.items()
    if kind == "repeat":
        return raw(value[0]) * value[1]
    return b"".join({"gzip": gzip, "bz2": bz2}[kind].compress(raw(member)) for member in value)


def archive(name, members):
    file = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(file, "w") as packed:
            for path, text in members.items():
                packed.writestr(path, text)
    else:
        with tarfile.open(fileobj=file, mode="w:gz") as packed:
            for path, text in members.items():
                member = tarfile.TarInfo(path)
                member.size = len(text)
                packed.addfile(member, io.BytesIO(raw(text)))
    return file.getvalue()


def arguments_of(case, cli):
    options = case["options"]
    (cli.folder / "in").mkdir()
    for name, spec in case.get("inputs", {"x": "x\n"}).items():
        cli.write(f"in/{name}", content(spec))
    if options.get("precreate_output"):
        cli.out.mkdir()
    cli.write("record", RECORDER)

    def command(role, given):
        if given == "<script>":
            return str(cli.write("script.sh", options["script"]))
        if given is None or given == "<emit>":
            printed = case["mapper_output"] if role == "mapper" else options["reducer_output"]
            given = f"<{cli.write(f'{role}.out', printed)}>"
        return f"record {cli.folder} {role} {given[1:-1]}" if given.startswith("<") else given

    words = ["stream", *(f"-D{name}={value}" for name, value in options["D"].items())]
    words += [
        "-input",
        options.get("input", "in"),
        "-output",
        "out",
        "-mapper",
        command("mapper", options.get("mapper")),
    ]
    words += ["-reducer", command("reducer", options["reducer"])] if options["reducer"] else []
    words += ["-numReduceTasks", options["num_reducers"]] if options["num_reducers"] is not None else []
    for listed, text in options.get("files", {}).items():
        cli.write(f"shipped/{listed.partition('#')[0]}", text)
        words += ["-files", f"shipped/{listed}"]
    for listed, members in options.get("archives", {}).items():
        cli.write(name := listed.partition("#")[0], archive(name, members))
        words += ["-archives", listed]
    return [*words, *options["args"]]


def recorded(cli, role):
    return [json.loads(path.read_text()) for path in cli.folder.glob(f"{role}-*.json")]


def parts(cli):
    files = sorted(cli.out.glob("part-*"))
    return {file.name: (gzip.decompress if file.suffix == ".gz" else bytes)(file.read_bytes()) for file in files}


def test_the_recorded_jobs_are_there():
    assert len(json.loads(needs.shared("hadoop-cases.json").read_bytes())) == len(CASES) >= 148


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_recorded_job(cli, case):
    name, caveat = case["name"], case.get("caveat", "")
    for prefix in filter(name.startswith, INTERPRETERS):
        needs.program(INTERPRETERS[prefix])
    if name == "env_value_over_128k":  # too long for our own command line, so it is built from references
        case["options"]["D"] = {"part": "x" * 70_000, "big": "${part}${part}"}
    process = cli.start(*arguments_of(case, cli))
    said = process.communicate()[1].decode(errors="replace")
    if name in WORKS_ONLY_HERE:
        assert process.returncode == 0, said
        assert b"".join(parts(cli).values()) == raw(WORKS_ONLY_HERE[name])
        return
    if name in REFUSED or case["exit_code"]:
        assert process.returncode in (1, 2)
        assert said.startswith("Error: ")
        assert REFUSED.get(name, "") in said
        assert cli.out.exists() == ("precreate_output" in case["options"])
        return

    assert process.returncode == 0, said
    assert (cli.out / "_SUCCESS").exists()
    expected = {part: raw(text) for part, text in case["expected_parts"].items()}
    if "compare numerically" in caveat or "tolerance" in caveat:
        got, wanted = (
            [float(line.split()[1]) for line in each["part-00000"].splitlines()] for each in (parts(cli), expected)
        )
        assert got == pytest.approx(wanted, rel=1e-15)
    else:
        assert parts(cli) == expected
    for role in ("mapper", "reducer"):
        if f"expected_{role}_stdin" in case and "gzip writer" not in caveat:
            assert sorted(text for text, _ in recorded(cli, role)) == sorted(case[f"expected_{role}_stdin"])
    if "expected_counters" in case:
        own = {counter: str(value) for counter, value in case["expected_counters"].items() if " " not in counter}
        assert dict(re.findall(r"Counter \w+, (\w+): (-?\d+)", said)) == own


def test_variables_are_those_that_hadoop_sets(cli):
    (case,) = (
        case for case in json.loads(needs.shared("hadoop-cases.json").read_bytes()) if case["name"] == "env_vars"
    )
    case["options"]["args"] = [word.replace("two words", "two") for word in case["options"]["args"]]
    cli(*arguments_of(case, cli))
    ((_, variables),) = recorded(cli, "mapper")
    for name, value in case["expected_env"].items():
        assert variables[name] == value.replace("<case>", os.fspath(cli.folder))
