import random
from pathlib import Path

import pytest

from kgx.errors import InputError
from kgx.read.text import read_text

TEXTS = ["blé", "é", "maïs:L:maïs:maïs doux:\n", "L’œuf coûte 5 € – été\nÀ suivre…\n"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", TEXTS)
def test_encodings_and_newlines(tmp_path: Path, text: str, encoding: str, newline: str) -> None:
    path = tmp_path / "a.txt"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("\ufeffblé".encode("utf-16-be"), "blé"),
        ("blé \x81".encode("latin-1"), "blé \x81"),
        ("\x03b\x03\x1b$Bl\x00é\x0c\x11".encode(), "\x03b\x03\x1b$Bl\x00é\x0c\x11"),
        ('<?xml encoding="koi8-r"?>é'.encode("cp1252"), '<?xml encoding="koi8-r"?>é'),
        (b"x" * 300_000 + b"\xe9", "x" * 300_000 + "é"),
        (b"", ""),
        (b"\xef\xbb\xbf", ""),
        (b"\xff\xfe", ""),
    ],
    ids=range(8),
)
def test_odd_but_valid_files(tmp_path: Path, data: bytes, text: str) -> None:
    (tmp_path / "a").write_bytes(data)
    assert read_text(tmp_path / "a") == text


@pytest.mark.parametrize(
    "data",
    [random.Random(1).randbytes(2000), bytes(100), "rouille brune du blé".encode("utf-16-le")],
    ids=["random", "zeros", "utf-16 without a BOM"],
)
def test_binary_data_is_refused(tmp_path: Path, data: bytes) -> None:
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match="binary data"):
        read_text(tmp_path / "a")


def test_system_errors_name_their_cause(tmp_path: Path) -> None:
    with pytest.raises(InputError, match="no such file"):
        read_text(tmp_path / "missing")
    with pytest.raises(InputError, match="directory"):
        read_text(tmp_path)
