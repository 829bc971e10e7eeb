"""kgx's own form: one sentence a line, with its entities and relations."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from kgx.errors import InputError, unknown
from kgx.learn.sentences import Entity, Link, Sentence

_Name = Annotated[str, msgspec.Meta(min_length=1)]
_REMEDY = "docs/learning.md describes the form"


class _Entity(msgspec.Struct):
    """Given by its offsets, or by its text if the sentence has it once."""

    type: _Name
    id: str | int | None = None
    text: _Name | None = None
    start: int | None = None
    end: int | None = None


class _Relation(msgspec.Struct, forbid_unknown_fields=True):
    type: _Name
    first: str | int
    second: str | int
    directed: bool = True


class _Line(msgspec.Struct):
    text: _Name
    entities: list[_Entity]
    relations: list[_Relation]
    id: str | int | None = None
    document: str | int | None = None


def read(text: str, path: Path) -> Iterator[tuple[int | None, Sentence]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line := line.strip(" \t\ufeff"):
            try:
                record = msgspec.json.decode(line, type=_Line, strict=False)
                yield number, _sentence(record, f"{path.name}:{number}")
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(path, f"{error}; {_REMEDY}", number) from None
            except ValueError as error:
                raise InputError(path, str(error), number) from None


def _sentence(line: _Line, place: str) -> Sentence:
    name = place if line.id is None else str(line.id)
    entities = [_entity(entity, line.text) for entity in line.entities]
    known = {entity.id: entity for entity in entities}
    # Copies of one text must not fall on both sides of a fold.
    document = line.text if line.document is None else str(line.document)
    sentence = Sentence(name, document, line.text, entities)
    for relation in line.relations:
        first, second = str(relation.first), str(relation.second)
        for end in {first, second} - known.keys():
            raise ValueError(unknown("entity", end, known))
        if first == second:
            raise ValueError(f'the relation "{relation.type}" joins "{first}" to itself')
        sentence.links.append(Link(relation.type, known[first], known[second], relation.directed))
    return sentence


def _entity(entity: _Entity, text: str) -> Entity:
    start, end, words = entity.start, entity.end, entity.text
    if start is None or end is None:
        pattern = rf"(?<!\w){re.escape(words or '')}(?!\w)"
        spans = [found.span() for found in re.finditer(pattern, text) if words]
        if len(spans) != 1:
            found = f'has "{words}" {len(spans)} times' if words else "has an entity with no text"
            raise ValueError(f'the sentence {found}; give its "start" and "end"')
        ((start, end),) = spans
    elif words and text[start:end] != words:
        raise ValueError(f'{start} to {end} is "{text[start:end]}", not "{words}"; check them')
    return Entity(start, end, entity.type, text[start:end] if entity.id is None else str(entity.id))
