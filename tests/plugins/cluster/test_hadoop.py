import os
import random
import shutil
import subprocess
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


JAVA_OPTIONS = "-Xmx400m -XX:TieredStopAtLevel=1 --add-opens=java.base/java.lang=ALL-UNNAMED"


def write_settings(path, settings):
    root = ElementTree.Element("configuration")
    for name, value in settings.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text, ElementTree.SubElement(entry, "value").text = name, str(value)
    ElementTree.ElementTree(root).write(path)


@pytest.fixture
def yarn(cli, hadoop):
    folder = cli.folder / "cluster"
    folder.mkdir()
    cli.env["HADOOP_CONF_DIR"] = str(folder)
    java = subprocess.run(["java", "-XshowSettings:properties", "-version"], capture_output=True, text=True).stderr
    cli.env["JAVA_HOME"] = java.partition("java.home = ")[2].splitlines()[0]
    write_settings(
        folder / "yarn-site.xml",
        {
            "yarn.resourcemanager.hostname": "localhost",
            "yarn.nodemanager.hostname": "localhost",
            "yarn.application.classpath": f"{hadoop}/etc/hadoop,{hadoop}/lib/*",
            "yarn.nodemanager.env-whitelist": "JAVA_HOME,PATH",
            "yarn.nodemanager.aux-services": "mapreduce_shuffle",
            "yarn.nodemanager.aux-services.mapreduce_shuffle.class": "org.apache.hadoop.mapred.ShuffleHandler",
            "yarn.nodemanager.disk-health-checker.enable": "false",
            "yarn.nodemanager.vmem-check-enabled": "false",
            "yarn.scheduler.capacity.root.queues": "default",
            "yarn.scheduler.capacity.root.default.capacity": 100,
            "yarn.app.mapreduce.am.command-opts": JAVA_OPTIONS,
            "mapreduce.map.java.opts": JAVA_OPTIONS,
            "mapreduce.reduce.java.opts": JAVA_OPTIONS,
            "mapreduce.framework.name": "yarn",
            "mapreduce.shuffle.port": 0,
            "mapreduce.application.classpath": f"{hadoop}/lib/*",
        },
    )
    shutil.copy(folder / "yarn-site.xml", folder / "mapred-site.xml")
    with (folder / "log").open("w") as log:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log, "text": True}
        command = [hadoop / "bin" / "hadoop", "MiniCluster", folder]
        with subprocess.Popen(command, cwd=folder, env=os.environ | cli.env, **pipes) as cluster:
            assert "ready\n" in cluster.stdout, (folder / "log").read_text()[-5000:]
            for name in ("yarn-site.xml", "mapred-site.xml"):  # each would otherwise fall back to its defaults
                shutil.copy(folder / "core-site.xml", folder / name)
            yield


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
