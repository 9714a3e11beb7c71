"""Writes pages to a remote store beside the work that finds them."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from itertools import count
from multiprocessing.connection import wait

from ..messages.errors import Failure
from .processes import wait_for_orphaning

_THREADS = 40


class Uploader:
    """Callers bound memory by keeping no more than `width` writes pending.

    A request to S3 costs boto3 as much CPU as a page costs the crawler, so a second process makes them.
    A third would only take the crawler's core.
    """

    def __init__(self, write: Callable[..., None]) -> None:
        self._write = write
        self.width = _THREADS
        fork = multiprocessing.get_context("fork")
        self._orders, self._replies = fork.Queue(), fork.Pipe(duplex=False)
        self._reply_lock = threading.Lock()
        self._numbers = count()
        self._pending: dict[int, Future[None]] = {}
        self._worker = fork.Process(target=self._serve, args=(os.getpid(),))
        self._worker.start()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def submit(self, *arguments: object) -> Future[None]:
        """Have the other process call `write` with these arguments."""
        number, writing = next(self._numbers), Future[None]()
        writing.set_running_or_notify_cancel()
        self._pending[number] = writing
        if not self._listener.is_alive():
            raise _died()
        self._orders.put((number, arguments))
        return writing

    def _listen(self) -> None:
        replies = self._replies[0]
        while wait([replies, self._worker.sentinel]) == [replies]:
            number, problem = replies.recv()
            writing = self._pending.pop(number)
            writing.set_exception(Failure(problem)) if problem else writing.set_result(None)
        while self._pending:
            self._pending.popitem()[1].set_exception(_died())

    def close(self) -> None:
        self._orders.cancel_join_thread()
        self._orders.close()
        self._worker.kill()
        self._listener.join()
        self._worker.join()

    def _serve(self, parent: int) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):  # the parent decides when to stop
            signal.signal(number, signal.SIG_IGN)
        for _ in range(_THREADS):
            threading.Thread(target=self._upload, daemon=True).start()
        wait_for_orphaning(parent)
        os._exit(0)

    def _upload(self) -> None:
        while True:
            number, arguments = self._orders.get()
            try:
                self._write(*arguments)
                problem = ""
            except Exception as error:
                problem = str(error) or repr(error)
            with self._reply_lock:
                self._replies[1].send((number, problem))


def _died() -> Failure:
    return Failure("The process that uploads pages died, perhaps for lack of memory. Run the same command again.")
