import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from fpdf import FPDF
from pyoxigraph import BlankNode

import kgx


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
    assert [row["source"] for row in csv.DictReader(io.StringIO(out))] == ["e.txt", "b.txt"]


def test_query_as_a_table_and_as_json(run, graph):
    _, out, err = run("query", "pest", "--pest", "doryphore", "--graph", graph.folder)
    assert out.splitlines()[2].startswith("2015-07-02  Alsace  doryphore  pomme de terre  present")
    assert err == "1 row\n"
    _, out, _ = run("query", "pest", "--graph", graph.folder, "--format", "json")
    assert json.loads(out) == list(graph.query("pest"))


def test_query_lists_the_questions_without_a_graph(run):
    status, out, _ = run("query")
    assert status == 0
    names = [
        *("agrovoc", "beneficial", "crop", "crop-disease", "disease", "evidence", "first-report"),
        *("forecast", "pest", "spread", "stage", "substance", "threats", "unusual-hosts"),
        "worst-seasons",
    ]
    assert re.findall(r"(?m)^(\S+):", out) == names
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
    ontology = triples(tmp_path / "ontology.nt")
    restrictions = {t for t in ontology if any(isinstance(term, BlankNode) for term in t)}
    assert ontology - triples(tmp_path / "all.ttl") == restrictions < ontology
    assert triples(tmp_path / "all.ttl") == triples(tmp_path / "kgx-graph")


@pytest.mark.parametrize(
    ("words", "expected", "message"),
    [
        ("", 2, "required: COMMAND"),
        ("build . --jobs 0", 2, "whole number of 1 or more"),
        ("build nowhere", 1, "nowhere: no such file or folder"),
        ("build .", 1, "no text, PDF, HTML, XML or JSON Lines file"),
        ("build CORPUS --profile plant-helth", 2, 'did you mean "plant-health"'),
        ("status --graph GRAPH --profile nope", 2, 'unknown profile "nope"'),
        ("export -o g.ttl --graph GRAPH --profile nope", 2, 'unknown profile "nope"'),
        ("extract CORPUS -o out.nt", 2, "does not write .nt files; name a .jsonl"),
        ("extract CORPUS -o out.jsonl.gz", 2, "or give --format"),
        ("query crop --crop pomme de terre --to 2019", 2, '--crop "pomme de terre"'),
        ("query --crop pomme de terre crop", 2, "a value of several words\n"),
        ("query crop --crop=blé dur", 2, '--crop "blé dur"'),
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


def test_an_empty_path_is_not_the_current_folder(run, inputs, tmp_path):
    for words in [""], [inputs, "--graph", ""]:
        status, _, err = run("build", *words)
        assert (status, list(tmp_path.iterdir())) == (2, [inputs])
        assert "path is empty" in err


def test_outputs_are_read_back_only_when_named(run, inputs, tiny):
    run("build", inputs, "--profile", tiny)
    run("export", "-o", inputs / "graph.xml")
    for _ in range(2):
        assert run("extract", inputs, "--profile", tiny, "-o", inputs / "out.jsonl")[0] == 0
    status, _, err = run("build", inputs)
    assert status == 0
    assert "graph.xml: skipped; it holds RDF/XML" in err
    assert "out.jsonl: skipped; it holds extraction records" in err
    assert "0 documents added, 2 unchanged," in err
    assert len(run("extract", inputs / "out.jsonl", "--profile", tiny)[1].splitlines()) == 2


def test_a_dash_is_stdout_and_a_format_overrides_the_extension(run, inputs, tiny, graph, tmp_path):
    words = "extract", inputs, "--profile", tiny, "--format", "turtle", "-o"
    assert run(*words, "o.n3")[0] == 0
    assert run(*words, "-")[1] == (tmp_path / "o.n3").read_text(encoding="utf-8")
    assert run("export", "--graph", graph.folder, "-o", "-")[1].startswith("@prefix")


def test_the_help_of_a_question_lists_its_filters(run):
    status, out, _ = run("query", "crop-disease", "--help")
    assert status == 0
    assert re.search(r"(?s)^usage: kgx query.*\ncrop-disease: .*\n  --risk ", out)
    assert "\npest: " not in out


def test_no_questions_is_explained(run, inputs, tiny):
    run("build", inputs, "--profile", tiny)
    for words in [], ["crop"]:
        assert 'put .rq files in a folder "queries"' in run("query", *words)[2]


def test_a_profile_name_that_is_also_a_folder(run, inputs, tiny):
    assert run("build", inputs, "--profile", "plant-health")[0] == 0
    tiny.rename("plant-health")
    status, _, err = run("extract", inputs, "--profile", "plant-health")
    assert status == 2
    assert "--profile shipped:plant-health or --profile ./plant-health" in err
    assert '"label":"aphid"' in run("extract", inputs, "--profile", "./plant-health")[1]
    assert run("build", inputs)[0] == run("query", "crop")[0] == 0
    assert run("status", "--profile", "shipped:plant-health")[0] == 0


def test_ctrl_c_ends_the_process_during_a_query_only(run, graph, monkeypatch):
    handlers, query = [], kgx.Graph.query

    def watched(*arguments):
        handlers.append(signal.getsignal(signal.SIGINT))
        return query(*arguments)

    monkeypatch.setattr(kgx.Graph, "query", watched)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    run("query", "crop", "--graph", graph.folder)
    handlers.append(signal.signal(signal.SIGINT, before))
    assert handlers == [signal.SIG_DFL, signal.default_int_handler]


@pytest.mark.parametrize("module", ["argparse", "msgspec"])
def test_ctrl_c_during_start_up_is_quiet(module):
    script = f"""
import sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
from kgx.cli import main
sys.exit(main(["status"]))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")
