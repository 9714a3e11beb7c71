"""Runs numbered tasks in forked workers, which never outlive the run."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from ..messages.errors import Failure
from ..storage.processes import wait_for_orphaning

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
# It takes the numbers of the tasks that fall to it, and a function that sends the parent a message.
Work = Callable[[Iterator[int], Callable[[T], None]], None]


def core_count() -> int:
    """Give the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(task: Callable[[int], T], count: int) -> Iterator[T]:
    """Run the tasks with these numbers on every core, and give their results as they finish."""

    def work(numbers: Iterator[int], send: Callable[[T], None]) -> None:
        for number in numbers:
            send(task(number))

    return run_workers(work, count)


def run_workers(work: Work[T], count: int) -> Iterator[T]:
    """Run `work` on every core, and give what it sends. Forking spares pickling a site's own functions."""
    import multiprocessing
    from multiprocessing.connection import wait

    sys.stdout.flush()
    gc.freeze()  # a collection would write to, and so copy, all the memory that the processes share
    fork = multiprocessing.get_context("fork")
    next_number = fork.Value("q", 0)

    def numbers() -> Iterator[int]:
        while True:
            with next_number.get_lock():
                number = next_number.value
                next_number.value += 1
            if number >= count:
                return
            yield number

    workers = {}
    try:
        for _ in range(min(core_count(), count)):
            receiver, sender = fork.Pipe()  # sockets, which hold more than a one-way pipe
            worker = fork.Process(target=_work, args=(work, numbers(), sender, os.getpid()))
            worker.start()
            sender.close()
            workers[receiver] = worker
        busy = list(workers)
        while busy:
            ready = wait(busy)
            for receiver in [receiver for receiver in busy if receiver in ready]:
                try:
                    message = receiver.recv()
                except EOFError:
                    workers[receiver].join()
                    raise Failure(
                        f"A worker died (exit code {workers[receiver].exitcode}). Either the machine ran out of "
                        "memory, or a plugin ended the process."
                    ) from None
                if isinstance(message, BaseException):
                    raise message
                if message is None:
                    busy.remove(receiver)
                else:
                    yield message[0]
    finally:
        for worker in workers.values():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(worker.pid or 0, signal.SIGKILL)
            worker.kill()
            worker.join()


def _work(work: Work[T], numbers: Iterator[int], results: "Connection", parent: int) -> None:
    os.setsid()  # a group of its own, so that the scripts it starts end with it
    os.dup2(2, 1)  # what a plugin prints is no result
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    try:
        work(numbers, lambda message: results.send([message]))  # in a list, since a bare None ends the work
        sys.stdout.flush()
        results.send(None)
    except (Failure, OSError) as error:
        results.send(error)
    except MemoryError:
        results.send(MemoryError())


def _die_with(parent: int) -> None:
    wait_for_orphaning(parent)
    os.killpg(0, signal.SIGKILL)
