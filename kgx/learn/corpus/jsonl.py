"""kgx's own form: one sentence a line, with its entities and relations."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from kgx.errors import unknown
from kgx.learn.corpus import tokenised
from kgx.learn.sentences import Entity, Link, Sentence
from kgx.read.lines import all_parsed

_Name = Annotated[str, msgspec.Meta(min_length=1)]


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
    relations: list[_Relation] = []
    id: str | int | None = None
    document: str | int | None = None


class _LineWithRelations(_Line, kw_only=True):
    """A line that leaves them out would pass for one where every pair is false."""

    relations: list[_Relation]


def read(
    text: str, path: Path, needs_relations: bool = True
) -> Iterator[tuple[int | None, Sentence]]:
    form = _LineWithRelations if needs_relations else _Line

    def parse(line: str, number: int) -> list[Sentence]:
        fields = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
        if "sentences" in fields and "text" not in fields:
            return tokenised.sentences(line, f"{path}:{number}")
        record = msgspec.json.decode(line, type=form, strict=False)
        return [_sentence(record, f"{path.name}:{number}")]

    page = "docs/learning.md" if needs_relations else "docs/relevance-and-names.md"
    for number, sentences in all_parsed(text, path, parse, f"{page} describes the form"):
        yield from ((number, sentence) for sentence in sentences)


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
