from pathlib import Path

import pytest

from kgx.errors import InputError
from kgx.read import read
from kgx.read.jsonl import LineDocument


def test_records(tmp_path: Path) -> None:
    path = tmp_path / "a.jsonl"
    path.write_text(
        '{"id": "a", "text": " x\\r\\ny\u2028z ", "date": "3 mai 2020", "other": []}\n\n'
        '{"id": 1.10, "text": "a\\ud83db \\ud83d\\ude00", "date": null}\n'
        '{"id": 0, "text": "b", "date": 20200503}',
        encoding="utf-8-sig",
    )
    assert list(read(path)) == [
        LineDocument("a", " x\r\ny\u2028z ", str(path), "3 mai 2020", line=1),
        LineDocument("1.10", "a\ufffdb 😀", str(path), line=3),
        LineDocument("0", "b", str(path), "20200503", line=4),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "text": "b', "not valid JSON"),
        ("[1]", "not a JSON object"),
        pytest.param("[" * 200_000, "nested too deeply", id="deep"),
        ('{"text": "b"}', 'no "id"'),
        ('{"id": "a"}', 'no "text"'),
        ('{"id": true, "text": "b"}', '"id" must be'),
        ('{"id": "a", "text": 3}', '"text" must be'),
        ('{"id": "a", "text": " "}', '"text" is empty'),
        ('{"id": "a", "text": "b", "date": {}}', '"date" must be'),
    ],
)
def test_a_bad_line_does_not_stop_the_others(tmp_path: Path, line: str, cause: str) -> None:
    path = tmp_path / "a.jsonl"
    path.write_text(f'\n{line}\n{{"id": "c", "text": "d"}}\n')
    error, document = read(path)
    assert isinstance(error, InputError)
    assert error.line == 2
    assert cause in error.cause
    assert document == LineDocument("c", "d", str(path), line=3)
