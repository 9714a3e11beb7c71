"""Finds out why a job failed from the logs that EMR copies to S3."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from crawl_and_count import Store

from ..diagnosis import java_cause, script_output

_MOST_LOGS = 40
_TAIL_BYTES = 2**18


def read_logs(logs: Store, step_id: str) -> tuple[str, str]:
    """Hadoop's probable cause, and what a task or bootstrap script printed. `logs` is one cluster's folder."""
    step_log = "\n".join(_texts(logs, f"steps/{step_id}/", r"/(syslog|stderr)[^/]*$")) if step_id else ""
    # A shared cluster also holds the logs of other jobs.
    if application := re.search(r"(?:application|job)(_\d+_\d+)", step_log):
        printed = map(script_output, _texts(logs, f"containers/application{application[1]}/", r"/stderr(\.gz)?$"))
    else:
        printed = map(script_output, _texts(logs, "node/", r"/bootstrap-actions/\d+/stderr(\.gz)?$"))
    return java_cause(step_log), max(printed, key=_likelihood, default="") or script_output(step_log)


def _likelihood(text: str) -> tuple[bool, bool]:
    return bool(re.search(r"(?i)traceback|error|mapper\.py|killed|fatal", text)), bool(text)


def _texts(logs: Store, prefix: str, pattern: str) -> Iterator[str]:
    # The largest first: a task that failed has more to say than one that did not.
    files = sorted((file for file in logs.list(prefix) if re.search(pattern, file[0])), key=lambda file: -file[1])
    for name, _ in islice(files, _MOST_LOGS):
        tail = b""
        with logs.open(name) as raw, suppress(OSError, EOFError, zlib.error):
            file = gzip.GzipFile(fileobj=raw) if name.endswith(".gz") else raw
            while block := file.read(_TAIL_BYTES):
                tail = tail[-_TAIL_BYTES:] + block
        yield tail.decode(errors="replace")
