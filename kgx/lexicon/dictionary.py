"""Read N/L dictionaries: `label:N:variant:child:` for a group, `label:L:variant:` for a leaf."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError, ProfileError
from kgx.lexicon.language import Language, lower, unaccented, words
from kgx.model import Concept
from kgx.read.text import read_text

Key = tuple[str, ...]

_MARKED = re.compile(r'^(?!#)[^:;\t\n]+?([:;,\t]) *"?[NnLl]"? *(?:\1|$)', re.MULTILINE)
_CODE = re.compile(r"[-+]?\d[\w.]*")
_TAGGED = re.compile(r"(.+?) *@([a-z]{2,3})")


class Row(NamedTuple):
    """The filled cells of one line."""

    path: Path
    line: int
    cells: list[str]

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause, self.line)


@dataclass
class _Entry:
    row: Row
    group: bool = False
    variants: list[str] = field(default_factory=list)


class Dictionary:
    """The concepts of one type, and their hierarchy."""

    def __init__(self, kind: str, concepts: Iterable[Concept]) -> None:
        self.type = kind
        self.concepts = {concept.label: concept for concept in concepts}

    @classmethod
    def from_files(cls, kind: str, paths: Iterable[Path], language: Language) -> "Dictionary":
        """Read dictionary files as one. Lines that share a label are one entry."""
        entries: dict[Key, _Entry] = {}
        faults: list[InputError] = []
        for path in paths:
            text = read_text(path)
            marked = _MARKED.search(text)
            for row in split_rows(path, text, marked[1] if marked else ":"):
                try:
                    group, variants = _parse(row, language) if marked else (False, row.cells[1:])
                except InputError as fault:
                    faults.append(fault)
                    continue
                entry = entries.setdefault(language.key(row.cells[0]), _Entry(row))
                entry.group |= group
                entry.variants += variants
        concepts = [_concept(kind, key, entries, language) for key in entries]
        try:
            TopologicalSorter({c.label: c.children for c in concepts}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            cause = f"a group contains itself: {' > '.join(cycle)}; remove one of these children"
            faults.append(entries[language.key(cycle[0])].row.fault(cause))
        if faults:
            raise ProfileError(faults)
        return cls(kind, concepts)

    @cached_property
    def members(self) -> dict[str, frozenset[str]]:
        """For each label, itself and all that is narrower. Narrower labels come first."""
        members: dict[str, frozenset[str]] = {}
        children = {label: concept.children for label, concept in self.concepts.items()}
        for label in TopologicalSorter(children).static_order():
            members[label] = frozenset([label]).union(*(members[c] for c in children[label]))
        return members


def split_rows(path: Path, text: str, separator: str = ":") -> Iterator[Row]:
    """The rows of a file of names, without comments, blank lines and empty cells."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    table = separator == ":" and any(_is_table_row(line) for line in lines[:3])
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("#"):
            continue
        if table:
            cells = _names_in_table_row(line) if _is_table_row(line) else []
        elif separator == ":":
            cells = line.split(":")
        else:
            cells = next(csv.reader([line], delimiter=separator))
        if cells := [" ".join(cell.split()) for cell in cells if words(cell)]:
            yield Row(path, number, cells)


def _is_table_row(line: str) -> bool:
    """Place files are tab-separated, with codes before the names. Their header has no code."""
    return "\t" in line and any(map(_CODE.fullmatch, line.split("\t")))


def _names_in_table_row(line: str) -> list[str]:
    """The names of a place, the first that is not in capitals in front."""
    names = [cell for cell in re.split("[\t:]", line) if not _CODE.fullmatch(cell)]
    return sorted(names, key=str.isupper)


def _parse(row: Row, language: Language) -> tuple[bool, list[str]]:
    """Whether a row is a group, and its variants."""
    label, *rest = row.cells
    if rest and rest[0].upper() in ("N", "L"):
        return rest[0].upper() == "N", rest[1:]
    if rest and language.key(rest[0]) == language.key(label):
        return False, rest  # No mark, but it can only be the first variant of a leaf.
    found = f'is marked "{rest[0]}"' if rest else "has no mark"
    raise row.fault(f'"{label}" {found}; expected N (group) or L (leaf), or # before a comment')


def _concept(kind: str, key: Key, entries: dict[Key, _Entry], language: Language) -> Concept:
    entry = entries[key]
    label = entry.row.cells[0]
    synonyms: dict[Key, str] = {}
    translations, children = [], []
    for variant in entry.variants:
        if tagged := _TAGGED.fullmatch(variant):
            translations.append((tagged[1], tagged[2]))
        elif (other := language.key(variant)) == key:
            continue
        elif entry.group and other in entries:
            children.append(entries[other].row.cells[0])
        else:
            synonyms.setdefault(other, variant)
    return Concept(
        kind,
        label,
        _slug(label, language),
        tuple(synonyms.values()),
        tuple(dict.fromkeys(translations)),
        tuple(dict.fromkeys(children)),
    )


def _slug(label: str, language: Language) -> str:
    """A label's part in an IRI. Labels that are different entries have different slugs."""
    parts = map(lower, words(label))
    return "-".join(part if part in language.accented else unaccented(part) for part in parts)
