import random
from pathlib import Path

import pytest

from kgx.errors import InputError
from kgx.read.text import read_text


@pytest.mark.parametrize(
    ("data", "text"),
    [
        ("é".encode("cp1252"), "é"),
        ("\ufeffblé".encode("utf-16-be"), "blé"),
        ("blé \x81".encode("latin-1"), "blé \x81"),
        ("\x03b\x03\x1b$Bl\x00é\x0c\x11".encode(), "\x03b\x03\x1b$Bl\x00é\x0c\x11"),
        ('<?xml encoding="koi8-r"?>é'.encode("cp1252"), '<?xml encoding="koi8-r"?>é'),
        (b"x" * 300_000 + b"\xe9", "x" * 300_000 + "é"),
        (b"", ""),
        (b"\xef\xbb\xbf", ""),
        (b"\xff\xfe", ""),
    ],
    ids=range(9),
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
