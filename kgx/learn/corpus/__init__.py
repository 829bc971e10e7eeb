"""Read labelled sentences: the unified PPI XML, the CoNLL04 form, or JSON Lines."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from kgx.errors import InputError
from kgx.learn.corpus import conll, jsonl, ppi
from kgx.learn.corpus.lines import corpus_text, twice
from kgx.learn.ontology import key
from kgx.learn.sentences import Link, Sentence

_LONGEST_SENTENCE, _MOST_ENTITIES = 5_000, 100
_Reader = Callable[[str, Path], Iterable[tuple[int | None, Sentence]]]


def read_corpus(
    paths: Iterable[Path], known: Iterable[str] = (), *, needs_relations: bool = True
) -> list[Sentence]:
    """A file may be gzipped. A type is spelt as it is `known`, or else as it is first met."""
    readers: dict[str, _Reader] = {
        "<": ppi.read,
        "{": partial(jsonl.read, needs_relations=needs_relations),
    }
    types, relations = {key(name): name for name in known}, dict[str, str]()
    sentences: dict[str, Sentence] = {}
    for path in paths:
        text = corpus_text(path)
        before = len(sentences)
        for line, sentence in readers.get(text.lstrip().lstrip("\ufeff")[:1], conll.read)(
            text, path
        ):
            if sentence.id in sentences and sentence.id == f"{path.name}:{line}":
                sentence.id = f"{path}:{line}"  # It has no id of its own, and the file a namesake.
            if fault := _fault(sentence) or (sentence.id in sentences and twice(sentence.id)):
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


def _fault(sentence: Sentence) -> str | None:
    text = sentence.text
    if len(text) > _LONGEST_SENTENCE or len(sentence.entities) > _MOST_ENTITIES:
        most = f"{_LONGEST_SENTENCE:,} characters and {_MOST_ENTITIES} entities"
        return f"a sentence may have up to {most}; split it"
    for name, count in Counter(entity.id for entity in sentence.entities).items():
        if count > 1:
            return twice(name)
    for start, end, _, name in sentence.entities:
        if not (0 <= start < end <= len(text) and text[start:end].strip()):
            return f'the entity "{name}" covers no word of the sentence; check its offsets'
    for link in sentence.links:
        if link.true and link.first == link.second:
            return f'"{link.type}" joins the entity "{link.first.id}" to itself; remove it'
    return None
