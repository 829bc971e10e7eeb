"""Real worker processes, which really crash, hang and swell."""

import os
import shutil
import signal
import subprocess
import sys
import zlib
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

import kgx
from kgx import batch
from kgx.batch.process import Limits
from kgx.model import Document
from kgx.review.evaluation import with_window

PDF = Path(__file__).parents[2] / "examples" / "bulletins" / "2015-07-07-alsace-vigne.pdf"

# Workers run this as they start. It makes pdfium obey a file that begins with "%PDF-!".
BAD_PDFIUM = """
import pypdfium2
class Document(pypdfium2.PdfDocument):
    def __init__(self, data, *arguments, **options):
        if data.startswith(b"%PDF-!"):
            import hazards
            verb, _, argument = data[6:].decode().partition(" ")
            getattr(hazards, verb)(argument)
        super().__init__(data, *arguments, **options)
pypdfium2.PdfDocument = Document
"""


@pytest.fixture
def bad_pdfium(hazards, tmp_path, monkeypatch):
    (folder := tmp_path / "site").mkdir()
    (folder / "sitecustomize.py").write_text(BAD_PDFIUM)
    paths = [folder, Path(__file__).parent, Path(kgx.__file__).parents[1]]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, paths)))
    return folder


def test_a_bad_document_costs_only_itself(outcomes, strict, tmp_path, ended):
    note = tmp_path / "pids"
    crash, leave, fail, swell, hang = outcomes(
        "!crash", "!leave", "!fail", "!swell", f"!hang {note}"
    )
    assert "died at each try (SIGSEGV); it may be damaged" in crash
    assert "died at each try" in leave
    assert "kgx failed on it (ZeroDivisionError: a bug)" in fail
    assert "needs more than 100 MB" in swell
    assert "1 s with no progress" in hang
    assert ended(note.read_text().split())


def test_an_innocent_document_is_not_blamed(outcomes, strict, tmp_path, capfd):
    texts = f"!killed_once {tmp_path}/a", f"!stopped_once {tmp_path}/b", "!plod", "!chatter"
    assert outcomes(*texts) == [None] * 4
    assert (tmp_path / "a").exists() and (tmp_path / "b").exists()
    assert capfd.readouterr().out == ""


def test_a_bug_in_this_process_costs_only_its_document(outcomes):
    assert "ZeroDivisionError" in outcomes("!fail", jobs=1)[0]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_pdf_is_never_read_in_this_process(run, bad_pdfium, strict, inputs, tiny, jobs):
    (bad_pdfium / "sitecustomize.py").write_text(f"{BAD_PDFIUM}print('noise', flush=True)")
    (inputs / "a-crash.pdf").write_text("%PDF-!crash")
    (inputs / "a-hang.pdf").write_text(f"%PDF-!hang {bad_pdfium}/pids")
    shutil.copy(PDF, inputs / "a-sound.pdf")
    status, lines, said = run("extract", inputs, "--profile", tiny, "--jobs", jobs)
    assert (status, len(lines.splitlines()), '"a-sound"' in lines) == (1, 3, True)
    assert "a-crash.pdf: its worker died" in said and "a-hang.pdf: given up" in said
    status, _, said = run("build", inputs / "a-crash.pdf", "--profile", tiny, "--jobs", jobs)
    assert (status, "SIGSEGV" in said) == (1, True)


def test_a_pdf_that_decompresses_without_bound_is_refused(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr("kgx.batch.worker.LIMITS", Limits(memory=50 * 2**20))
    packer = zlib.compressobj(1)
    bomb = b"".join(packer.compress(b" " * 2**20) for _ in range(90)) + packer.flush()
    (tmp_path / "bomb.pdf").write_bytes(
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>" % (len(bomb), bomb)
    )
    with pytest.raises(kgx.InputError, match=r"bomb\.pdf: needs more than 50 MB"):
        list(kgx.extract(tmp_path / "bomb.pdf", profile=tiny))


def test_a_few_texts_start_no_process(hazards, inputs, tiny, monkeypatch):
    monkeypatch.setattr("subprocess.Popen", None)
    results = batch.run(sorted(inputs.iterdir()), kgx.Profile.load(tiny), hazards.converter, 4)
    assert [result for _, result in results] == [("a", os.getpid()), ("b", os.getpid())]


def test_work_in_flight_is_bounded_and_ends_with_its_reader(hazards, tiny):
    numbers = count()
    endless = (Document(str(number), "Wheat") for number in numbers)
    results = batch.run(endless, kgx.Profile.load(tiny), hazards.converter, 2)
    pids = {result[1] for _, result in islice(results, 2000)}
    assert next(numbers) < 2400
    assert os.getpid() not in pids
    results.close()
    assert not any(map(psutil.pid_exists, pids))


def test_workers_use_the_profile_that_was_loaded(inputs, tiny, monkeypatch):
    monkeypatch.setattr("kgx.batch.LITTLE_WORK", 0)
    profile = kgx.Profile.load(tiny)
    one, two = (
        list(kgx.extract(inputs, profile=with_window(profile, (0, 0)), jobs=n)) for n in (1, 2)
    )
    assert one == two != list(kgx.extract(inputs, profile=profile))
    (tiny / "pests.txt").write_text("mite:L:\n")
    with pytest.raises(kgx.KgxError, match="is not the same for a worker"):
        list(kgx.extract(inputs, profile=profile, jobs=2))


def test_a_worker_that_cannot_start_blames_no_file(outcomes, bad_pdfium):
    (bad_pdfium / "sitecustomize.py").write_text("import os; os._exit(7)")
    with pytest.raises(kgx.KgxError, match=r"a worker cannot start \(exit status 7\)"):
        outcomes("Wheat")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_hung_worker_ends_with_its_parent(bad_pdfium, inputs, tiny, tmp_path, until, ended, stop):
    note, graph = tmp_path / "pids", tmp_path / "graph"
    (inputs / "c.pdf").write_text(f"%PDF-!hang {note}")
    command = [sys.executable, "-m", "kgx", "build", inputs, "--profile", tiny, "--graph", graph]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        until(note.exists)
        pids = note.read_text().split()
        held = [file.path for file in psutil.Process(int(pids[0])).open_files()]
        os.killpg(parent.pid, stop)
        assert ended([parent.pid, *pids])
        assert b"Traceback" not in parent.stderr.read()
    assert parent.returncode == (130 if stop == signal.SIGINT else -stop)
    assert not any(path.startswith(str(graph)) for path in held)
    (inputs / "c.pdf").unlink()
    assert kgx.build(inputs, graph, profile=tiny).failed == []


def test_a_script_needs_no_guard_and_may_stop_reading(bad_pdfium, tiny, tmp_path, ended):
    paths = [str(PDF), str(shutil.copy(PDF, tmp_path)), str(tmp_path / "hang.pdf")]
    Path(paths[2]).write_text(f"%PDF-!hang {tmp_path}/pids")
    (tmp_path / "script.py").write_text(f"""
import kgx, os, time
found = kgx.extract({paths}, profile="tiny", jobs=2)
print(next(found).document.id)
while not os.path.exists("pids"):
    time.sleep(0.05)
""")
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{PDF.stem}\n", "")
    assert ended((tmp_path / "pids").read_text().split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_count_is_that_of_the_results(hazards, inputs, tiny, encoding):
    lines = '\n{"id": 1, "text": "Wheat"}\r\n \r\nbroken\n{"id": 2, "text": "Barley"}\n'
    (inputs / "many.jsonl").write_bytes(lines.encode(encoding))
    (inputs / "empty.jsonl").touch()
    paths = [*inputs.iterdir(), inputs / "missing.jsonl"]
    results = batch.run(paths, kgx.Profile.load(tiny), hazards.converter, 1)
    assert batch.count(paths) == len(list(results)) == 7
