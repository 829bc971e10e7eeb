import csv
import io
import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest
from fpdf import FPDF


def test_build_sums_up_on_stderr(run, inputs, tiny):
    def summary(*options):
        status, out, err = run("build", inputs, *options)
        assert (status, out) == (0, "")
        return re.sub(r", in [\d.]+ s\n", "", err)

    assert summary("--profile", tiny) == "kgx-graph: 2 documents added"
    (inputs / "a.txt").write_text("Wheat")
    (inputs / "c.txt").write_text("Barley")
    assert summary() == "kgx-graph: 1 document added, 1 replaced, 1 unchanged"
    assert summary("--base", "urn:mine:").startswith("3 documents extracted again: new profile")


@pytest.mark.parametrize("command", ["build", "extract"])
def test_bad_files_are_named_and_the_rest_done(run, inputs, tiny, command):
    (inputs / "empty.txt").touch()
    (inputs / "broken.pdf").write_bytes(b"%PDF-1.4 broken")
    (inputs / "photo.jpg").write_bytes(b"\xff\xd8")
    for name, password in ("scan", None), ("locked", "secret"):
        pdf = FPDF()
        pdf.add_page()
        if password:
            pdf.set_encryption(owner_password=password, user_password=password)
        pdf.output(inputs / f"{name}.pdf")
    status, out, err = run(command, inputs, "missing.txt", "--profile", tiny)
    assert status == 1
    for message in (
        "empty.txt: the file is empty",
        "broken.pdf: ",
        "scan.pdf: the PDF holds no text",
        "locked.pdf: the PDF is encrypted",
        "missing.txt: no such file",
        "photo.jpg: skipped",
    ):
        assert err.count(message) == 1
    if command == "build":
        assert "2 documents added, 5 failed" in err
        assert json.loads(run("status", "--format", "json")[1])["documents"] == 2
    else:
        assert [json.loads(line)["id"] for line in out.splitlines()] == ["a", "b"]


def test_a_skipped_file_is_no_failure(run, inputs, tiny):
    (inputs / "photo.jpg").touch()
    assert run("build", inputs, "--profile", tiny)[0] == 0


@pytest.mark.parametrize(
    ("name", "start"), [("o.csv", "document,"), ("o.ttl", "@prefix"), ("o.txt", '{"id"')]
)
def test_extract_follows_the_extension(run, inputs, tiny, tmp_path, name, start):
    assert run("extract", inputs, "--profile", tiny, "-o", name) == (0, "", "")
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_extract_never_overwrites_an_input(run, inputs):
    before = (inputs / "a.txt").read_text()
    status, _, err = run("extract", inputs, "-o", inputs / "a.txt")
    assert (status, (inputs / "a.txt").read_text()) == (2, before)
    assert "is one of the inputs" in err


@pytest.mark.parametrize(
    "words",
    [
        ["crop", "--crop", "blé dur", "--crop", "colza"],
        ["--crop", "blé dur", "--crop=colza", "crop"],
        ["--crop=blé dur", "crop", "--crop", "colza", "--from", "2010"],
    ],
)
def test_query_takes_filters_anywhere(run, graph, words):
    status, out, err = run("query", *words, "--graph", graph.folder, "--format", "csv")
    assert (status, err) == (0, "")
    assert [row["source"] for row in csv.DictReader(io.StringIO(out))] == ["e", "b"]


def test_query_as_a_table_and_as_json(run, graph):
    _, out, err = run("query", "pest", "--pest", "doryphore", "--graph", graph.folder)
    assert out.splitlines()[2].startswith("2015-07-02  Alsace  doryphore  pomme de terre  present")
    assert err == "1 row\n"
    _, out, _ = run("query", "pest", "--graph", graph.folder, "--format", "json")
    assert json.loads(out) == list(graph.query("pest"))


def test_query_lists_the_questions_without_a_graph(run):
    status, out, _ = run("query")
    assert status == 0
    assert re.findall(r"(?m)^(\S+):", out) == ["crop", "crop-disease", "disease", "pest"]
    assert "  --region " in out


def test_status(run, graph):
    status, out, _ = run("status", "--graph", graph.folder)
    assert status == 0
    assert "documents  6 (0 with no date, 0 with no region)\n" in out
    assert re.search(r"\ncrop-disease +3 +1 +0 +0\n", out)


def test_export(run, inputs, tiny, tmp_path, triples):
    run("build", inputs, "--profile", tiny)
    assert run("export", "-o", "all.ttl") == (0, "", "")
    assert run("export", "--ontology", "-o", "ontology.nt") == (0, "", "")
    assert triples(tmp_path / "ontology.nt") < triples(tmp_path / "all.ttl")
    assert triples(tmp_path / "all.ttl") == triples(tmp_path / "kgx-graph")


@pytest.mark.parametrize(
    ("words", "expected", "message"),
    [
        ("", 2, "required: COMMAND"),
        ("build . --jobs 0", 2, "whole number of 1 or more"),
        ("build nowhere", 1, "nowhere: no such file or folder"),
        ("build .", 1, "no text, PDF, HTML, XML or JSON Lines file"),
        ("build CORPUS --profile plant-helth", 2, 'did you mean "plant-health"'),
        ("status", 1, "no graph here"),
        ("query --crop blé", 2, "name a question before its filters"),
        ("query crop --crop", 2, "expected one argument"),
        ("query crop -- --format", 2, "unrecognized arguments"),
        ("query crop --crop colsa --graph GRAPH", 2, 'did you mean "colza"'),
        ("query none.rq --graph GRAPH", 1, "none.rq: no such file"),
        ("export -o none/out.ttl --graph GRAPH", 1, "out.ttl: cannot be written"),
    ],
)
def test_errors(run, graph, corpus, tmp_path, words, expected, message):
    places = {"GRAPH": graph.folder, "CORPUS": corpus}
    status, out, err = run(*(places.get(word, word) for word in words.split()))
    assert (status, out) == (expected, "")
    assert message in err
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_is_quiet(inputs, tiny):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "kgx", "extract", inputs, "--profile", tiny]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_terminal_shows_a_progress_bar(inputs, tiny, tmp_path):
    termios = pytest.importorskip("termios")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "kgx", "build", inputs, "--profile", tiny]
    subprocess.run(command, stderr=terminal, cwd=tmp_path, check=True)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # Linux ends a terminal's output with an error.
        while more := os.read(screen, 4096):
            shown += more
    os.close(screen)
    assert re.search(rb"extracting: +50%.*indexing: 100%.*2 documents added", shown, re.DOTALL)
