"""A parser that really crashes, in the process that reads for the command."""

import os

import pytest

BAD_PDFIUM = """
import ctypes, pypdfium2
pypdfium2.PdfDocument = type("Document", (), {"__init__": lambda *_: ctypes.string_at(0)})
"""


@pytest.fixture
def crashing(inputs, tmp_path, monkeypatch):
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(BAD_PDFIUM)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    (inputs / "0.pdf").write_text("%PDF-1.4")
    return inputs / "0.pdf"


def test_explain_reports_a_crash(run, tiny, crashing):
    status, out, err = run("explain", crashing, "--profile", tiny)
    assert (status, out) == (1, "")
    assert "0.pdf: its worker died at each try" in err


def test_evaluate_scores_the_other_documents(run, tiny, inputs, crashing, tmp_path, write_lines):
    (inputs / "c.html").write_text("<h1>Wheat</h1><p>A slug was found.</p>")
    records = [{"id": name, "mentions": [{"type": "crop", "label": "wheat"}]} for name in "ac"]
    labels = write_lines(tmp_path / "labels.jsonl", *records)
    status, _, err = run("evaluate", inputs, "--labels", labels, "--profile", tiny)
    assert status == 1
    assert "0.pdf: its worker died at each try" in err
    assert "documents scored: 2" in err
