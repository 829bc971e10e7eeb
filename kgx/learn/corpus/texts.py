"""Whole texts, one a line, each labelled as relevant or not."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from kgx.errors import InputError
from kgx.learn.corpus.lines import corpus_text, twice
from kgx.read.lines import all_parsed

_SHAPE = "docs/relevance-and-names.md describes the form"
_PAIRS = ("relevant", "irrelevant"), ("true", "false"), ("yes", "no"), ("1", "0")
_LABELS = {label: label == pair[0] for pair in _PAIRS for label in pair}


class Text(NamedTuple):
    id: str
    text: str
    relevant: bool


class _Line(msgspec.Struct):
    text: str
    label: str | bool | float
    id: str | int | None = None


def read_texts(paths: Iterable[Path]) -> list[Text]:
    texts: dict[str, Text] = {}
    for path in paths:
        for line, text in all_parsed(corpus_text(path), path, _text, _SHAPE):
            if (name := text.id or f"{path}:{line}") in texts:
                raise InputError(path, twice(name), line)
            texts[name] = text._replace(id=name)
    return list(texts.values())


def _text(line: str, number: int) -> Text:
    record = msgspec.json.decode(line, type=_Line)
    label = str(record.label).strip().removesuffix(".0")
    if (relevant := _LABELS.get(label.lower())) is None:
        expected = ", ".join(map("/".join, _PAIRS))
        raise ValueError(f'unknown label "{label}"; write one of {expected}')
    if not record.text.strip():
        raise ValueError("the text is empty; fill it, or remove the line")
    return Text("" if record.id is None else str(record.id), record.text, relevant)
