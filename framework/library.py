"""The product for scripts and notebooks."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

from .messages.errors import Failure, UsageError
from .results.results import Results
from .settings.site import Site


def run(site: str | os.PathLike[str] | Site, out: str | os.PathLike[str] | None = None, **settings: Any) -> Results:
    """Crawl, count and report, as the command does, and give the results.

    `site` is a `Site`, or what SITE is on the command line. `settings` are a site file's keys, and `store`, `executor`,
    `accept_losses`, `pseudonyms` and the cluster's options. It raises `UsageError` for a wrong one, and `Failure` if
    the run fails. A partial result is no error: see `results.summary.is_partial`.
    """
    # In a process of its own, since Scrapy's event loop cannot start beside a notebook's, or start twice.
    try:
        request = pickle.dumps((site if isinstance(site, Site) else os.fspath(site), out and os.fspath(out), settings))
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise UsageError(f"A site is a URL, a name, a path or a Site, and settings are plain data: {error}.") from None
    command = [sys.executable, "-P", "-m", f"{__package__}.running.child"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, start_new_session=True) as child:
        try:
            answer, _ = child.communicate(request)
        except BaseException:
            child.send_signal(signal.SIGTERM)  # it saves what it has
            child.communicate()
            raise
    if not answer:
        raise Failure(f"The run's process ended with the code {child.returncode}. Run it again to carry on.")
    if isinstance(outcome := pickle.loads(answer), Exception):
        raise outcome
    return open_results(outcome)


def open_results(out: str | os.PathLike[str]) -> Results:
    """Give the results in an output folder. It raises `Failure` if there are none, or they are damaged."""
    results = Results(Path(out).expanduser().absolute() / "counts")
    for section in results.summary.extractors:
        results.check(section)
    return results
