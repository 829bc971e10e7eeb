"""Read SSSOM TSV files, which link a profile's concepts to those of other vocabularies."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from kgx.errors import InputError, unknown
from kgx.read.text import read_text

EXACT, CLOSE, BROAD = "skos:exactMatch", "skos:closeMatch", "skos:broadMatch"
PREDICATES = (EXACT, CLOSE, BROAD, "skos:narrowMatch", "skos:relatedMatch")
ACCEPTED, REVIEW, REJECTED = STATUSES = ("accepted", "review", "rejected")

_REQUIRED = ("subject_id", "predicate_id", "object_id")
_SKOS = "http://www.w3.org/2004/02/skos/core#"
_NO_TERM = "sssom:NoTermFound"
_SEPARATOR = re.compile(r'(?im)^(?!"?#).*?(?:subject_id"?([\t;,])|([\t;,])"?subject_id)')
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
    found = MappingSet()
    try:
        rows = list(_rows(path, found))
    except InputError as fault:
        faults.append(fault)
        return found
    for line, cells in rows:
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


def _rows(path: Path, found: MappingSet) -> Iterator[tuple[int, list[str]]]:
    """The rows of the table, with their lines. What stands above them goes to `found`."""
    text = read_text(path)
    expected = f"expected an SSSOM table with the columns {', '.join(_REQUIRED)}"
    if not (separator := _SEPARATOR.search(text)):
        raise InputError(path, f"{expected}; add that line, or name another file")
    sign, line, section = separator[1] or separator[2], 1, ""
    reader = csv.reader(io.StringIO(text), delimiter=sign, strict=True)
    try:
        for cells in reader:
            if cells and cells[0].startswith("#"):
                found.metadata.append(comment := sign.join(cells).rstrip(f"{sign} "))
                if (prefix := _PREFIX.fullmatch(comment)) and section == "curie_map:":
                    found.prefixes[prefix[1]] = prefix[2]
                elif comment.endswith(":"):
                    section = comment.lstrip("# ")
            elif found.columns and "".join(cells).strip():
                yield line, cells
            elif "".join(cells).strip():
                found.columns = [cell.strip().lower() for cell in cells]
                if missing := [name for name in _REQUIRED if name not in found.columns]:
                    raise InputError(path, f"{expected}; add {', '.join(missing)}", line)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(path, "a quotation mark is not closed; remove it", line) from None


def _mapping(row: dict[str, str], prefixes: dict[str, str], line: int) -> Mapping:
    if empty := [name for name in _REQUIRED if not row.get(name)]:
        raise ValueError(f"{empty[0]} is empty; fill it in, and keep a tab between cells")
    if (predicate := row["predicate_id"].replace(_SKOS, "skos:")) not in PREDICATES:
        raise ValueError(unknown("predicate", predicate, PREDICATES))
    if (status := row.get("status", "").lower() or ACCEPTED) not in STATUSES:
        raise ValueError(unknown("status", status, STATUSES))
    if (modifier := row.get("predicate_modifier", "")).lower() not in ("", "not"):
        raise ValueError(unknown("predicate_modifier", modifier, ["Not"]))
    *_, kind, slug = f"/{_expanded(row['subject_id'], prefixes)}".split("/")
    target = _expanded(row["object_id"], prefixes)
    return Mapping(kind, unquote(slug), predicate, target, REJECTED if modifier else status, line)


def _expanded(name: str, prefixes: dict[str, str]) -> str:
    prefix, _, local = name.partition(":")
    if prefix not in prefixes and not _FULL.match(name):
        raise ValueError(f'"{name}" has no known prefix; list it under curie_map, or write an IRI')
    iri = prefixes[prefix] + local if prefix in prefixes else name
    if not local or not is_iri(iri):
        raise ValueError(f'"{name}" is not an IRI; copy it again, without spaces or brackets')
    return iri
