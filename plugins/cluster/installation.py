"""A Hadoop installation on this machine, and its commands."""

import os
import re
import shutil
import subprocess
from collections import deque
from pathlib import Path

from crawl_and_count import Console, Failure

from .diagnosis import java_cause, script_output

_JAR_FOLDERS = ("share/hadoop/tools/lib", "libexec/share/hadoop/tools/lib", "../hadoop-mapreduce", ".")
_PACKAGED_HOMES = (Path("/usr/lib/hadoop"),)  # EMR and Bigtop, whose /usr/bin/hadoop is a wrapper


class Hadoop:
    def __init__(self, workdir: Path, console: Console) -> None:
        """Commands run in `workdir`, where Hadoop's local runner also links a job's files."""
        self._workdir = workdir
        self._console = console
        home = os.environ.get("HADOOP_HOME")
        program = shutil.which("hadoop", path=f"{home}/bin" if home else None)
        if not program:
            cause = f"There is no bin/hadoop in HADOOP_HOME ({home})" if home else "Hadoop is not on the PATH"
            raise Failure(f"{cause}. Set HADOOP_HOME to its installation, or use --executor local.")
        self.program = os.path.abspath(program)
        self.jar = _streaming_jar(Path(program).resolve().parent.parent)

    def fs(self, *arguments: str, check: bool = True) -> bool:
        command = [self.program, "fs", *arguments]
        done = subprocess.run(command, cwd=self._workdir, capture_output=True, text=True, errors="replace")
        if done.returncode and check:
            raise Failure(
                f"`hadoop fs {' '.join(arguments)}` failed: {java_cause(done.stderr)}{script_output(done.stderr)}"
            )
        return not done.returncode

    def stream(self, arguments: list[str]) -> None:
        log, job_id = deque[str](maxlen=3000), ""
        with subprocess.Popen(
            [self.program, "jar", self.jar, *arguments],
            cwd=self._workdir,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as client:
            assert client.stdout
            try:
                for line in client.stdout:
                    log.append(line)
                    if running := re.search(r"Running job: (job_\w+)", line):
                        job_id = running[1]
                        self._console.say(f"Hadoop is running {job_id}.")
                    elif progress := re.search(r"map \d+% reduce \d+%", line):
                        self._console.progress(f"Hadoop: {progress[0]}")
                    elif retried := re.search(r"Task Id : (\w+), Status : FAILED", line):
                        self._console.say(f"The task attempt {retried[1]} failed.")
            except KeyboardInterrupt:
                client.terminate()
                self._kill(job_id)
                raise
        if client.returncode:
            raise Failure(_explained("".join(log), job_id))

    def _kill(self, job_id: str) -> None:
        if _is_on_yarn(job_id):  # it would outlive its client
            self._console.say(f"Killing {job_id}.")
            command = [self.program, "org.apache.hadoop.mapred.JobClient", "-kill", job_id]
            subprocess.run(command, cwd=self._workdir, capture_output=True)


def _is_on_yarn(job_id: str) -> bool:
    return bool(job_id) and "local" not in job_id


def _explained(log: str, job_id: str) -> str:
    message = f"The Hadoop job failed. Probable cause: {java_cause(log) or 'none was logged'}{script_output(log)}"
    if _is_on_yarn(job_id):
        message += f"\nThe scripts' own messages: yarn logs -applicationId {job_id.replace('job', 'application', 1)}"
    return message


def _streaming_jar(home: Path) -> str:
    if named := os.environ.get("HADOOP_STREAMING_JAR"):
        jars = [Path(named)] if Path(named).is_file() else []
    else:
        folders = [root / folder for root in (home, *_PACKAGED_HOMES) for folder in _JAR_FOLDERS]
        found = (jar for folder in folders for jar in sorted(folder.glob("hadoop-streaming*.jar")))
        jars = [jar for jar in found if not re.search("sources|tests", jar.name)]
    if not jars:
        raise Failure(f"There is no streaming jar at {named or home}. Set HADOOP_STREAMING_JAR to its path.")
    return os.path.abspath(jars[0])
