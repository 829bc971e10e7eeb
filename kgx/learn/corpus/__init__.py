"""Read labelled sentences: the unified PPI XML, the CoNLL04 form, or JSON Lines."""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from kgx.errors import InputError
from kgx.learn.corpus import conll, jsonl, ppi
from kgx.learn.ontology import key
from kgx.learn.sentences import Link, Sentence
from kgx.read import limits
from kgx.read.text import EMPTY, decode, read_bytes

_LARGEST = 200_000_000
_LONGEST_SENTENCE, _MOST_ENTITIES = 5_000, 100
_READERS = {"<": ppi.read, "{": jsonl.read}
"""By a file's first character."""


def read_corpus(paths: Iterable[Path], known: Iterable[str] = ()) -> list[Sentence]:
    """A file may be gzipped. A type is spelt as it is `known`, or else as it is first met."""
    types, relations = {key(name): name for name in known}, dict[str, str]()
    sentences: dict[str, Sentence] = {}
    for path in paths:
        text = decode(_unpacked(path), path)
        if not (start := text.lstrip()[:1]):
            raise InputError(path, EMPTY)
        before = len(sentences)
        for line, sentence in _READERS.get(start, conll.read)(text, path):
            if sentence.id in sentences and sentence.id == f"{path.name}:{line}":
                sentence.id = f"{path}:{line}"  # It has no id of its own, and the file a namesake.
            if fault := _fault(sentence) or (sentence.id in sentences and _twice(sentence.id)):
                raise InputError(path, str(fault), line)
            respelt = {e: e._replace(type=_spelt(e.type, types)) for e in sentence.entities}
            sentence.entities = list(respelt.values())
            sentence.links = [
                Link(
                    _spelt(link.type, relations),
                    respelt[link.first],
                    respelt[link.second],
                    *link[3:],
                )
                for link in sentence.links
            ]
            sentences[sentence.id] = sentence
        if len(sentences) == before:
            raise InputError(path, "no sentence; docs/learning.md describes the formats")
    return list(sentences.values())


def _spelt(name: str, known: dict[str, str]) -> str:
    return known.setdefault(key(name), name.strip())


def _unpacked(path: Path) -> bytes:
    data = read_bytes(path)
    if path.suffix.lower() == ".gz":
        try:
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(_LARGEST + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError(path, "not a whole gzip file; fetch it again") from None
    if len(data) > _LARGEST:
        raise limits.exceeded(path, "the corpus has", _LARGEST, "bytes", "take a part of it")
    return data


def _twice(name: str) -> str:
    return f'the id "{name}" is given twice; rename one'


def _fault(sentence: Sentence) -> str | None:
    text = sentence.text
    if len(text) > _LONGEST_SENTENCE or len(sentence.entities) > _MOST_ENTITIES:
        most = f"{_LONGEST_SENTENCE:,} characters and {_MOST_ENTITIES} entities"
        return f"a sentence may have up to {most}; split it"
    for name, count in Counter(entity.id for entity in sentence.entities).items():
        if count > 1:
            return _twice(name)
    for start, end, _, name in sentence.entities:
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            return f'the entity "{name}" covers no word of the sentence; check its offsets'
    return None
