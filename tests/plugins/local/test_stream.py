import bz2
import gzip
import os
import signal

import pytest

from support.command import wait_until

WORDS = "\ufeff#!/usr/bin/env python3\r\nfor w in open(0).read().split():\r\n  print(f'LongValueSum:{w}\\t1')\r\n"


def stream(cli, *options, code=0):
    return cli("stream", "--output", "out", *options, code=code)


def test_s3_in_and_out_with_hadoops_spellings_and_a_script_from_windows(cli, bucket):
    bucket.put("in/a.gz", gzip.compress(b"to be\n"))
    bucket.put("in/b.bz2", bz2.compress(b"or not\n"))
    bucket.put("in/_SUCCESS", b"hidden\n")
    bucket.put("in-too/c", b"elsewhere\n")
    bucket.put("more/d.txt", b"to be")
    cli.write("my scripts/words.py", WORDS)
    inputs = f"s3n://{bucket.name}/in/,{bucket.url}/mo*/{{d,e}}.txt"
    job = ["stream", "-input", inputs, "-output", f"{bucket.url}/out", "-mapper", "my scripts/words.py"]
    cli(*job, "-reducer", "aggregate", "-jobconf", "mapred.reduce.tasks=1")
    assert bucket.names("out/") == ["out/_SUCCESS", "out/part-00000"]
    assert bucket.get("out/part-00000") == b"be\t2\nnot\t1\nor\t1\nto\t2\n"
    assert "already exists" in cli(*job, code=1)


def test_a_crawls_pages_are_an_input(cli):
    cli("crawl", "demo", "--max-pages", "12")
    stream(cli, "--input", "crawls/demo/pages", "--mapper", "grep -c doctype", "--reducer", "wc -l")
    assert (cli.out / "part-00000").read_text().split() == ["12"]


def test_a_large_file_is_cut_at_line_ends_and_loses_no_line(cli):
    lines = 3_500_000
    cli.write("big.txt", b"".join(b"%09d\r\n" % number for number in range(lines)))
    summing = "awk '{n++; s+=$1} END {printf \"LongValueSum:n\\t%d\\nLongValueSum:s\\t%.0f\\n\", n, s}'"
    stream(cli, "--input", "big.txt", "--mapper", summing, "--reducer", "aggregate")
    assert (cli.out / "part-00000").read_text() == f"n\t{lines}\ns\t{lines * (lines - 1) // 2}\n"


def test_a_failure_names_the_file_and_shows_stderr_and_leaves_nothing(cli):
    cli.write("in/good.txt", "1\n")
    cli.write("in/wrong.txt", "1\n2\nthree\n4\n")
    said = stream(cli, "--input", "in", "--mapper", "python3 -c '[int(line) for line in open(0)]'", code=1)
    assert "wrong.txt" in said
    assert "ValueError" in said
    assert "line 3: 'three'" in said
    assert os.listdir(cli.folder) == ["in"]


def test_a_bad_record_is_quoted_with_its_file(cli):
    cli.write("in.txt", "LongValueSum:a\t1\nLongValueSum:b\t\x1b[2J\n")
    said = stream(cli, "--input", "in.txt", "--mapper", "cat", "--reducer", "aggregate", code=1)
    assert "in.txt" in said
    assert r"LongValueSum:b\t\x1b[2J" in said


@pytest.mark.parametrize(
    "option", ["-Dmapreduce.job.maps=4", "-Dstream.num.map.output.key.feilds=2", "--partitioner=my.Own", "--spot"]
)
def test_what_is_not_supported_is_refused_by_name(cli, option):
    said = stream(cli, "--input", cli.write("a", "x"), "--mapper", "cat", option, code=2)
    assert option.removeprefix("-D").partition("=")[0] in said


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_job_takes_its_scripts_with_it_and_blocks_no_rerun(cli, stop):
    os.mkfifo(pipe := cli.folder / "alive")
    job = ["stream", "--input", cli.write("a", "x"), "--output", "out"]
    process = cli.start(*job, "--mapper", f"sh -c 'sleep 600 > {pipe}'")
    with pipe.open() as held_open_by_the_script:
        process.send_signal(stop)
        assert held_open_by_the_script.read() == ""
    wait_until(lambda: process.poll() is not None)
    cli(*job, "--mapper", "cat")
    assert (cli.out / "part-00000").read_text() == "x\t\n"


def test_wrong_columns_cost_no_rerun(cli):
    cli.write("a", "CA\t1999-07-04\t2\nCA\t5 August 1999\t1.5\nWA\t2001\t4\n")
    assert "3 columns" in cli("stream", "--input", "a", "--output", "parts", "--mapper", "cat", "--report", code=1)
    cli("stream", "--output", "parts", "--report", "--columns", "Key, date, count", "--out", cli.out)
    assert cli.rows("parts") == [
        {"key": "WA", "count": 4, "first": "2001", "last": "2001", "months": {"2001": 4}},
        {
            "key": "CA",
            "count": 3.5,
            "first": "1999-07-04",
            "last": "1999-08-05",
            "months": {"1999-07": 2, "1999-08": 1.5},
        },
    ]


def test_a_jobs_report_does_not_replace_a_sites(cli):
    cli.count_files("http://a.test/", {"a.html": "<p>"})
    job = ("--input", cli.write("in", "a\t1"), "--mapper", "cat", "--output", "parts")
    assert "another --out" in cli("stream", *job, "--report", "--out", cli.out, code=2)
    assert cli.summary()["crawled"]


@pytest.mark.parametrize("place", ["disk", "s3"])
def test_a_caret_negates_a_set_as_on_hadoop(cli, bucket, place):
    for number in "123":
        cli.write(f"in/part-{number}", f"{number}\n")
        bucket.put(f"in/part-{number}", f"{number}\n")
    folder = "in" if place == "disk" else f"{bucket.url}/in"
    cli("stream", "--input", f"{folder}/part-[^1]", "--output", "out", "--mapper", "cat")
    assert (cli.out / "part-00000").read_text().split() == ["2", "3"]


def test_the_next_run_clears_what_a_killed_one_left_and_not_what_a_live_one_has(cli):
    job = ("stream", "--input", cli.write("in", "a\n"), "--mapper")
    process = cli.start(*job, "sleep 600", "--output", "slow")
    wait_until(lambda: list(cli.folder.glob(".crawl-and-count-*/output")))
    cli(*job, "cat", "--output", "first")
    assert len(list(cli.folder.glob(".crawl-and-count-*"))) == 1
    process.kill()
    process.communicate()
    cli(*job, "cat", "--output", "second")
    assert not list(cli.folder.glob(".crawl-and-count-*"))
