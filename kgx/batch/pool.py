"""Workers on this machine, each started when there is a batch for it."""

import sys
from queue import SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Self

from kgx.batch.order import Receipt
from kgx.batch.tasks import Task
from kgx.batch.work import Setup

if TYPE_CHECKING:
    from concurrent.futures import Future

    from kgx.batch.worker import Worker


class Pool:
    """Python would wait at exit for the threads of a ThreadPoolExecutor, and so for a hung file."""

    def __init__(self, width: int, setup: Setup) -> None:
        self.width, self._setup = max(width, 1), setup
        self._batches: SimpleQueue[tuple[list[Task], Future[list[bytes]]] | None] = SimpleQueue()
        self._threads: dict[Worker, Thread] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self._threads:
            worker.stop()
            self._batches.put(None)
        if not sys.is_finalizing():
            for thread in filter(Thread.is_alive, self._threads.values()):
                thread.join()

    def submit(self, tasks: list[Task]) -> Receipt:
        from concurrent.futures import Future, wait

        from kgx.batch.worker import LIMITS, Worker

        if len(self._threads) < self.width:
            worker = Worker(self._setup, LIMITS)
            self._threads[worker] = Thread(target=self._serve, args=[worker], daemon=True)
            self._threads[worker].start()
        future: Future[list[bytes]] = Future()
        self._batches.put((tasks, future))

        def receipt() -> list[bytes]:
            while not wait([future], timeout=0.5).done:  # Windows hears Ctrl-C only in between.
                pass
            return future.result()

        return receipt

    def _serve(self, worker: "Worker") -> None:
        for tasks, future in iter(self._batches.get, None):
            try:
                future.set_result(worker.do(tasks))
            except Exception as error:
                worker.close()
                future.set_exception(error)
        worker.close()
