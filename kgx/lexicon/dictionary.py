"""Read N/L dictionaries: `label:N:variant:child:` for a group, `label:L:variant:` for a leaf."""

import re
from collections.abc import Callable, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Final, NamedTuple

from kgx.errors import InputError, ProfileError
from kgx.lexicon.language import Key as Key
from kgx.lexicon.language import Language, lower, unaccented, words
from kgx.lexicon.rows import MARKS, Row, has_mark, has_marks, read_rows
from kgx.model import Concept
from kgx.read.text import EMPTY, read_text

_TAGGED: Final = re.compile(
    r"([^@]*[^@ ]) ?@ ?([a-z]{2,3}(?:-[a-z0-9]{2,8})?)", re.IGNORECASE | re.ASCII
)


class Name(NamedTuple):
    text: str
    tag: str
    """The code of its language."""


class Line(NamedTuple):
    """A line as it is written, before loading merges and folds it."""

    row: Row
    label: str
    group: bool
    names: list[Name]


def as_lines(rows: list[Row], language: Language, faults: list[InputError]) -> Iterator[Line]:
    """The rows of one file. A faulty one is read as far as it can be, and added to `faults`."""
    marked, own = has_marks([row.cells for row in rows]), language.code.lower()
    for row in rows:
        faults += map(row.fault, _faults(row.cells, marked, language))
        label, *cells = row.cells
        mark = cells.pop(0).upper() if marked and has_mark(row.cells) else "L"
        yield Line(row, label, mark == "N", [_name(cell, own) for cell in cells])


def read_lines(path: Path, language: Language) -> list[Line]:
    """What can be read of a file. `Dictionary.from_files` reports its faults."""
    return list(as_lines(read_rows(path, []), language, []))


def _name(cell: str, own: str) -> Name:
    tagged = _TAGGED.fullmatch(cell) if "@" in cell else None
    return Name(tagged[1], tagged[2].lower()) if tagged else Name(cell, own)


class _Entry:
    def __init__(self, row: Row) -> None:
        self.row = row
        self.group = False
        self.variants: list[Name] = []


class Dictionary:
    """The concepts of one type, and their hierarchy."""

    def __init__(self, kind: str, concepts: Iterable[Concept]) -> None:
        self.type = kind
        self.concepts = {concept.label: concept for concept in concepts}
        self._members: dict[str, frozenset[str]] = {}

    @classmethod
    def from_files(
        cls,
        kind: str,
        paths: Iterable[Path],
        language: Language,
        read: Callable[[Path, list[InputError]], list[Row]] = read_rows,
    ) -> "Dictionary":
        """Read dictionary files as one. Lines that share a label are one entry."""
        entries: dict[Key, _Entry] = {}
        faults: list[InputError] = []
        for path in paths:
            known = len(faults)
            rows = read(path, faults)
            if not rows and len(faults) == known and not read_text(path):
                faults.append(InputError(path, EMPTY))
            for line in as_lines(rows, language, faults):
                entry = entries.setdefault(language.key(line.label), _Entry(line.row))
                entry.group |= line.group
                entry.variants += line.names
        concepts = [_concept(kind, key, entries, language) for key in entries]
        for cycle in _cycles(concepts):
            cause = f"a group contains itself: {' > '.join(cycle)}; remove one of these children"
            faults.append(entries[language.key(cycle[0])].row.fault(cause))
        if faults:
            raise ProfileError(faults)
        return cls(kind, concepts)

    @property
    def members(self) -> dict[str, frozenset[str]]:
        """For each label, itself and all that is narrower. Narrower labels come first."""
        if not (members := self._members):
            children = {label: concept.children for label, concept in self.concepts.items()}
            for label in TopologicalSorter(children).static_order():
                members[label] = frozenset([label]).union(*[members[c] for c in children[label]])
        return members


def _faults(cells: list[str], marked: bool, language: Language) -> Iterator[str]:
    label, *rest = cells
    # With no mark, a repeat of the label can only be the first variant of a leaf.
    if marked and not has_mark(cells) and language.key("".join(rest[:1])) != language.key(label):
        found = f'is marked "{rest[0]}"' if rest else "has no mark"
        if label in MARKS:
            yield f'the label is missing; write it before "{label}"'
        else:
            yield f'"{label}" {found}; expected N (group) or L (leaf), or # before a title'
    if "@" in label:
        yield f'the label "{label}" has a language tag; only a variant may have one'
    for name in rest:
        if "@" in name and not _TAGGED.fullmatch(name):
            yield f'"{name}" should be a name and then a language code, such as @la or @en'


def _cycles(concepts: Iterable[Concept]) -> Iterator[list[str]]:
    children = {concept.label: list(concept.children) for concept in concepts if concept.children}
    while True:
        try:
            TopologicalSorter(children).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
            children[cycle[0]].remove(cycle[1])
            yield cycle


def _concept(kind: str, key: Key, entries: dict[Key, _Entry], language: Language) -> Concept:
    entry = entries[key]
    label, own = entry.row.cells[0], language.code.lower()
    synonyms: dict[Key, str] = {}
    translations, children = [], []
    for variant, tag in entry.variants:
        if tag != own:
            translations.append((variant, tag))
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
