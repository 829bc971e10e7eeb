"""Extractions as JSON Lines, CSV or Turtle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from kgx.model import SUPPOSED, Extraction, Mention, one_a_label
from kgx.output.tables import csv_lines
from kgx.profile import Profile
from kgx.profile.settings import CONFIDENCE, VALUE
from kgx.rdf.dataset import description
from kgx.rdf.mapping import Mapper, content_key, names, turtle
from kgx.rdf.ontology import stored_ontology
from kgx.rdf.terms import Terms
from kgx.resolve import group_nodes, joiner_of

_Part = tuple[str, tuple[str, str], str | None, str, bytes]
"""A document's key, its id and path, its date, its Turtle, and its notes for groups."""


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
                "evidence": list(map(asdict, relation.evidence)),
            }
            for relation in extraction.relations
        ],
        "text": document.text,
    }


def _mentions(mentions: Iterable[Mention]) -> list[dict[str, Any]]:
    return [
        {"type": m.type, "label": m.label, "text": m.text, "start": m.start, "end": m.end}
        | dict(m.values)
        for m in mentions
    ]


class JsonLines:
    """One extraction record a line."""

    def __init__(self, profile: Profile, base: str) -> None:
        pass

    def join(self, parts: Iterable[bytes]) -> Iterable[bytes]:
        return parts

    def __call__(self, extraction: Extraction) -> bytes:
        return msgspec.json.encode(record(extraction)) + b"\n"


class Csv:
    """One row a relation."""

    def __init__(self, profile: Profile, base: str) -> None:
        kinds = profile.settings.relations.values()
        roles = [role for kind in kinds for role in kind.roles]
        roles += [role for kind in kinds for role in (*kind.details, *kind.context)]
        self._roles = list(dict.fromkeys(roles))
        codes = (name for kind in kinds for name in kind.codes)
        self._attributes = list(dict.fromkeys([*profile.settings.scales, *codes]))
        self._attributes += [VALUE] * any(kind.method == "attribute" for kind in kinds)
        self._attributes += [CONFIDENCE] * any(k.method in ("model", "attribute") for k in kinds)
        if events := profile.settings.events:
            self._attributes += ["country", "date", *events.counts]

    def join(self, parts: Iterable[bytes]) -> Iterator[bytes]:
        columns = ["document", "date", "regions", "issue", "relation", *self._roles]
        columns += ["event-date" if name == "date" else name for name in self._attributes]
        yield csv_lines([[*columns, "quote", "start", "end", "rule"]]).encode()
        yield from parts

    def __call__(self, extraction: Extraction) -> bytes:
        date, regions, issue = extraction.header
        return csv_lines(
            [
                *(extraction.document.id, date, _labels(regions), issue, relation.type),
                *(_labels(relation.roles.get(role, ())) for role in self._roles),
                *map(relation.flat.get, self._attributes),
                *astuple(relation.evidence[0])[:4],
            ]
            for relation in extraction.relations
        ).encode()


def _labels(mentions: Iterable[Mention]) -> str:
    """A cell cannot mark a figure as supposed, so it is left out, as in the graph."""
    stated = (mention for mention in mentions if SUPPOSED not in mention.values)
    return "; ".join(mention.label for mention in one_a_label(stated))


class Turtle:
    """The ontology, then the triples that a build would store."""

    def __init__(self, profile: Profile, base: str) -> None:
        self._profile, self._base, self._mapper = profile, base, Mapper(profile, base)
        self._joiner = joiner_of(profile, base)

    def join(self, parts: Iterable[_Part]) -> Iterator[bytes]:
        """One content under two names is one document, so the names come last."""
        settings = self._profile.settings
        yield (Terms(settings).prologue + stored_ontology(self._profile)).encode()
        sources, days = defaultdict(list), set()
        notes: dict[str, bytes] = {}
        for key, source, day, triples, noted in parts:
            notes[key] = noted
            if key not in sources:
                yield f"\n{triples}".encode()
            sources[key].append(source)
            days.add(day)
        yield from (turtle([names(self._base, *item)]).encode() for item in sources.items())
        if self._joiner:
            groups = self._joiner.groups(filter(None, map(notes.get, sorted(notes))))
            yield turtle(group_nodes(groups)).encode()
        yield description(settings, self._base, sources, list(filter(None, days))).encode()

    def __call__(self, extraction: Extraction) -> _Part:
        document = extraction.document
        key = content_key(document)
        nodes = self._mapper.nodes(extraction, key)
        triples, notes = (
            turtle(nodes.all),
            self._joiner.notes(extraction, nodes) if self._joiner else b"",
        )
        return key, (document.id, document.source), extraction.header.date, triples, notes
