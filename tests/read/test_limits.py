import json
import re
import tracemalloc
import zlib
from pathlib import Path

import pytest
from fpdf import FPDF
from PIL import Image

from kgx.errors import InputError
from kgx.read import content, limits, parse, read

LONG = "colza " * 1_800_000 + "fin"


def first(name, data):
    return next(parse(data.encode() if isinstance(data, str) else data, Path(name)))


def pdf(*texts):
    document = FPDF(unit="pt")
    document.set_font("Helvetica", "", 10)
    for text in texts:
        document.add_page()
        document.text(50, 200, text)
    return bytes(document.output())


def pdf_of_streams(*streams, entries=b"/Filter /FlateDecode"):
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R >>",
        *(b"<< %s /Length %d >>\nstream\n%s\nendstream" % (entries, len(s), s) for s in streams),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF\n"


def test_the_manual_states_each_limit():
    page = (Path(__file__).parents[2] / "docs" / "inputs.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| .* \| ([\d,]+)( MB| million)?[^|]* \| `(\w+)` \|$", page, re.M)
    stated = {name: int(n.replace(",", "")) * (10**6 if big else 1) for n, big, name in rows}
    assert stated == {
        name: n for name, n in vars(limits).items() if re.match("[A-Z_]+$", name) and name[0] != "_"
    }


@pytest.mark.parametrize("shape", ["a.txt {}", "a.html <p>{}</p>", "a.xml <p>{}</p>", "a.jsonl"])
def test_a_line_of_ten_megabytes_is_read(shape):
    name, _, frame = shape.partition(" ")
    data = frame.format(LONG) if frame else json.dumps({"id": 1, "text": LONG})
    assert len(first(name, data).text) == len(LONG)


@pytest.mark.parametrize(("name", "size"), [("a.html", "50 MB"), ("a.pdf", "500 MB")])
def test_a_huge_file_is_refused_unread(tmp_path, name, size):
    with (tmp_path / name).open("wb") as file:
        file.truncate(limits.PDF_FILE + 1)
    with pytest.raises(InputError, match=f"the file has over {size}.*split it"):
        content(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("PAGES", 2, "the PDF has over 2 pages"),
        ("PAGE_TEXT", 5, "page 2 has over 5 characters"),
        ("TEXT", 12, "its text has over 12 characters"),
    ],
)
def test_a_long_pdf_is_refused(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    assert cause in first("a.pdf", pdf("colza", "tournesol", "orge")).cause


def test_a_huge_picture_is_not_drawn(monkeypatch):
    monkeypatch.setattr(limits, "PICTURE", 99)
    document = FPDF()
    document.add_page()
    document.image(Image.new("L", (10, 10)), 0, 0, 200, 280)
    assert "page 1 has over 99 pixels" in first("a.pdf", bytes(document.output())).cause


def test_streams_that_expand_too_far_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "STREAM", 3_000_000)
    monkeypatch.setattr(limits, "STREAMS", 5_000_000)
    text = b"BT /F 10 Tf 50 500 Td (colza) Tj ET"
    large, bomb = (zlib.compress(text + b" " * size) for size in (2_000_000, 4_000_000))
    twice = pdf_of_streams(zlib.compress(bomb), entries=b"/Filter [/FlateDecode /FlateDecode]")
    assert first("a.pdf", pdf_of_streams(large, large)).text == "colza"
    assert "a stream expands to over 3 MB" in first("a.pdf", pdf_of_streams(bomb)).cause
    assert "a stream expands to over 3 MB" in first("a.pdf", twice).cause
    assert "streams expand to over 5 MB" in first("a.pdf", pdf_of_streams(*[large] * 3)).cause


@pytest.mark.parametrize(
    ("name", "limit", "nest"),
    [
        ("a.html", limits.HTML_DEPTH, lambda n: "<div>" * (n - 2) + "x"),
        ("a.xml", limits.XML_DEPTH, lambda n: "<a>" * n + "x" + "</a>" * n),
        ("a.jsonl", limits.JSON_DEPTH, lambda n: '{"id":1,"text":"x","a":' * n + "0" + "}" * n),
    ],
)
def test_nesting_is_read_up_to_its_limit(name, limit, nest):
    assert first(name, "\n" + nest(limit)).text == "x"
    for depth in limit + 1, 100_000:
        fault = first(name, "\n" + nest(depth))
        assert f"nested too deeply: over {limit:,} levels" in fault.cause
        assert fault.line == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_line_that_is_too_long_does_not_stop_the_others(monkeypatch, encoding):
    monkeypatch.setattr(limits, "LINE", 30)
    texts = ["x" * 9, "x" * 10, "x" * 200_000, "y"]
    data = "\n".join(json.dumps({"id": 1, "text": text}) for text in texts).encode(encoding)
    found = list(parse(data, Path("a.jsonl")))
    assert [(r.line, isinstance(r, InputError)) for r in found] == [
        (1, False),
        (2, True),
        (3, True),
        (4, False),
    ]
    assert "the line has over 30" in found[1].cause


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_json_lines_are_streamed(tmp_path, encoding, newline):
    text = "L’œuf du méligèthe… " * 500
    line = json.dumps({"id": 1, "text": text}, ensure_ascii=False) + newline
    path = tmp_path / "a.jsonl"
    path.write_bytes((line * 400).encode(encoding))
    next(read(path))  # for its imports
    tracemalloc.start()
    try:
        numbers = [document.line for document in read(path) if document.text == text]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert numbers == list(range(1, 401))
    assert peak < path.stat().st_size / 4


def test_a_tag_with_too_many_attributes_is_refused():
    attributes = [f'a{i}="b c"' for i in range(limits.ATTRIBUTES + 1)]
    assert first("a.html", f"<p {' '.join(attributes[1:])}>x").text == "x"
    fault = first("a.html", f"\n<p {' '.join(attributes)}>x")
    assert str(fault).startswith("a.html:2: a tag has over 10,000 attributes")
