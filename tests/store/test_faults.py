"""Real commands, killed or starved of disk, leave a graph that answers and can be carried on."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import kgx

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

ROOT = Path(__file__).parents[2]
KINDS = "first build", "more files", "changed files", "dictionary edit", "removal"
COUNT = "SELECT (COUNT(*) AS ?n) { ?d a kgx:Document }"


def start(*arguments, **options):
    command = [sys.executable, "-m", "kgx", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def finish(*arguments, **options):
    process = start(*arguments, **options)
    said = process.communicate()[1]
    assert "Traceback" not in said
    return process.returncode, said


def prepare(kind, bulletins, scratch):
    """Make a graph, then change its inputs. Return the command that brings it up to date."""
    inputs, graph = scratch / "inputs", scratch / "before"
    profile = shutil.copytree(ROOT / "dictionaries" / "plant-health", scratch / "profile")
    files = sorted(path for path in shutil.copytree(bulletins, inputs).iterdir() if path.is_file())
    some = [path for path in files if path.suffix == ".txt"][::4]
    if kind != "first build":
        kgx.build(set(files) - set(some * (kind == "more files")), graph, profile=profile)
    if kind == "dictionary edit":
        with (profile / "pests.txt").open("a", encoding="utf-8") as dictionary:
            dictionary.write("\nbête inventée:L:adulte:\n")
    for path in some if kind == "changed files" else ():
        path.write_bytes(path.read_bytes() + b"\n\nColza\n\nDes altises sont vues.\n")
    for path in some if kind == "removal" else ():
        path.unlink()
    kgx.build(inputs, scratch / "clean", profile=profile)
    return ["remove", *some] if kind == "removal" else ["build", inputs, "--profile", profile]


@pytest.mark.parametrize("kind", KINDS)
def test_a_killed_command_resumes_to_the_triples_of_a_clean_build(kind, request, tmp_path, triples):
    bulletins = request.config.getoption("--bulletins") or ROOT / "examples" / "bulletins"
    graph = tmp_path / "graph"
    command = [*prepare(kind, bulletins, tmp_path), "--graph", graph, "--jobs", 2]
    clean, before = triples(tmp_path / "clean"), None

    def reset():
        shutil.rmtree(graph, ignore_errors=True)
        if before:
            shutil.copytree(tmp_path / "before", graph)

    def state():
        return triples(graph) if (graph / "graph.json").exists() else None

    if kind != "first build":
        before = triples(tmp_path / "before")
    reset()
    started = time.monotonic()
    assert finish(*command)[0] == 0
    whole, chance, kills = time.monotonic() - started, random.Random(kind), 0
    assert before != clean == state()
    while kills < request.config.getoption("--kills"):
        reset()
        process = start(*command)
        time.sleep(whole * chance.uniform(0.15, 1))
        process.kill()
        process.communicate()
        if process.returncode != -signal.SIGKILL:
            whole *= 0.95  # It had already ended.
            continue
        kills += 1
        assert (found := state()) in (before, clean)
        status, said = finish(*command)
        assert status == 0 or (found == clean and "unknown document" in said), said
        assert state() == clean


@pytest.mark.parametrize(
    "step", ["index.write_state", "index._delete", "record.Record.settle", "update.publish"]
)
@pytest.mark.parametrize("command", ["build", "remove"])
def test_a_kill_between_the_steps_of_publishing(inputs, tiny, tmp_path, triples, step, command):
    graph = tmp_path / "graph"
    kgx.build(inputs, graph, profile=tiny)
    before = triples(graph)
    if command == "build":
        (inputs / "a.txt").write_text("Wheat\n\nA slug.")
    else:
        (inputs / "a.txt").unlink()
    kgx.build(inputs, tmp_path / "clean", profile=tiny)
    script = (
        "import os, sys, kgx.store.update\n"
        f"kgx.store.{step} = lambda *_, **__: os._exit(9)\n"
        f"kgx.{command}(*sys.argv[1:])"
    )
    assert subprocess.call([sys.executable, "-c", script, inputs / "a.txt", graph]) == 9
    assert triples(graph) in (before, triples(tmp_path / "clean"))
    getattr(kgx, command)(inputs / "a.txt", graph)
    assert triples(graph) == triples(tmp_path / "clean")
    assert command == "build" or len(list(graph.glob("index-*"))) == 1


@pytest.fixture
def large(inputs, tiny, tmp_path, write_lines):
    """A graph of two documents, and the arguments that add many more."""
    kgx.build(inputs, tmp_path / "graph", profile=tiny)
    chance = random.Random(0)
    texts = (f"Wheat\n\nAn aphid {chance.randbytes(60).hex()}." for _ in range(1500))
    write_lines(inputs / "many.jsonl", *({"id": n, "text": text} for n, text in enumerate(texts)))
    return "build", inputs, "--graph", tmp_path / "graph"


@pytest.mark.parametrize("part", ["kgx.sqlite", "oxigraph", "columns.duckdb", "graph.ttl.zst"])
def test_a_file_that_cannot_grow_leaves_the_last_build(large, tmp_path, part):
    """The limit on the size of files is set once the build has come to that part."""
    step = {
        "kgx.sqlite": "update.Update.extract",
        "oxigraph": "triples.load",
        "columns.duckdb": "index.Writer.finish",
        "graph.ttl.zst": "archive.write",
    }[part]
    script = (
        "import resource, sys, kgx.cli, kgx.store.update\n"
        f"step = kgx.store.{step}\n"
        "limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))\n"
        f"kgx.store.{step} = lambda *arguments: limit() or step(*arguments)\n"
        "sys.exit(kgx.cli.main())"
    )
    done = subprocess.run([sys.executable, "-c", script, *large], capture_output=True, text=True)
    assert done.returncode == 1
    assert "put this right and try again" in done.stderr
    assert "Traceback" not in done.stderr
    assert [path.name for path in (tmp_path / "graph").glob("index-*")] == ["index-1"]
    assert kgx.Graph(tmp_path / "graph").query(COUNT).rows == [(2,)]
    assert finish(*large)[0] == 0
    assert kgx.Graph(tmp_path / "graph").query(COUNT).rows == [(1502,)]


def test_ctrl_c_while_indexing(large, tmp_path):
    process = start(*large, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while process.poll() is None and not (tmp_path / "graph" / "index-2").exists():
        time.sleep(0.005)
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1] == "interrupted; the same command will go on from here\n"
    assert process.returncode == 130
    assert kgx.Graph(tmp_path / "graph").query(COUNT).rows == [(2,)]
    assert "1,500 documents added" in finish(*large)[1]
    assert kgx.Graph(tmp_path / "graph").query(COUNT).rows == [(1502,)]


def test_queries_see_one_finished_build_or_the_next(large, tmp_path):
    process, seen = start(*large), set()
    while process.poll() is None:
        graph = kgx.Graph(tmp_path / "graph")
        counts = graph.query(COUNT).rows + graph.query(f"BASE <x:> {COUNT}").rows
        seen.add((*counts, graph.text("a.txt")[:5]))
    assert (process.communicate()[0], process.returncode) == (None, 0)
    assert seen - {((1502,), (1502,), "Wheat")} == {((2,), (2,), "Wheat")}
