"""Real `dask scheduler` and `dask worker` processes on loopback, in folders of their own."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

import kgx
from kgx import api, batch
from kgx.model import Document

ROOT = Path(__file__).parents[2]
BULLETINS = ROOT / "examples" / "bulletins"
QUIET = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


class Dask:
    """Its scheduler cannot import kgx."""

    def __init__(self, folder, until):
        self.folder, self._until, self._processes = folder, until, []
        self.foreign = self.package("foreign", {"__init__.py": ""})
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "at.json")
        self.address = until(self._address)

    def package(self, name, files):
        """A folder with something else called kgx in it."""
        (package := self.folder / name / "kgx").mkdir(parents=True)
        for file, text in files.items():
            (package / file).write_text(text)
        return package.parent

    def _address(self):
        with suppress(OSError, ValueError):
            return json.loads((self.folder / "at.json").read_text())["address"]

    def _start(self, *arguments, library=None):
        paths = os.pathsep.join(map(str, [library or self.foreign, Path(__file__).parent]))
        settings = {
            "PYTHONPATH": paths,
            "DASK_TEMPORARY_DIRECTORY": str(self.folder),
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "1",
        }
        with (self.folder / f"{len(self._processes)}.log").open("w") as log:
            command = [sys.executable, "-m", "dask", *arguments, *QUIET]
            process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | settings, stdout=log, stderr=log
            )
        self._processes.append(process)
        return process

    @contextmanager
    def workers(self, number=1, threads=2, library=None):
        options = "--nthreads", str(threads), "--no-nanny", "--death-timeout", "60"
        library, first = library or Path(kgx.__file__).parents[1], len(self._processes)
        started = [
            self._start("worker", self.address, *options, library=library) for _ in range(number)
        ]
        logs = [self.folder / f"{first + n}.log" for n in range(number)]
        try:
            self._until(lambda: all("Registered to" in log.read_text() for log in logs))
            yield started
        finally:
            self.end(started)

    def end(self, processes=None):
        for process in processes or self._processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def start(tmp_path_factory, until):
    if not find_spec("distributed"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Dask is not installed")
    clusters = []

    def cluster():
        clusters.append(Dask(tmp_path_factory.mktemp("dask"), until))
        return clusters[-1]

    yield cluster
    for each in clusters:
        each.end()


@pytest.fixture(scope="module")
def dask(start):
    """With one worker of two threads."""
    with (cluster := start()).workers() as (cluster.worker,):
        yield cluster


@pytest.fixture(scope="module")
def bare(start):
    """With no worker."""
    return start()


def test_a_build_gives_the_triples_of_a_local_one(run, dask, examples_graph, triples, tmp_path):
    shutil.copytree(BULLETINS, "here")
    Path("here/empty.pdf").touch()
    status, _, said = run("build", "here", "--scheduler", dask.address)
    assert (status, "empty.pdf: the file is empty" in said) == (1, True)
    assert triples(tmp_path / "kgx-graph") == triples(examples_graph.folder)


@pytest.mark.parametrize("manifest", ["profile.toml", "ini.json"])
def test_a_profile_travels_with_its_files(dask, tiny, inputs, tmp_path, write_lines, manifest):
    (tiny / "pests.txt").rename(outside := tmp_path / "crops.txt")
    settings = (tiny / "profile.toml").read_text()
    (tiny / "profile.toml").write_text(settings.replace("pests.txt", "../crops.txt"))
    dico = [{"tag": "p", "file": "crops.txt"}, {"tag": "b", "file": str(outside)}]
    ini = {"dico": [d | {"node": True} for d in dico], "relation": {"root": "p", "link": ["p:b"]}}
    (tiny / "ini.json").write_text(json.dumps(ini))
    write_lines(inputs / "many.jsonl", {"id": 1, "text": "Wheat\n\nA slug."}, "broken")
    paths, profile = sorted(inputs.iterdir()), kgx.Profile.load(tiny / manifest)
    local = []
    expected = list(kgx.extract(paths, profile=profile, on_error=local.append))

    def sources():
        """By the time a task is sent, the profile's files are gone."""
        yield from [Document("first", "Barley")]
        shutil.rmtree(tiny)
        outside.unlink()
        yield from paths

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("kgx.batch.LITTLE_WORK", 0)
        found = batch.run(sources(), profile, api._unchanged, 1, dask.address)
        *results, fault = [result for _, result in islice(found, 1, None)]
    assert all(extraction.relations for extraction in expected)
    assert (results, str(fault)) == (expected, str(*local))


def test_a_bad_document_costs_only_itself(dask, outcomes, strict, tmp_path, until, monkeypatch):
    monkeypatch.setattr("kgx.batch.cluster.LINGER", 0.5)
    before = set(psutil.Process(dask.worker.pid).children()), set(dask.folder.glob("*/*/kgx-*"))
    crash, hang, plod = outcomes(
        "!crash", f"!hang {tmp_path}/pids", "!plod", scheduler=dask.address
    )
    assert ("SIGSEGV" in crash, "no progress" in hang, plod) == (True, True, None)
    assert until(lambda: set(psutil.Process(dask.worker.pid).children()) <= before[0])
    assert until(lambda: set(dask.folder.glob("*/*/kgx-*")) <= before[1])


def test_a_killed_worker_loses_nothing(bare, outcomes, tmp_path):
    with bare.workers(2) as workers:
        texts = "!chatter", f"!kill_host_once {tmp_path}/note", "!plod"
        assert outcomes(*texts, scheduler=bare.address) == [None] * 3
        assert [worker.poll() for worker in workers].count(None) == 1


def test_a_document_that_kills_dask_workers_costs_only_itself(bare, outcomes):
    with bare.workers(5, threads=1):
        (cause,) = outcomes("!kill_host", scheduler=bare.address)
    assert "each Dask worker that took it died" in cause


@pytest.mark.parametrize(
    ("files", "message"),
    [({}, "has no kgx; on each worker"), ({"version.py": "__version__ = '0'"}, "has kgx 0, not")],
)
def test_a_worker_without_this_kgx_is_refused(bare, inputs, files, message):
    library = bare.package(f"library{len(files)}", {"__init__.py": ""} | files)
    with bare.workers(library=library), pytest.raises(kgx.RemoteError, match=message):
        list(kgx.extract(inputs, profile="play", scheduler=bare.address))


def test_a_worker_with_other_shipped_data_is_refused(dask, inputs, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "dictionaries" / "play", tmp_path / "own" / "play")
    with (tmp_path / "own" / "play" / "characters.txt").open("a") as characters:
        characters.write("Zorglub:L:\n")
    monkeypatch.setattr("kgx.profile.manifest.shipped", lambda kind: tmp_path / "own")
    with pytest.raises(kgx.RemoteError, match=r'on the worker tcp.*"play" is not the same'):
        list(kgx.extract(inputs, profile="play", scheduler=dask.address))


def test_a_cluster_with_no_worker_is_reported(run, bare, inputs, tiny, monkeypatch):
    monkeypatch.setattr("kgx.batch.cluster.PATIENCE", 1)
    status, _, said = run("extract", inputs, "--profile", tiny, "--scheduler", bare.address)
    assert (status, f"start one with `dask worker {bare.address}`" in said) == (1, True)


def test_a_lost_scheduler_is_reported(start, hazards, tiny, capfd, caplog):
    endless = (Document(str(number), "Wheat") for number in count())
    with (cluster := start()).workers():
        results = batch.run(endless, kgx.Profile.load(tiny), hazards.converter, 1, cluster.address)
        next(results)
        cluster.end([cluster.scheduler])
        with pytest.raises(kgx.RemoteError, match="the scheduler was lost"):
            list(results)
    assert capfd.readouterr().err == caplog.text == ""


def test_a_wrong_address_is_reported(run, start, inputs, tiny, monkeypatch):
    monkeypatch.setattr("kgx.batch.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, expected, message in [
            (f"tcp://{host}", 1, "no Dask scheduler answers"),
            (host, 1, "no Dask scheduler answers"),
            (f"http://{host}", 2, "is not an address"),
            ("tcp://127.0.0.1:port", 2, "is not an address"),
        ]:
            status, _, said = run("extract", inputs, "--profile", tiny, "--scheduler", address)
            assert (status, message in said) == (expected, True)


def test_dask_is_needed_only_when_asked_for(inputs, tiny):
    script = """
import sys
sys.modules["dask"] = sys.modules["distributed"] = None
from kgx.cli import main
assert main(sys.argv[1:-2]) == 0
sys.exit(main(sys.argv[1:]))
"""
    words = "extract", inputs, "--profile", tiny, "--scheduler", "tcp://127.0.0.1:1"
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == 1
    assert "pip install 'kgx-builder[cluster]'" in done.stderr and "Traceback" not in done.stderr
