import os
import subprocess
import sys
from pathlib import Path

import pytest

from kgx.errors import InputError
from kgx.model import Document
from kgx.read import content, holds_many, parse, read, readable


def test_text_is_not_repaired(tmp_path: Path) -> None:
    path = tmp_path / "bsv.12.TXT"
    text = "  méli-\ngèthes (cid:160) ﬂeur e\u0301té\x03\n"
    path.write_bytes(text.encode())
    assert list(read(path)) == [Document("bsv.12", text, str(path))]


def test_formats_are_told_by_extension() -> None:
    names = ["a.Md", "a.xhtml", "a.NDJSON", "a.docx", "txt"]
    assert [readable(Path(name)) for name in names] == [True, True, True, False, False]
    assert [name for name in names if holds_many(Path(name))] == ["a.NDJSON"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *((f"a.{kind}", b"", "empty") for kind in ("txt", "pdf", "html", "xml", "jsonl")),
        *((f"a.{kind}", bytes(99), "binary") for kind in ("txt", "html", "xml", "jsonl")),
        *((f"a.{kind}", b" \n", "empty") for kind in ("txt", "xml", "jsonl")),
        ("a.docx", b"PK", "cannot read .docx files; save it as text (.txt), PDF"),
        ("a.txt", b"%PDF-1.4", "rename it to .pdf"),
        ("a.txt", b'{"source": "", "regions": [], "issue": 1, "mentions": []}', "records"),
        ("a.pdf", b"<html>404</html>", "not a PDF"),
        ("a.html", b"<p> </p><script>x</script>", "no text"),
        ("a.html", b"<!-- x -->", "no text"),
        ("a.xml", b"<a b='c'/>", "no text"),
    ],
)
def test_bad_files_give_their_cause(tmp_path: Path, name: str, data: bytes, cause: str) -> None:
    (tmp_path / name).write_bytes(data)
    (error,) = read(tmp_path / name)
    assert isinstance(error, InputError)
    assert cause in error.cause


def test_a_missing_path_is_not_blamed_on_its_extension(tmp_path: Path) -> None:
    assert "no such file or folder" in str(*read(tmp_path / "bulletins"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_a_legacy_file_name_gives_a_clean_id(tmp_path: Path) -> None:
    path = tmp_path / os.fsdecode(b"bl\xe9.txt")
    path.write_text("texte")
    assert list(read(path)) == [Document("blé", "texte", str(path))]


def test_parsers_are_imported_only_when_needed() -> None:
    code = "import sys, kgx.read; print({'lxml', 'pypdfium2', 'bs4'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("name", ["a.txt", "a.html", "a.jsonl"])
def test_content_is_parsed_without_its_file(tmp_path: Path, name: str) -> None:
    path = tmp_path / name
    path.write_text('{"id": "a", "text": "colza"}')
    documents, data = list(read(path)), content(path)
    path.unlink()
    assert list(parse(data, path)) == documents
    assert isinstance(documents[0], Document)
    with pytest.raises(InputError, match="no such file"):
        content(path)
