import os
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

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
            # YARN refuses a disk that is 90% full, however many gigabytes are left, even with its checker turned off.
            "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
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
            yield folder
