"""Read SSSOM TSV files, which link a profile's concepts to those of other vocabularies."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from kgx.errors import InputError, unknown
from kgx.lexicon.dictionary import Dictionary
from kgx.read.table import find_table

EXACT, CLOSE, BROAD = "skos:exactMatch", "skos:closeMatch", "skos:broadMatch"
PREDICATES = (EXACT, CLOSE, BROAD, "skos:narrowMatch", "skos:relatedMatch")
ACCEPTED, REVIEW, REJECTED = STATUSES = ("accepted", "review", "rejected")
CHAINED, MEMBER_OF = "semapv:MappingChaining", "member of "
"""The justification and comment of a link that an entry has only through its group."""

_PREDICATES = {predicate.lower(): predicate for predicate in PREDICATES}
_REQUIRED = ("subject_id", "predicate_id", "object_id")
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_NO_TERM = "sssom:NoTermFound"
_PREFIX = re.compile(r"""#\s+([\w.-]+):\s+["']?(\S+?)["']?""")
_FULL = re.compile(r"\w+://|urn:")
_IRI = re.compile(r"[A-Za-z][\w+.-]*:(?:[^\x00-\x20\x7f-\xa0<>\"{}|^`\\%\[\]]++|%[0-9A-Fa-f]{2})++")


class Mapping(NamedTuple):
    """One row. Its subject is a type and a slug, so that it holds in any namespace."""

    type: str
    slug: str
    predicate: str
    target: str
    status: str
    line: int
    inherited: bool


@dataclass
class MappingSet:
    """A file's content, with all that is needed to write it again."""

    metadata: list[str] = field(default_factory=list)
    """The lines that start with `#`."""
    prefixes: dict[str, str] = field(default_factory=dict)
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    mappings: list[Mapping] = field(default_factory=list)


def read_mappings(path: Path, faults: list[InputError]) -> MappingSet:
    """What can be read of a file, even one that a spreadsheet saved. The rest goes to `faults`."""
    try:
        table = find_table(path, _REQUIRED, "an SSSOM table")
    except InputError as fault:
        faults.append(fault)
        return MappingSet()
    found = MappingSet(columns=table.columns)
    comments = (cells for _, cells in table.rows if _is_comment(cells))
    _add_metadata([*table.above, *comments], table.separator, found)
    for line, cells in (row for row in table.rows if not _is_comment(row[1])):
        found.rows.append(cells)
        row = dict(zip(found.columns, map(str.strip, cells), strict=False))
        try:
            if row.get("object_id") != _NO_TERM:
                found.mappings.append(_mapping(row, found.prefixes, line))
        except ValueError as error:
            faults.append(InputError(path, str(error), line))
    return found


def is_iri(text: str) -> bool:
    return bool(_IRI.fullmatch(text)) and text.count("#") < 2


def settled(mappings: Sequence[Mapping], dictionaries: dict[str, Dictionary]) -> Iterator[Mapping]:
    """A link that an entry has through its group waits for review once no group has it."""
    covered = set[tuple[str, str, str]]()
    for kind, dictionary in dictionaries.items():
        labels = {concept.slug: label for label, concept in dictionary.concepts.items()}
        own = [m for m in mappings if m.type == kind and m.slug in labels and not m.inherited]
        for link in own:
            if link.status == ACCEPTED:
                members = dictionary.members[labels[link.slug]]
                covered.update((kind, dictionary.concepts[m].slug, link.target) for m in members)
    for link in mappings:
        is_loose = link.inherited and (link.type, link.slug, link.target) not in covered
        yield link._replace(status=REVIEW) if is_loose and link.status == ACCEPTED else link


def _is_comment(cells: list[str]) -> bool:
    return cells[0].lstrip().startswith("#")


def _add_metadata(rows: list[list[str]], separator: str, found: MappingSet) -> None:
    """A title becomes a comment."""
    section = ""
    for cells in rows:
        for line in separator.join(cells).rstrip(f"{separator} \xa0").lstrip().split("\n"):
            found.metadata.append(comment := line if line.startswith("#") else f"# {line}")
            if (prefix := _PREFIX.fullmatch(comment)) and section == "curie_map:":
                found.prefixes[prefix[1]] = prefix[2]
            elif comment.endswith(":"):
                section = comment.lstrip("# ")


def _mapping(row: dict[str, str], prefixes: dict[str, str], line: int) -> Mapping:
    if empty := [name for name in _REQUIRED if not row.get(name)]:
        raise ValueError(f"{empty[0]} is empty; fill it in, and keep a tab between cells")
    given = row["predicate_id"]
    if (predicate := _PREDICATES.get(given.replace(_SKOS, "skos:").lower())) is None:
        raise ValueError(unknown("predicate", given, PREDICATES))
    if (status := row.get("status", "").lower() or ACCEPTED) not in STATUSES:
        raise ValueError(unknown("status", status, STATUSES))
    if (modifier := row.get("predicate_modifier", "")).lower() not in ("", "not"):
        raise ValueError(unknown("predicate_modifier", modifier, ["Not"]))
    *_, kind, slug = f"/{_expanded(row['subject_id'], prefixes)}".split("/")
    target = _expanded(row["object_id"], prefixes)
    is_chained = predicate == BROAD and row.get("mapping_justification") == CHAINED
    inherited = is_chained and row.get("comment", "").startswith(MEMBER_OF)
    status = REJECTED if modifier else status
    return Mapping(kind, unquote(slug), predicate, target, status, line, inherited)


def _expanded(name: str, prefixes: dict[str, str]) -> str:
    prefix, _, local = name.partition(":")
    if prefix not in prefixes and not _FULL.match(name):
        raise ValueError(f'"{name}" has no known prefix; list it under curie_map, or write an IRI')
    iri = prefixes[prefix] + local if prefix in prefixes else name
    if not local or not is_iri(iri):
        raise ValueError(f'"{name}" is not an IRI; copy it again, without spaces or brackets')
    return iri
