import random
from xml.etree import ElementTree

import pytest

from support.examples import INTERPRETERS, run_example
from support.web import Answer, comment, page

SEVERAL_TASKS = ("--executor", "hadoop", "--pages-per-task")


def both_counts(cli, site, extractors, pages_per_task, *options):
    counts = []
    for executor in ((), (*SEVERAL_TASKS, pages_per_task)):
        cli("count", site, "--out", cli.out, "--extract", ",".join(extractors), *executor, *options)
        counts.append([cli.summary()["extractors"], cli.records(), *map(cli.rows, extractors)])
    return counts


def test_the_demo_with_twelve_map_tasks_and_two_reducers(cli, hadoop):
    cli("crawl", "demo", "--out", cli.out)
    local, on_hadoop = both_counts(cli, "demo", ["comment-authors", "mentions", "link-texts", "words"], 15)
    assert on_hadoop == local


def test_the_versions_of_a_comment_meet_although_there_are_several_reducers(cli, hadoop):
    def copy(number):
        return "".join(comment("Ann", 5000 + each, f"As page {number} has it.") for each in range(20))

    cli.count_files("http://a.test/", {f"{number}.html": copy(number) for number in range(22)})
    local, on_hadoop = both_counts(cli, "http://a.test/", ["comment-authors"], 1)
    assert on_hadoop == local
    assert cli.counts() == {"Ann": 20}


def test_legendofrandom(cli, hadoop, corpus_site):
    cli("import", "http://blog.test/", corpus_site("legendofrandom"), "--out", cli.out)
    local, on_hadoop = both_counts(cli, "http://blog.test/", ["comment-authors"], 50)
    assert on_hadoop == local
    assert sum(cli.counts().values()) == 887


def test_pages_on_s3_with_a_charset_that_only_the_header_gave(cli, hadoop, site, bucket):
    site.pages["/"] = Answer(page("Дима").encode("cp1251"), headers={"Content-Type": "text/html; charset=cp1251"})
    cli.crawl(site.url, "--store", bucket.url, "--executor", "hadoop")
    assert cli.counts() == {"Дима": 1}


@pytest.mark.parametrize("name", INTERPRETERS)
def test_each_example_gives_the_local_parts(cli, hadoop, name):
    on_hadoop = run_example(name, cli.folder / "hadoop", "--reducers 3 --executor hadoop", cli.env)
    assert on_hadoop == run_example(name, cli.folder / "local", "--reducers 3")


@pytest.mark.parametrize(
    "options",
    [
        "-k2,2nr -k1,1 -k3|-k1.2,1.3",
        "-r -k1.2,2.1 -k3,3n -k1|-k2,2 -k1,1",
    ],
)
def test_key_fields_partition_and_sort_as_on_hadoop(cli, hadoop, options):
    pick = random.Random(1)
    words, numbers = ["ab", "abc", "Zoë", "日本", "b a", "zz9"], ["-3", "10", "9", "2.5", "-0.5", "100"]
    keys = {(pick.choice(words), pick.choice(numbers), str(pick.randrange(30))) for _ in range(300)}
    cli.write("in.txt", "".join(f"{','.join(key)}\tx\n" for key in sorted(keys)))
    order, partition = options.split("|")
    properties = {
        "mapreduce.map.output.key.field.separator": ",",
        "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": order,
        "mapreduce.partition.keypartitioner.options": partition,
    }
    job = [
        "stream",
        "--input",
        "in.txt",
        "--mapper",
        "cat",
        "--reducers",
        "3",
        "--partitioner",
        "KeyFieldBasedPartitioner",
    ]
    parts = []
    for executor in ("local", "hadoop"):
        cli(
            *job,
            *(f"-D{name}={value}" for name, value in properties.items()),
            "--output",
            executor,
            "--executor",
            executor,
        )
        parts.append({part.name: part.read_text() for part in (cli.folder / executor).iterdir()})
    assert parts[0] == parts[1]


def test_a_failed_job_shows_the_scripts_message_and_leaves_no_output(cli, hadoop):
    cli.write("bad.py", "#!/usr/bin/env python3\ninput()\n{}['missing']\n")
    said = cli("stream", "--input", "bad.py", "--output", "out", "--mapper", "bad.py", "--executor", "hadoop", code=1)
    assert "subprocess failed with code 1" in said
    assert "KeyError: 'missing'" in said
    assert not cli.out.exists()


def test_a_missing_installation_is_named(cli):
    cli.env["HADOOP_HOME"] = str(cli.folder)
    job = ("stream", "--input", cli.write("a", "x"), "--output", "out", "--mapper", "cat", "--executor", "hadoop")
    assert "Set HADOOP_HOME" in cli(*job, code=1)


FAILS_ONCE = """
import os
from crawl_and_count import Extractor, Site, hookimpl

if os.environ.get("mapreduce_task_attempt_id", "").endswith("_m_000000_0"):
    os._exit(7)

@hookimpl
def register_extractors():
    return [Extractor("nothing", lambda page: [])]

@hookimpl
def register_sites():
    return [Site(name="flaky", seeds=["http://demo.localhost/"], delay=0)]
"""


def test_on_yarn_and_hdfs_a_task_that_fails_once_changes_no_count(cli, yarn):
    cli.write("sites/flaky.py", FAILS_ONCE)
    job = ("flaky", "--out", cli.out, "--extract", "comment-authors,nothing")
    cli(*job)
    local = cli.rows()
    assert "_m_000000_0 failed" in cli("count", *job, *SEVERAL_TASKS, "90")
    assert cli.rows() == local

    settings = ElementTree.parse(cli.folder / "cluster" / "core-site.xml")
    output = settings.findtext("property[name='fs.defaultFS']/value") + "/copied"
    copy = (
        "stream",
        "--input",
        "sites",
        "--output",
        output,
        "--mapper",
        "cat",
        "--reducer",
        "NONE",
        "--executor",
        "hadoop",
    )
    cli(*copy)
    assert "already exists" in cli(*copy, code=1)
