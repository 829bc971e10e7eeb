"""Read N/L dictionaries: `label:N:variant:child:` for a group, `label:L:variant:` for a leaf."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import dropwhile, filterfalse, takewhile
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError, ProfileError
from kgx.lexicon.language import SOFT_HYPHEN, Language, lower, unaccented, words
from kgx.model import Concept
from kgx.read.text import EMPTY, read_text

Key = tuple[str, ...]

_MARKS = ("N", "L")
_COMMENT = re.compile(r'[\s"]*(#|sep=.$)')
_CODE = re.compile(r"[-+]?\d[\w.,]*")
_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff]|\\$")
_ESCAPE = re.compile(rf"\\(?=\W)|{SOFT_HYPHEN}")
_NAME = re.compile(r"[^\W_]|^\*$")
_TAGGED = re.compile(r"([^@]*[^@ ]) ?@ ?([a-z]{2,3}(?:-[a-z0-9]{2,8})?)", re.IGNORECASE | re.ASCII)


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
            try:
                text = read_text(path)
                rows = list(_rows(path, text)) if text else [InputError(path, EMPTY)]
            except InputError as fault:
                rows = [fault]
            marked = _has_marks([row.cells for row in rows if isinstance(row, Row)])
            for row in rows:
                if isinstance(row, InputError):
                    faults.append(row)
                    continue
                faults += map(row.fault, _faults(row.cells, marked, language))
                label, *variants = row.cells
                mark = variants.pop(0).upper() if marked and _has_mark(row.cells) else "L"
                entry = entries.setdefault(language.key(label), _Entry(row))
                entry.group |= mark == "N"
                entry.variants += variants
        concepts = [_concept(kind, key, entries, language) for key in entries]
        for cycle in _cycles(concepts):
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


def split_rows(path: Path, text: str) -> list[Row]:
    """The rows of a file of names, without comments, blank lines and empty cells."""
    rows = list(_rows(path, text))
    if faults := [row for row in rows if isinstance(row, InputError)]:
        raise ProfileError(faults)
    return [row for row in rows if isinstance(row, Row)]


def _rows(path: Path, text: str) -> Iterator[Row | InputError]:
    numbered = enumerate(unicodedata.normalize("NFC", text).split("\n"), 1)
    lines = {n: line for n, line in numbered if line.strip() and not _COMMENT.match(line)}
    separator = max("\t;:,", key=lambda sign: _evidence(sign, lines.values()))
    cells = {number: _cells(line, separator) for number, line in lines.items()}
    rows = {number: row for number, row in cells.items() if row}
    if separator != ":" and not _has_marks(rows.values()):
        if 2 * sum(bool(_CODE.fullmatch(row[0])) for row in rows.values()) >= len(rows):
            rows = _places(rows)
        elif separator == "," and not all("," in line for line in lines.values()):
            cause = 'is the comma part of a name? End each name with ":"'
            yield from (InputError(path, cause, n) for n in rows if "," in lines[n])
            return
    for number in lines:
        if separator != ":" and lines[number].count('"') % 2:
            yield InputError(path, "a quote is not closed; keep each cell on one line", number)
        elif rows.get(number):
            yield Row(path, number, rows[number])


def _evidence(separator: str, lines: Iterable[str]) -> int:
    """A line counts once if it has the separator, and twice if a mark follows the first one."""
    mark = re.compile(rf'[\s"]*[NnLl][\s"]*({separator}|$)')
    rests = [line.partition(separator)[2] for line in lines if separator in line]
    if separator == ",":
        rests = [rest for rest in rests if "," in rest or not rest[:1].isdigit()]  # As in 2,4-D.
    return len(rests) + sum(bool(mark.match(rest)) for rest in rests)


def _cells(line: str, separator: str) -> list[str]:
    """A colon separates names even within a spreadsheet's cell."""
    parts = line.split(separator)
    if '"' in line and len(line) < csv.field_size_limit():
        parts = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    cells = [
        " ".join(_INVISIBLE.sub(" ", _ESCAPE.sub("", cell)).split())
        for cell in ":".join(parts).split(":")
    ]
    return list(filter(_NAME.search, takewhile(lambda cell: cell[:1] != "#", cells)))


def _places(rows: dict[int, list[str]]) -> dict[int, list[str]]:
    """A table of places without its header and codes. The label is not the name in capitals."""
    body = dropwhile(lambda item: not any(map(_CODE.fullmatch, item[1])), rows.items())
    return {n: sorted(filterfalse(_CODE.fullmatch, row), key=str.isupper) for n, row in body}


def _has_mark(cells: list[str]) -> bool:
    return len(cells) > 1 and cells[1].upper() in _MARKS


def _has_marks(rows: Collection[list[str]]) -> bool:
    """Whether a file is meant to be N/L. Other letters, or marks in front, are slips."""
    return (
        any(map(_has_mark, rows))
        or all(len(row) > 1 and len(row[1]) == 1 for row in rows)
        or all(row[0] in _MARKS for row in rows)
    )


def _faults(cells: list[str], marked: bool, language: Language) -> Iterator[str]:
    label, *rest = cells
    # With no mark, a repeat of the label can only be the first variant of a leaf.
    if marked and not _has_mark(cells) and language.key("".join(rest[:1])) != language.key(label):
        found = f'is marked "{rest[0]}"' if rest else "has no mark"
        if label in _MARKS:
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
    for variant in entry.variants:
        tagged = _TAGGED.fullmatch(variant)
        variant, tag = (tagged[1], tagged[2].lower()) if tagged else (variant, own)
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
