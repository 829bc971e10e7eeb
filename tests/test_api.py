"""The Python API, with the batches and the file writing under it."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import kgx
from kgx.files import replacing

ROOT = Path(__file__).parents[1]


@pytest.fixture
def many(inputs, write_lines, monkeypatch):
    """Enough documents to start other processes, with faults among them."""
    monkeypatch.setattr("kgx.batch.LITTLE_WORK", 0)
    for number in range(30):
        (inputs / f"{number}.txt").write_text(f"Wheat\n\nAn aphid in field {number % 25}.")
    lines = [{"id": number, "text": f"Barley\n\nA slug in field {number}."} for number in range(60)]
    write_lines(inputs / "many.jsonl", *lines[:30], "broken", *lines[30:])
    (inputs / "empty.txt").touch()
    return inputs


def test_every_public_name_loads_and_is_documented():
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in dir(kgx):
        assert getattr(kgx, name)
        assert re.search(rf"[`.]{name}\b", page), name
    assert not hasattr(kgx, "nothing")


def test_extract_raises_a_fault_or_hands_it_over(inputs, tiny):
    (inputs / "ab.txt").touch()
    with pytest.raises(kgx.InputError, match=r"ab\.txt: the file is empty"):
        list(kgx.extract(inputs, profile=tiny))
    faults = []
    found = kgx.extract(inputs, profile=tiny, on_error=faults.append)
    assert [extraction.document.id for extraction in found] == ["a", "b"]
    assert [fault.path for fault in faults] == [str(inputs / "ab.txt")]


def test_an_unknown_format_is_refused(inputs):
    with pytest.raises(kgx.UsageError, match='did you mean "jsonl"'):
        kgx.extract_to(io.BytesIO(), inputs, format="json")


def test_two_jobs_extract_as_one_does(many, tiny):
    def extracted(jobs):
        faults = []
        found = list(kgx.extract(many, profile=tiny, jobs=jobs, on_error=faults.append))
        return found, list(map(str, faults))

    found, faults = extracted(2)
    assert (len(found), len(faults)) == (92, 2)
    assert (found, faults) == extracted(1)


@pytest.mark.parametrize("method", [None, "spawn"])
def test_two_jobs_build_and_write_as_one_does(method, many, tiny, tmp_path, triples, run):
    script = f"""
import multiprocessing, sys
from kgx.cli import main
multiprocessing.set_start_method({method!r})
main(["build", *sys.argv[1:], "--graph", "two"])
main(["extract", *sys.argv[1:], "-o", "two.ttl"])
"""
    words = [many, "--profile", tiny, "--jobs"]
    subprocess.run([sys.executable, "-c", script, *words, "2"], cwd=tmp_path, check=True)
    run("build", *words, 1, "--graph", "one")
    run("extract", *words, 1, "-o", "one.ttl")
    assert triples(tmp_path / "two") == triples(tmp_path / "one")
    assert (tmp_path / "two.ttl").read_bytes() == (tmp_path / "one.ttl").read_bytes()


def test_a_build_that_dies_leaves_no_worker_and_no_lock(many, tiny, tmp_path):
    script = """
import os, sys, kgx
kgx.build(sys.argv[1], "graph", profile=sys.argv[2], jobs=2, progress=lambda *_: os._exit(9))
"""
    # Its output ends only when the workers have ended too.
    command = [sys.executable, "-c", script, many, tiny]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120).returncode == 9
    assert kgx.build(many, tmp_path / "graph", profile=tiny).added == 87


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "out.csv"
    path.write_bytes(b"old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), replacing(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")
    with replacing(path) as stream:
        stream.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_write_protected_file_is_left_alone(graph, tmp_path):
    (path := tmp_path / "out.ttl").write_text("old")
    path.chmod(0o444)
    with pytest.raises(kgx.InputError, match="write-protected"):
        graph.export(path)
    assert path.read_text() == "old"


def test_no_input_is_refused():
    with pytest.raises(kgx.UsageError, match=r"^no input; name a file"):
        kgx.build([])


def test_an_input_in_an_unreadable_folder_is_named(inputs, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    with pytest.raises(kgx.InputError, match=r"a\.txt: permission"), monkeypatch.context() as patch:
        patch.setattr(os, "stat", refuse)
        kgx.find_inputs(inputs / "a.txt")


def test_paths_and_loaded_profiles_are_accepted(inputs, tiny, profile, tmp_path):
    kgx.extract_to(str(tmp_path / "out.csv"), inputs, profile=tiny)
    assert (tmp_path / "out.csv").read_text().startswith("document,")
    assert kgx.question("pest", profile=profile) in kgx.questions(profile=profile)
