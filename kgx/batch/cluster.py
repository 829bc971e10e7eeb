"""The client of a Dask cluster whose workers share no disk with it."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from kgx.batch import worker
from kgx.batch.guest import Kit
from kgx.batch.order import Receipt
from kgx.batch.recipe import Recipe
from kgx.batch.tasks import Sent, Task, blame
from kgx.batch.work import Converter, attempt
from kgx.errors import InputError, KgxError, RemoteError, UsageError
from kgx.learn.needs import install_command
from kgx.read import content
from kgx.version import __version__

try:
    import distributed
except ImportError:
    raise KgxError(f"--scheduler needs Dask; run: {install_command('cluster')}") from None

CONNECT_SECONDS = 10.0
PATIENCE = 30.0
"""The seconds for which a scheduler may be silent, or have no worker."""
LINGER = 15.0

_TICK = 0.5
_EXAMPLE = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
_dask: Any = distributed  # Dask is only partly annotated.


@contextmanager
def connect(address: str, recipe: Recipe, converter: Converter[object]) -> Iterator["Cluster"]:
    kit = pickle.dumps(Kit(recipe, converter, worker.LIMITS, LINGER))
    with ExitStack() as stack:
        # Dask's client logs a traceback for each failure, which is reported here in one line.
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL + 1)
        client = _client(address)
        stack.callback(_close, client)
        yield Cluster(address, client, kit)


def _client(address: str) -> Any:
    try:
        _dask.comm.get_address_host_port(address)
        return _dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="kgx")
    except (ValueError, NotImplementedError):
        raise UsageError(f'--scheduler "{address}" is not an address; {_EXAMPLE}') from None
    except OSError:
        cause = "no Dask scheduler answers; check that it runs"
        raise RemoteError(f"{address}: {cause}, and {_EXAMPLE}") from None
    except Exception as error:
        remedy = "check its TLS settings, and that it has this version of Dask"
        raise RemoteError(f"{address}: cannot use this scheduler ({error}); {remedy}") from None


def _close(client: Any) -> None:
    with suppress(Exception):
        client.close(timeout=2)


class Cluster:
    def __init__(self, address: str, client: Any, kit: bytes) -> None:
        self._address, self._client, self._run = address, client, uuid4().hex
        self._errand = _errand(self._run, __version__)
        self._pending: set[Any] = set()
        with self._reporting():
            # The result of a task, unlike scattered data, survives the death of its holders.
            self._kit = self._call("profile", bytes, kit)
            self.width = max(self._threads(), 2)

    def submit(self, tasks: list[Task]) -> Receipt:
        loaded = [attempt(_loaded, task) for task in tasks]
        with self._reporting():
            future = self._start([task for task in loaded if not isinstance(task, InputError)])

        def receipt() -> list[bytes]:
            with self._reporting():
                results = self._results(future)
                if results is None:
                    return list(map(self._alone, loaded))
            rest = iter(results)
            return [pickle.dumps(t) if isinstance(t, InputError) else next(rest) for t in loaded]

        return receipt

    def _alone(self, task: Task) -> bytes:
        """Dask suspects all that a dead worker held, so nothing else may run beside this task."""
        if not isinstance(task, InputError):
            for future in self._pending:
                self._wait(future)
            if results := self._results(self._start([task])):
                return results[0]
            remedy = "see their logs; give them more memory, or leave it out"
            task = blame(task, f"each Dask worker that took it died; {remedy}")
        return pickle.dumps(task)

    def _start(self, tasks: list[Task]) -> Any:
        future = self._call("extract", self._errand, self._kit, pickle.dumps(tasks))
        self._pending.add(future)
        return future

    def _call(self, name: str, function: Callable[..., object], *arguments: object) -> Any:
        with warnings.catch_warnings(action="ignore"):  # That a large file is a large task.
            return self._client.submit(function, *arguments, key=f"kgx-{name}-{uuid4().hex}")

    def _results(self, future: Any) -> list[bytes] | None:
        """None if the batch is thought to kill Dask's workers."""
        try:
            while True:
                self._wait(future)
                with suppress(TimeoutError):  # Its holder has died, and it is being done again.
                    answer: list[bytes] | str = future.result(PATIENCE)
                    break
        except _dask.KilledWorker:
            return None
        finally:
            self._pending.discard(future)
            future.release()
        if isinstance(answer, str):
            raise RemoteError(f"{self._address}: {answer}")
        return answer

    def _wait(self, future: Any) -> None:
        deserted = 0.0
        while not future.done():
            try:
                with self._client.as_current():
                    _dask.wait(future, _TICK)
            except TimeoutError:
                threads = self._threads()
                self.width = max(threads, 2)
                if (deserted := 0 if threads else deserted + _TICK) > PATIENCE:
                    cause = f"the cluster has had no worker for {PATIENCE:g} s"
                    remedy = f"start one with `dask worker {self._address}`"
                    raise RemoteError(f"{self._address}: {cause}; {remedy}") from None

    def _threads(self) -> int:
        if self._client.status != "running":
            raise ConnectionError
        threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=PATIENCE)
        return int(sum(threads.values()))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except KgxError:
            raise
        except Exception as error:
            cause = f"the cluster failed ({type(error).__name__}: {error}); see its logs"
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                cause = "the scheduler was lost; start it again"
            raise RemoteError(f"{self._address}: {cause}, then run the same command") from None


def _loaded(task: Task) -> Task:
    return Sent(task.as_posix(), content(task)) if isinstance(task, Path) else task


def _errand(run: str, version: str) -> Callable[[bytes, bytes], list[bytes] | str]:
    """Dask sends an inner function whole, so the scheduler needs no kgx, and a worker can say that
    it lacks one. The function must use no global name.
    """
    remedy = f"on each worker, install kgx {version} from the same wheel or git URL as here"

    def errand(kit: bytes, tasks: bytes) -> list[bytes] | str:
        from distributed import get_worker

        host = get_worker()
        try:
            from kgx.version import __version__ as own
        except ImportError:
            return f"the worker {host.address} has no kgx; {remedy}"
        if own != version:
            return f"the worker {host.address} has kgx {own}, not {version}; {remedy}"
        try:
            from kgx.batch.guest import do

            return do(run, kit, tasks, host.local_directory)
        except Exception as error:
            return f"on the worker {host.address}: {error}"

    return errand
