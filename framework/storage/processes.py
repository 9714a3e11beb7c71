"""Lets a forked process end with its parent."""

import os
import time


def wait_for_orphaning(parent: int) -> None:
    """Returns once the process `parent` is gone. A SIGKILL gives it no chance to end its children."""
    while os.getppid() == parent:
        time.sleep(0.2)
