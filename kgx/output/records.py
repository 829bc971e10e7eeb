"""Extractions as JSON Lines, CSV or Turtle."""

from collections.abc import Iterable
from typing import Any

import msgspec

from kgx.model import Extraction, Mention, one_a_label
from kgx.output.tables import csv_lines
from kgx.profile import Profile
from kgx.rdf.mapping import Mapper, content_key, name_turtle
from kgx.rdf.ontology import ontology
from kgx.rdf.terms import Terms


def record(extraction: Extraction) -> dict[str, Any]:
    """The extraction record, as plain lists and dictionaries."""
    document, header = extraction.document, extraction.header
    return {
        "id": document.id,
        "source": document.source.encode(errors="replace").decode(),
        "date": header.date,
        "regions": [region.label for region in header.regions],
        "issue": header.issue,
        "mentions": _mentions(extraction.mentions),
        "relations": [
            {
                "type": relation.type,
                "roles": {role: _mentions(found) for role, found in relation.roles.items()},
                "attributes": relation.attributes,
                "evidence": [evidence._asdict() for evidence in relation.evidence],
            }
            for relation in extraction.relations
        ],
        "text": document.text,
    }


def _mentions(mentions: Iterable[Mention]) -> list[dict[str, Any]]:
    return [
        {"type": kind, "label": label, "text": text, "start": start, "end": end}
        for kind, label, text, start, end, _, _ in mentions
    ]


class JsonLines:
    """A format: its `head`, then what it returns for each extraction."""

    def __init__(self, profile: Profile, base: str) -> None:
        pass

    def head(self) -> bytes:
        return b""

    def __call__(self, extraction: Extraction) -> bytes:
        return msgspec.json.encode(record(extraction)) + b"\n"


class Csv(JsonLines):
    """One row a relation."""

    def __init__(self, profile: Profile, base: str) -> None:
        kinds = profile.settings.relations.values()
        roles = [role for kind in kinds for role in kind.roles]
        self._roles = list(dict.fromkeys(roles + [r for kind in kinds for r in kind.details]))
        self._attributes = list(profile.settings.scales)

    def head(self) -> bytes:
        columns = ["document", "date", "regions", "issue", "relation", *self._roles]
        return csv_lines([[*columns, *self._attributes, "quote", "start", "end", "rule"]]).encode()

    def __call__(self, extraction: Extraction) -> bytes:
        date, regions, issue = extraction.header
        return csv_lines(
            [
                *(extraction.document.id, date, _labels(regions), issue, relation.type),
                *(_labels(relation.roles.get(role, ())) for role in self._roles),
                *map(relation.attributes.get, self._attributes),
                *relation.evidence[0][:4],
            ]
            for relation in extraction.relations
        ).encode()


def _labels(mentions: Iterable[Mention]) -> str:
    return "; ".join(mention.label for mention in one_a_label(mentions))


class Turtle(JsonLines):
    """The ontology, then the triples that a build would store."""

    def __init__(self, profile: Profile, base: str) -> None:
        self._profile, self._base, self._mapper = profile, base, Mapper(profile, base)

    def head(self) -> bytes:
        return (Terms(self._profile.settings).prologue + ontology(self._profile)).encode()

    def __call__(self, extraction: Extraction) -> bytes:
        document = extraction.document
        key = content_key(document)
        names = name_turtle(self._base, key, document.id, document.source)
        return f"\n{names}{self._mapper.turtle(extraction, key)}".encode()


FORMATS = {"jsonl": JsonLines, "csv": Csv, "turtle": Turtle}
